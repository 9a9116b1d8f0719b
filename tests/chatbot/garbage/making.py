"""Garbage: what has broken other apps, and anything else."""

import io
import zipfile

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st

# For PostgreSQL, which stores no NUL, and no text or number past its column's size.
UNSTORABLE = ["a\0b", "9" * 300]
NASTY = [
    *UNSTORABLE,
    *[
        "",
        " ",
        "-1",
        "0",
        "40000",
        "1e999",
        "nan",
        "²",
        "İ" * 150,
        "9" * 5000,
    ],
    *["9999-12-31", "0001-01-01", "a" * 101, "9" * 19],
    *["../..", "//x", "/\n", "%s %(x)s {0}", "'\"><b>", "\u202e\ufeff", "ﷺ" * 99, "😀" * 5000],
]
texts = st.sampled_from(NASTY) | st.text(max_size=12)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | texts | st.just("\ud83d"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=4,
)


def tries(count):
    """A fixture serves all the tries of a test."""
    quiet = list(HealthCheck)
    phases = [Phase.explicit, Phase.generate]
    return settings(max_examples=count, suppress_health_check=quiet, phases=phases)


def altered(good, values):
    """`good` with a value or two replaced, since pure noise never passes the first check."""
    changes = st.dictionaries(st.sampled_from(sorted(good)), values, min_size=1, max_size=2)
    return changes.map(lambda changed: good | changed)


@st.composite
def spliced(draw, content):
    start = draw(st.integers(0, len(content)))
    end = start + draw(st.sampled_from([0, 1, 9, len(content)]))
    return content[:start] + draw(st.binary(max_size=6) | texts.map(str.encode)) + content[end:]


def zipped(parts, method=zipfile.ZIP_DEFLATED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", method) as archive:
        for name, part in parts.items():
            archive.writestr(zipfile.ZipInfo(name), part, method)
    return content.getvalue()


def parts_of(workbook):
    with zipfile.ZipFile(io.BytesIO(workbook)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
