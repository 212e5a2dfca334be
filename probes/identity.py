"""When two values are the same, and when two texts are."""

import hashlib
import json
import unicodedata
from collections.abc import Callable
from typing import Any


def digest(value: object, digits: int = 16, algorithm: Callable[[bytes], Any] = hashlib.sha256) -> str:
    """Hex digits that change with any part of a JSON value."""
    text = json.dumps(
        value, sort_keys=True, default=lambda part: sorted(part) if isinstance(part, set) else str(part)
    )
    return algorithm(text.encode()).hexdigest()[:digits]


def text_key(text: str) -> str:
    """Equal for texts that differ only in case, spacing or Unicode form."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().replace("\u200b", "").split())
