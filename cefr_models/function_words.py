"""The closed classes of English words."""


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


ARTICLES = word_set("a an the")
DETERMINERS = ARTICLES | word_set(
    """this that these those my your his her its our their some any each every all both either
    neither no many much few several another other such"""
)
SUBJECTS = word_set("i you he she it we they")
# The forms of each person.
PERSONS = [
    word_set(forms)
    for forms in (
        "i me my mine myself",
        "you your yours yourself yourselves",
        "he him his himself",
        "she her hers herself",
        "it its itself",
        "we us our ours ourselves",
        "they them their theirs themselves",
    )
]
QUESTION_WORDS = word_set("what who whom whose which where when why how")
PREPOSITIONS = word_set(
    "about among as at between by during for from in into of on onto since than to until with"
)
BE = word_set("be am is are was were been being")
DO = word_set("do does did")
HAVE = word_set("have has had")
MODALS = word_set("can could will would shall should may might must")
AUXILIARIES = BE | DO | HAVE | MODALS
CONJUNCTIONS = word_set("and but or nor so because if although though while whether unless")
NEGATIONS = word_set("no not never nothing nobody none nowhere neither nor without")
FREQUENCY_ADVERBS = word_set("always usually often sometimes never")
FUNCTION_WORDS = DETERMINERS.union(
    *PERSONS, QUESTION_WORDS, PREPOSITIONS, AUXILIARIES, CONJUNCTIONS, NEGATIONS
)
