from itertools import zip_longest
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from cefr_models.levels import Level
from chatbot.accounts.access import teacher_required, user_of
from chatbot.conversations.levels import nearest_code
from chatbot.pages import form_page, render_form
from chatbot.studies.lab import start
from chatbot.studies.lab_forms import ComparisonForm, GradingForm
from chatbot.studies.models import Trial


@form_page
@teacher_required
def lab(request: HttpRequest) -> HttpResponse:
    context = _results(request)
    forms = {"compare": ComparisonForm(), "grade": GradingForm()}
    if trial := context["trial"]:
        forms["compare" if trial.strategies else "grade"].initial = vars(trial)
    asked = "grade" if "grade" in request.POST else "compare"
    if request.method == "POST":
        forms[asked] = type(forms[asked])(request.POST)
        if forms[asked].is_valid():
            start(user_of(request), **forms[asked].cleaned_data)
            return redirect(f"{reverse('studies:lab')}#results")
    return render_form(request, "studies/lab.html", forms[asked], **forms, **context)


@require_safe
@teacher_required
def results(request: HttpRequest) -> HttpResponse:
    return render(request, "studies/lab_results.html", _results(request))


def _results(request: HttpRequest) -> dict[str, Any]:
    trial = Trial.objects.filter(owner=user_of(request)).first()
    if not trial:
        return {"trial": None}
    for result in trial.results:
        for scored in (result, *result.get("candidates", ())):
            scored["code"] = nearest_code(scored.get("level"))
    columns = list(zip_longest(trial.strategies or [""], trial.results))
    return {"trial": trial, "columns": columns, "levels": list(Level.__members__)}
