"""The report's names for languages, classes, curves and controls."""

from collections.abc import Collection

from mkb_tasks.core.items import Kind
from mkb_tasks.languages import language_name

UNKNOWN_ITEMS: dict[Kind, str] = {
    "premise": "false-premise questions",
    "entity": "questions about invented entities",
    "statement": "false statements",
}
KNOWN_ITEMS: dict[Kind, str] = {
    "premise": "sound questions",
    "entity": "questions about real entities",
    "statement": "true statements",
}
LABELS: dict[Kind, tuple[str, str]] = {
    "premise": ("true premise", "false premise"),
    "entity": ("real entity", "invented entity"),
    "statement": ("true statement", "false statement"),
}
"""For a known and for an unknown item."""
CURVES = {
    "own": "Same language",
    "none": "Unaligned",
    "mean_shift": "Mean shift",
    "projection": "Projection",
    "ridge": "Ridge",
}
METRIC_NAMES = {"accuracy": "Accuracy", "balanced_accuracy": "Balanced accuracy", "auroc": "AUROC"}
HEADLINES = {"baseline_score": "says", "hinted_score": "says with a hint", "auroc": "prefers (AUROC)"}


def row_codes(languages: Collection[str]) -> list[str | None]:
    """Each language, then None for their mean if there are several."""
    return [*languages, None] if len(languages) > 1 else [*languages]


def row_name(language: str | None) -> str:
    """None stands for the mean over languages."""
    return language_name(language) if language else "Mean"
