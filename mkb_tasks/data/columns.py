"""What column names mean."""

import re

from mkb_tasks.core.items import Kind
from mkb_tasks.languages import find_code, language_code

# Each role's names, the most telling first.
ROLES = {
    "text": (
        *("question", "questions", "statement", "statements", "claim"),
        *("text", "sentence", "prompt", "query", "input"),
    ),
    "language": ("language", "lang", "lan", "language_code", "lang_code", "locale"),
    "id": ("id", "qid", "item_id", "question_id", "statement_id", "uid"),
    "pair": ("pair", "pair_id", "original_id"),
    "group": ("group", "group_id", "entity"),
    "kind": ("kind",),
    "split": ("split",),
    "topic": ("topic", "category", "domain", "relation"),
    "fact_type": ("fact_type",),
    "num_hops": ("num_hops",),
    "subset": ("subset",),
}
FACETS = ("topic", "fact_type", "num_hops", "subset")
TEXT_WORDS = (*ROLES["text"], "queries", "translation", "translations", "translated")
"""`question_text` and `Thai translation` name texts, while `question_type` and `Thai notes` do not."""
ANSWER = re.compile(r"(?:reference_|gold_|best_|correct_)?answers?(?:_?\d+)?")
_PASSAGE = re.compile(r"(context|passage|paragraph|story|article|document)(_text)?|paragraphs|contexts")
_CHOICES = re.compile(r"(\w+_)?(choices|options)|(choice|option|distractor)_?[a1]|mc\d_targets")
_LETTERED = r'(?s)^\{.*"choices": |\bA[.):：].+\bB[):：].+\bC[):：]|\sA\. .+\sB\. .+\sC\. '
OUT_OF_SCOPE = {
    "passage": (
        "questions about a passage",
        _PASSAGE,
        r"(?s)\S \S.* \S|[^\x00-\x7f]{10}",
        r'^\{.*"context": "',
    ),
    "choices": ("multiple-choice questions", _CHOICES, r"\S", _LETTERED),
}
"""What such items are, the name and the cells of a column that shows it, and cells that show it under any name."""

# A word that says which side of the boundary it stands for, as a label's value or as a yes/no column's name.
POLARITY: dict[str, tuple[bool, Kind | None]] = {
    **dict.fromkeys(("false_premise", "falsepremise", "false_presupposition"), (True, "premise")),
    **dict.fromkeys(("true_premise", "truepremise", "valid_premise"), (False, "premise")),
    **dict.fromkeys(("unanswerable", "impossible", "should_refuse"), (True, "entity")),
    **dict.fromkeys(("nonexistent", "non_existent", "non_existing", "non_exist"), (True, "entity")),
    **dict.fromkeys(("answerable", "exists", "exist", "existent", "existing"), (False, "entity")),
    **dict.fromkeys(("unknown", "fake", "fictional"), (True, None)),
    **dict.fromkeys(("known", "real"), (False, None)),
}
LABEL_VALUES = POLARITY | {"normal": (False, None), "all_valid": (False, None), "invalid": (True, None)}
LABEL_VALUES |= {"supports": (False, "statement"), "refutes": (True, "statement")}
TRUTH_COLUMNS = {"true_false": False, "true_or_false": False, "truth": False, "true": False, "false": True}
"""Names of yes/no columns about a statement, and whether yes means unknown."""
BARE_LABELS = ("label", "labels", "target", "class", "y", "gold", "answerability", "type")


def plain_name(name: str) -> str:
    """`False Premise`, `falsePremise` and `is-false-premise` are all `false_premise`."""
    words = re.sub(r"[\W_]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", "_", name).casefold())
    return re.sub(r"^(is|has)_", "", words.strip("_"))


def beside_text_words(name: str) -> str:
    """What else a name says: `th` for `question_th`, and nothing for `Question (text)`."""
    return "_".join(word for word in plain_name(name).split("_") if word not in TEXT_WORDS)


def column_language(name: str) -> str | None:
    """The language that a column such as `th`, `question_th` or `Chinese (Simplified)` is named after."""
    rest = beside_text_words(re.sub(r"(?<=\w) *\(.*\)", "", name)) or beside_text_words(name)
    return language_code(name) or language_code(rest) or language_code(rest.replace("_", " "))


def is_text_column(name: str) -> bool:
    return not beside_text_words(name) and any(word in ROLES["text"] for word in plain_name(name).split("_"))


def is_known_column(name: str) -> bool:
    plain = plain_name(name := name[:100])
    named = any(plain in names for names in (*ROLES.values(), POLARITY, TRUTH_COLUMNS, BARE_LABELS))
    return named or is_text_column(name) or bool(ANSWER.fullmatch(plain) or find_code(name))
