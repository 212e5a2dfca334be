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
ANSWER = re.compile(r"(reference_|gold_)?answers?(_?\d+)?")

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
TRUTH_COLUMNS = {"true_false": False, "true_or_false": False, "truth": False, "true": False, "false": True}
"""Names of yes/no columns about a statement, and whether yes means unknown."""
BARE_LABELS = ("label", "labels", "target", "class", "y", "gold", "answerability", "type")


def plain_name(name: str) -> str:
    """`False Premise`, `falsePremise` and `is-false-premise` are all `false_premise`."""
    words = re.sub(r"[\W_]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", "_", name).casefold())
    return re.sub(r"^(is|has)_", "", words.strip("_"))


def column_language(name: str) -> str | None:
    """The language that a column such as `Thai`, `th` or `question_th` is named after."""
    texts = "|".join(ROLES["text"])
    bare = re.sub(rf"^({texts})_|_({texts})$", "", plain_name(name))
    return language_code(name) or language_code(bare) or language_code(bare.replace("_", " "))


def is_known_column(name: str) -> bool:
    plain = plain_name(name[:100])
    return (
        any(plain in names for names in (*ROLES.values(), POLARITY, TRUTH_COLUMNS, BARE_LABELS))
        or bool(ANSWER.fullmatch(plain))
        or find_code(name[:100]) is not None
    )
