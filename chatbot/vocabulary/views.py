from http import HTTPStatus

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from chatbot.accounts.access import user_of, user_required
from chatbot.pages import download
from chatbot.vocabulary import schedule
from chatbot.vocabulary.exports import FORMATS
from chatbot.vocabulary.models import SavedWord, SavedWordQuerySet
from chatbot.vocabulary.saving import SaveForm

WORDS_PER_PAGE = 30


@require_safe
@user_required
def book(request: HttpRequest) -> HttpResponse:
    words = _own_words(request)
    page = Paginator(words, WORDS_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "vocabulary/book.html", {"page": page, "due": words.due().count()})


@require_POST
@user_required
def save(request: HttpRequest) -> HttpResponse:
    form = SaveForm(user_of(request), request.POST)
    if not form.is_valid():
        first, *_ = form.errors.values()
        return JsonResponse({"problem": first[0]}, status=HTTPStatus.BAD_REQUEST)
    form.save()
    return JsonResponse({"problem": None})


@require_safe
@user_required
def review(request: HttpRequest) -> HttpResponse:
    words = _own_words(request)
    context = {
        "word": words.order_by("due_at", "id").first(),
        "due": words.due().count(),
        "ratings": schedule.RATINGS,
    }
    return render(request, "vocabulary/review.html", context)


@require_POST
@user_required
def rate(request: HttpRequest, word: int) -> HttpResponse:
    found, form = get_object_or_404(_own_words(request), pk=word), schedule.ReviewForm(request.POST)
    if form.is_valid():
        schedule.review(found, form.cleaned_data["rating"])
    return redirect("vocabulary:review")


@require_POST
@user_required
def delete(request: HttpRequest, word: int) -> HttpResponse:
    get_object_or_404(_own_words(request), pk=word).delete()
    return redirect("vocabulary:book")


@require_safe
@user_required
def export(request: HttpRequest, kind: str) -> HttpResponse:
    if kind not in FORMATS:
        raise Http404
    write, name, content_type = FORMATS[kind]
    return download(write(_own_words(request).order_by("id")), name, content_type)


def _own_words(request: HttpRequest) -> SavedWordQuerySet:
    return SavedWord.objects.filter(owner=user_of(request))
