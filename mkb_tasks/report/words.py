"""The report's names for languages, classes, curves and controls."""

from mkb_tasks.core.items import Kind

ALL_LANGUAGES = "Mean"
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
METRIC_NAMES = {"accuracy": "accuracy", "balanced_accuracy": "balanced accuracy", "auroc": "AUROC"}


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
