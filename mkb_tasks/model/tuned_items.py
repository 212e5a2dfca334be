"""Which texts a model was fine-tuned on, so that comparisons can leave them out."""

import hashlib
import json
from pathlib import Path
from typing import Any

from probes.errors import UserError
from probes.files import check_format
from probes.identity import text_key

RECORD_FILE = "mkb_sft.json"
RECORD_FORMAT = 2


def text_digest(text: str) -> str:
    """A short digest that ignores case, spacing and Unicode normal form."""
    return hashlib.sha256(text_key(text).encode(errors="surrogatepass")).hexdigest()[:16]


def read_record(folder: str | Path) -> dict[str, Any] | None:
    """What `mkb sft` recorded in a model's folder, or None for any other folder or Hub name."""
    path = Path(folder).expanduser() / RECORD_FILE
    if not path.is_file():
        return None
    try:
        record = json.loads(path.read_bytes())
    except ValueError:
        record = None
    check_format(record.get("format") if isinstance(record, dict) else None, RECORD_FORMAT, path)
    digests = record.get("tuned_texts")
    if not isinstance(digests, list) or not all(isinstance(digest, str) for digest in digests):
        raise UserError(f"{path} is damaged: it has no list of tuned texts. Restore it from a copy.")
    return record


def tuned_texts(folder: str | Path) -> frozenset[str]:
    """The `text_digest` of every text that the model in `folder` was tuned on, and of its translations."""
    record = read_record(folder)
    return frozenset(record["tuned_texts"] if record else ())
