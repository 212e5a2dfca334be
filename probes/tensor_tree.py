"""Nested values as JSON, with their tensors set apart for a safetensors file. torch and pandas would use pickle."""

from collections.abc import Callable, Mapping
from dataclasses import is_dataclass
from typing import Any

import pandas as pd


def flatten(tree: Any, records: Mapping[str, type] = {}) -> tuple[Any, dict[str, Any]]:
    """The JSON, and the arrays or tensors by name. `records` has the dataclasses, by the names that are stored."""
    tensors: dict[str, Any] = {}

    def encode(node: Any) -> Any:
        if isinstance(node, pd.DataFrame):
            columns = {k: c.to_numpy() if c.dtype.kind in "bif" else c.tolist() for k, c in node.items()}
            return {"table": encode(columns)}
        if hasattr(node, "shape"):
            tensors[str(len(tensors))] = node
            return {"array": str(len(tensors) - 1)}
        if is_dataclass(node):
            name = next(name for name, kind in records.items() if kind is type(node))
            return {"record": name, "fields": encode(vars(node))}
        if isinstance(node, dict):  # As pairs, which keeps their order and their keys' types.
            return {"pairs": [[key, encode(part)] for key, part in node.items()]}
        if isinstance(node, tuple):
            return {"tuple": [*map(encode, node)]}
        return [*map(encode, node)] if isinstance(node, list) else node

    return encode(tree), tensors


def unflatten(tree: Any, tensor: Callable[[str], Any], records: Mapping[str, type] = {}) -> Any:
    def decode(node: Any) -> Any:
        if not isinstance(node, dict):
            return [*map(decode, node)] if isinstance(node, list) else node
        match node:
            # The second spellings are those of format-1 checkpoints.
            case {"array": name} | {"tensor": name}:
                return tensor(name)
            case {"pairs": pairs} | {"dict": pairs}:
                return {key: decode(part) for key, part in pairs}
            case {"table": columns}:
                return pd.DataFrame(decode(columns))
            case {"record": name, "fields": fields}:
                return records[name](**decode(fields))
        return tuple(map(decode, node["tuple"]))

    return decode(tree)
