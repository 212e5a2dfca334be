"""Rules that every stored file follows: written whole or not at all, and versioned."""

import json
import os
import uuid
from pathlib import Path
from typing import Any

import xxhash

from probes.errors import UserError
from probes.identity import digest


def write_atomically(path: Path, content: bytes | str) -> None:
    """Replace `path` in one step, so that a crash or a full disk leaves the old file or the new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.partial")
    try:
        with partial.open("wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def check_format(found: object, supported: int, path: Path) -> None:
    """Refuse a file whose format version this release cannot read."""
    if type(found) is not int or found < 1:
        raise UserError(
            f"{path} has no valid format version: it is damaged or was not written by lm-eval-mkb."
        )
    if found > supported:
        raise UserError(
            f"{path} has format version {found}, and this release reads up to {supported}. Upgrade lm-eval-mkb."
        )


def checksum(value: object) -> str:
    """The digest that seals a file, and names the parts of a dump."""
    return digest(value, algorithm=xxhash.xxh3_64)


def seal(content: dict[str, Any], version: int = 1) -> str:
    """Each kind of file has its own `version`, which it gives to `unseal` too."""
    return json.dumps({"format": version, "checksum": checksum(content), **content})


def unseal(text: str | bytes, path: Path, remedy: str, version: int = 1) -> dict[str, Any]:
    """The content that `seal` was given. `path` and `remedy` make up the message when it is damaged."""
    try:
        content = json.loads(text)
    except (ValueError, RecursionError):
        content = None
    if not isinstance(content, dict):
        raise UserError(f"{path} is damaged: it is cut short or unreadable. {remedy}")
    check_format(content.pop("format", None), version, path)
    if content.pop("checksum", None) != checksum(content):
        raise UserError(f"{path} is damaged: it does not match its checksum. {remedy}")
    return content


def read_sealed(path: Path, remedy: str) -> dict[str, Any]:
    try:
        return unseal(path.read_bytes(), path, remedy)
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror}. {remedy}") from error
