from collections import Counter
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import pearsonr, spearmanr

from decoding.evaluation import statistics
from decoding.studies import agreement, formats
from decoding.studies.assignment import deal
from decoding.studies.judgements import judgements
from decoding.studies.ratings import HUMAN, MODEL, QUALITIES, Rating
from decoding.studies.report import tables
from decoding.studies.violins import violins
from tests.dialogues import STRATEGIES, made_up

# Krippendorff's four observers and twelve units, which Gwet's handbook uses too.
UNITS = [
    [int(digit) for digit in unit]
    for unit in "111 2232 3333 3333 2222 1234 4444 1121 2222 555 11 3".split()  # noqa: SIM905
]
SCALE = [1, 2, 3, 4, 5]
GOOD = list(QUALITIES)


def figures(dialogues, raters):
    records = formats.records(tables(judgements(dialogues, raters)))
    return {(r["source"], r["row"], r["measure"]): r for r in records}


@pytest.mark.parametrize(
    ("coefficient", "published", "digits"),
    [
        # From the documentation of the packages irrCAC and krippendorff.
        (lambda: agreement.gwet_ac1(UNITS, SCALE), 0.77544, 5),
        (lambda: agreement.fleiss_kappa(UNITS, SCALE, weighted=False), 0.76117, 5),
        (lambda: agreement.krippendorff_alpha(UNITS, weighted=False), 0.743, 3),
        # From the R package SimplyAgree.
        (lambda: agreement.fleiss_kappa(UNITS, SCALE, weighted=True), 0.8649351, 7),
        (lambda: agreement.krippendorff_alpha(UNITS, weighted=True), 0.8491071, 7),
    ],
)
def test_agreement_matches_published_examples(coefficient, published, digits):
    assert round(coefficient(), digits) == published


def test_when_everyone_says_yes_only_ac1_is_defined():
    units = [[1, 1], [1, 1, 1]]
    assert agreement.krippendorff_alpha(units, weighted=True) is None
    assert agreement.fleiss_kappa(units, [0, 1], weighted=True) is None
    assert agreement.gwet_ac1(units, [0, 1]) == 1


def test_a_constant_rating_has_no_correlation():
    assert statistics.estimate([(n, 0.1) for n in range(6)], statistics.pearson) is None


def test_the_figures_are_those_of_each_dialogues_mean_rating():
    dialogues, chance = made_up(count=6), Random(0)
    works = [{d.id: Rating(chance.randrange(11) / 2) for d in dialogues} for _ in range(3)]
    found = figures(dialogues, {HUMAN: works})
    own = [d for d in dialogues if d.strategy == STRATEGIES[0]]
    targets = np.array([d.target for d in own])
    means = np.mean([[work[d.id].level for d in own] for work in works], axis=0)
    for measure, expected in {
        "spearman": spearmanr(targets, means).statistic,
        "pearson": pearsonr(targets, means).statistic,
        "mae": np.abs(targets - means).mean(),
    }.items():
        figure = found[HUMAN, STRATEGIES[0], measure]
        assert figure["value"] == pytest.approx(expected, abs=1e-3)
        assert figure["low"] < figure["value"] < figure["high"]
    assert found[HUMAN, "level", "alpha"]["n"] == 36


def test_differences_are_paired_and_sources_stay_apart():
    dialogues = made_up(levels=["A1", "A2", "B1"])
    # Errors vary from pair to pair, but the second strategy's is always a half more.
    human = {d.id: Rating(2 * d.target + (d.strategy == STRATEGIES[1]) / 2) for d in dialogues}
    found = figures(
        dialogues, {HUMAN: [human], MODEL: [{d.id: Rating(d.target) for d in dialogues}]}
    )
    gap = found[HUMAN, f"{STRATEGIES[1]} minus {STRATEGIES[0]}", "mae"]
    assert (gap["value"], gap["low"], gap["high"], gap["n"]) == (0.5, 0.5, 0.5, 6)
    errors = [
        found[source, STRATEGIES[0], "mae"]["value"] for source in (HUMAN, MODEL, "automatic")
    ]
    assert errors == [1, 0, 0.5]
    assert (HUMAN, "level", "alpha") not in found


def test_percentages_leave_out_fixed_lines_and_inappropriate_messages():
    first, second = made_up(levels=["A1"], strategies=["s"])
    second.fixed, second.level = [2], None
    works = [
        {
            first.id: Rating(0, {1: GOOD, 2: ["inappropriate"]}),
            second.id: Rating(1, {1: [], 2: []}),
        },
        {first.id: Rating(0, {1: ["sensible"], 2: GOOD})},
    ]
    found = figures([first, second], {HUMAN: works})
    marks = ("grammatical", "sensible", "inappropriate")
    assert [found[HUMAN, "s", mark]["value"] for mark in marks] == [50, 66.667, 16.667]
    assert (found[HUMAN, "s", "mae"]["n"], found[HUMAN, "s", "mae"]["low"]) == (1, None)


def test_names_stay_text_in_latex_and_plots():
    judged = judgements(made_up(strategies=[r"$\a_1$ & 5%"]), {})
    written = formats.latex(tables(judged))
    assert r"\$\textbackslash{}a\_1\$ \& 5\% & 6 & $1.000$" in written
    assert "Automatic scores" in written
    assert violins("automatic", judged["automatic"]).startswith(b"\x89PNG")


@given(st.integers(1, 5), st.integers(0, 6), st.integers(1, 7), st.randoms())
def test_every_dialogue_gets_its_raters_and_every_rater_a_fair_share(each, more, count, chance):
    dialogues = made_up(count)
    hands = deal(dialogues, each + more, each, chance)
    dealt = Counter(place for hand in hands for place in set(hand))
    assert dealt == dict.fromkeys(range(len(dialogues)), each)
    assert np.ptp([len(hand) for hand in hands]) <= 1
    shares = [Counter((dialogues[p].strategy, dialogues[p].level) for p in hand) for hand in hands]
    assert all(np.ptp([share[d.strategy, d.level] for share in shares]) <= 2 for d in dialogues)
