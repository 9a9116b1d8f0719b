"""A report's tables as rows for a spreadsheet, as LaTeX, and as text for a page."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from decoding.studies.ratings import AUTOMATIC, HUMAN, MARKS, MODEL
from decoding.studies.report import AGREEMENT, DIFFERENCES, STRATEGIES, Figure, Table

SOURCES = {HUMAN: "Human ratings", MODEL: "Model-labelled ratings", AUTOMATIC: "Automatic scores"}
HEADINGS = {
    "spearman": "Spearman",
    "pearson": "Pearson",
    "mae": "MAE",
    **{mark: f"{mark.capitalize()} %" for mark in MARKS},
    "alpha": "Krippendorff's alpha",
    "kappa": "Weighted Fleiss' kappa",
    "ac1": "Gwet's AC1",
}
_CAPTIONS = {
    STRATEGIES: "each strategy, with 95% bootstrap intervals over dialogues",
    DIFFERENCES: "paired differences, with 95% bootstrap intervals over pairs of dialogues",
    AGREEMENT: "agreement between raters",
}
_COLUMNS = ("source", "table", "row", "measure", "value", "low", "high", "n")
_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "*": "{*}"}
)


def records(tables: Sequence[Table]) -> Iterator[dict[str, Any]]:
    for table in tables:
        for row, figures in table.rows.items():
            for measure, figure in figures.items():
                place = {"source": table.source, "table": table.kind, "row": row}
                yield place | {"measure": measure} | asdict(figure)


def spreadsheet_rows(tables: Sequence[Table]) -> list[Sequence[Any]]:
    return [_COLUMNS, *([record[column] for column in _COLUMNS] for record in records(tables))]


def written(measure: str, figure: Figure) -> tuple[str, str]:
    """The value and its interval. Either is empty if there is none."""
    digits = 1 if measure in MARKS else 3
    value, low, high = (
        "" if x is None else f"{x:z.{digits}f}" for x in (figure.value, figure.low, figure.high)
    )
    return value, low and f"[{low}, {high}]"


def size(figures: dict[str, Figure]) -> int:
    return max(figure.n for figure in figures.values())


def latex(tables: Sequence[Table]) -> str:
    return "\n".join(["% Needs \\usepackage{booktabs}", *map(_latex_table, tables)])


def _latex_table(table: Table) -> str:
    rows = [["", "$n$", *(HEADINGS[measure].translate(_LATEX) for measure in table.measures)]]
    for name, figures in table.rows.items():
        values, intervals = zip(*(written(*found) for found in figures.items()), strict=True)
        rows.append([name.translate(_LATEX), str(size(figures))])
        rows[-1] += [f"${value}$" if value else "--" for value in values]
        if any(intervals):
            rows.append(["", "", *(found and rf"{{\tiny ${found}$}}" for found in intervals)])
    header, *body = (" & ".join(row) + r" \\" for row in rows)
    caption = f"{SOURCES[table.source]}: {_CAPTIONS[table.kind]}.".translate(_LATEX)
    lines = [
        r"\begin{table*}\centering\footnotesize\setlength{\tabcolsep}{3pt}",
        rf"\caption{{{caption}}}",
        rf"\begin{{tabular}}{{l{'r' * (len(rows[0]) - 1)}}}",
        *(r"\toprule", header, r"\midrule", *body, r"\bottomrule"),
        r"\end{tabular}",
        r"\end{table*}",
    ]
    return "\n".join(lines) + "\n"
