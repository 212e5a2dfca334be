"""A guard on disk: one safetensors file, with the vectors as tensors and all else as sealed JSON."""

import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
import xxhash
from safetensors import SafetensorError, safe_open

from probes.errors import UserError
from probes.files import seal, unseal, write_atomically
from probes.guard.familiarity import Region
from probes.guard.rules import FittedGuard, Quality, Rule

FORMAT = 2
_KEY = "mkb_guard"
_REMEDY = "Copy it again, or make it anew with `mkb guard fit`."


def save_guard(guard: FittedGuard, path: str | os.PathLike[str]) -> None:
    check_destination(Path(path))
    if not guard.has_signal:
        raise UserError(
            "No probe beat chance in any language, so this guard would never flag a question, and is not saved. "
            "Dump more items or other layers, or use a stronger model."
        )
    vectors: dict[str, np.ndarray] = {}

    def tensor(name: str, array: np.ndarray) -> dict[str, str]:
        vectors[name] = np.ascontiguousarray(array, dtype=np.float32)
        return {"tensor": name, "checksum": _checksum(vectors[name])}

    def stored(name: str, rule: Rule) -> dict[str, Any]:
        fields: dict[str, Any] = asdict(rule) | {"weights": tensor(name, rule.weights)}
        for part in ("centre", "axes") if rule.region else ():
            fields["region"][part] = tensor(f"{name}.{part}", fields["region"][part])
        return fields

    content = vars(guard) | {
        "rules": {language: stored(f"rules.{language}", rule) for language, rule in guard.rules.items()},
        "lookalikes": guard.lookalikes and stored("lookalikes", guard.lookalikes),
        "donor": stored("donor", guard.donor),
    }
    write_atomically(Path(path), safetensors.numpy.save(vectors, metadata={_KEY: seal(content, FORMAT)}))


def load_guard(path: str | os.PathLike[str]) -> FittedGuard:
    path = Path(path)
    if not path.is_file():
        raise UserError(f"{path} is not a file. Make a guard with `mkb guard fit DIR --out FILE`.")
    try:
        with safe_open(path, "numpy") as file:
            if _KEY not in (metadata := file.metadata() or {}):
                raise UserError(f"{path} is not a guard. Make one with `mkb guard fit DIR --out FILE`.")
            content = unseal(metadata[_KEY], path, _REMEDY, FORMAT)
            content["rules"] = {code: _rule(fields, file) for code, fields in content["rules"].items()}
            content["lookalikes"] = content["lookalikes"] and _rule(content["lookalikes"], file)
            content["donor"] = _rule(content["donor"], file)
            return FittedGuard(**content)
    except UserError:
        raise
    except (SafetensorError, AttributeError, KeyError, TypeError, ValueError) as error:
        raise UserError(f"{path} is damaged, or is not a guard ({error}). {_REMEDY}") from error


def check_destination(path: Path) -> None:
    """A guard replaces only another guard: `model.safetensors` is an easy name to give by mistake."""
    if path.is_dir():
        raise UserError(f"{path} is a folder. Name a file, such as {path / 'guard.safetensors'}.")
    if path.exists() and path.stat().st_size:
        with path.open("rb") as file:
            # The metadata leads the header, so this holds for a guard that is cut short too.
            if f'"{_KEY}"'.encode() not in file.read(64):
                raise UserError(f"{path} exists and is not a guard. Choose another name, or delete it first.")


def _rule(fields: dict[str, Any], file: Any) -> Rule:
    quality = fields["quality"] and Quality(**_restored(fields["quality"], file))
    region = fields.get("region") and Region(**_restored(fields["region"], file))
    return Rule(**_restored(fields | {"quality": quality, "region": region}, file))


def _restored(fields: dict[str, Any], file: Any) -> dict[str, Any]:
    restored: dict[str, Any] = {k: tuple(v) if isinstance(v, list) else v for k, v in fields.items()}
    for name in (name for name, value in fields.items() if isinstance(value, dict)):
        restored[name] = file.get_tensor(fields[name]["tensor"])
        if _checksum(restored[name]) != fields[name]["checksum"]:
            raise ValueError("a vector does not match its checksum")
    return restored


def _checksum(vector: np.ndarray) -> str:
    return xxhash.xxh3_64_hexdigest(f"{vector.dtype}{vector.shape}".encode() + vector.tobytes())
