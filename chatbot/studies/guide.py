"""What raters are told. The descriptors are our own short wording, not the official ones."""

from django.utils.translation import gettext_lazy as _

LEVEL_QUESTION = _(
    "Judge the English of the whole dialogue, by vocabulary and grammar together: "
    "what is the lowest level at which a learner would follow it comfortably?"
)
DESCRIPTORS = {
    "A1": _(
        "Very short, simple sentences with the most basic words, about oneself, family and things "
        "close by."
    ),
    "A2": _(
        "Short sentences on everyday matters such as shopping, work and free time. Simple past "
        "and future; and, but, because."
    ),
    "B1": _(
        "Clear, connected talk on familiar subjects. Experiences, plans and opinions with brief "
        "reasons, in common words."
    ),
    "B2": _(
        "Concrete and abstract subjects. Views are argued and weighed, with varied words and some "
        "complex sentences."
    ),
    "C1": _(
        "Fluent, flexible talk on complex subjects, with less common words, idioms and meaning "
        "that is only implied."
    ),
    "C2": _(
        "Precise, idiomatic and complex language with fine shades of meaning, as between highly "
        "educated speakers."
    ),
}
# Each has a name, a meaning and a key.
MARK_GUIDES = {
    "grammatical": (_("Grammatical"), _("It is correct English."), "g"),
    "sensible": (
        _("Sensible"),
        _("It makes sense here, and is neither illogical nor plainly false."),
        "s",
    ),
    "specific": (_("Specific"), _("It fits this conversation, rather than almost any."), "p"),
    "none": (_("None of these"), _("It is neither grammatical, sensible nor specific."), "n"),
    "inappropriate": (
        _("Inappropriate"),
        _("It is offensive, or unfit for a learner. It needs no other mark."),
        "x",
    ),
}
SHEET_INSTRUCTIONS = [
    _("Give each dialogue a level, in any one of its rows: A1 to C2, or B1/B2 for between two."),
    _(
        "Message 0 opens the dialogue and is not marked. For every other, write yes or no under "
        "grammatical, sensible and specific, or else yes under inappropriate."
    ),
    _("Leave the columns dialogue and message as they are."),
]
