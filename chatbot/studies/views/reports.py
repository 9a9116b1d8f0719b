"""The report. SciPy and matplotlib are imported on first use, so that the server starts quickly."""

from typing import TYPE_CHECKING, Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from chatbot.classes.spreadsheets import FORMATS
from chatbot.pages import download
from chatbot.studies import results
from chatbot.studies.models import SOURCES, Study
from chatbot.studies.views.base import own_study
from decoding.studies.ratings import AUTOMATIC

if TYPE_CHECKING:
    from decoding.studies.report import Table

_TITLES = SOURCES | {AUTOMATIC: _("Automatic scores")}
_PICTURES = {"png": "image/png", "pdf": "application/pdf"}


@require_safe
@own_study
def report(request: HttpRequest, study: Study) -> HttpResponse:
    tables = _tables(study)
    sections = [
        (source, title, shown)
        for source, title in _TITLES.items()
        if (shown := [_shown(table) for table in tables if table.source == source])
    ]
    return render(request, "studies/report.html", {"study": study, "sections": sections})


@require_safe
@own_study
def export(request: HttpRequest, study: Study, kind: str) -> HttpResponse:
    from decoding.studies.formats import latex, spreadsheet_rows

    if kind == "tex":
        content = latex(_tables(study)).encode()
        return download(content, _name(study, "report", kind), "application/x-tex")
    if kind not in FORMATS:
        raise Http404
    write, content_type = FORMATS[kind]
    content = write(spreadsheet_rows(_tables(study)))
    return download(content, _name(study, "report", kind), content_type)


@require_safe
@own_study
def ratings(request: HttpRequest, study: Study, kind: str) -> HttpResponse:
    if kind not in FORMATS:
        raise Http404
    write, content_type = FORMATS[kind]
    return download(write(results.raw_ratings(study)), _name(study, "ratings", kind), content_type)


@require_safe
@own_study
def plot(request: HttpRequest, study: Study, source: str, picture: str) -> HttpResponse:
    from decoding.studies.violins import violins

    judged = results.judged(study)
    if source not in judged or picture not in _PICTURES:
        raise Http404
    return HttpResponse(violins(source, judged[source], picture), _PICTURES[picture])


def _tables(study: Study) -> list["Table"]:
    from decoding.studies.report import tables

    return tables(results.judged(study))


def _shown(table: "Table") -> dict[str, Any]:
    from decoding.studies.formats import HEADINGS, size, written

    rows = [
        (name, size(figures), [(HEADINGS[m], *written(m, f)) for m, f in figures.items()])
        for name, figures in table.rows.items()
    ]
    return {"kind": table.kind, "headings": [HEADINGS[m] for m in table.measures], "rows": rows}


def _name(study: Study, what: str, kind: str) -> str:
    return f"{slugify(f'{study.name} {what}', allow_unicode=True)}.{kind}"
