"""A shard: one safetensors file with the states of some items of one suite and language.

It holds one [item, width] tensor for each pooling and layer, so reading a layer reads no other.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import xxhash
from safetensors import SafetensorError, safe_open

from probes.dump.manifest import Layout
from probes.errors import UserError
from probes.files import checksum, unseal

if TYPE_CHECKING:
    import torch

RECOMPUTE = "Delete it and repeat the command that made the dump, which computes only what is missing."


def tensor_name(pooling: str, layer: int) -> str:
    return f"{pooling}.{layer}"


def tensor_checksum(tensor: "torch.Tensor") -> str:
    import torch

    hasher = xxhash.xxh3_64(f"{tensor.dtype}{list(tensor.shape)}".encode())
    hasher.update(tensor.view(torch.uint8).numpy().data)
    return hasher.hexdigest()


@dataclass(frozen=True)
class Shard:
    path: Path
    suite: str
    language: str
    ids: list[str]
    texts: list[str]
    """A checksum of each row's text."""
    checksums: dict[str, str]

    @classmethod
    def open(cls, path: Path, layout: Layout) -> "Shard":
        """Read and check the header alone."""
        with _opened(path, "numpy") as file:
            header = unseal((file.metadata() or {}).get("mkb", ""), path, RECOMPUTE)
        if not path.name.endswith(f".{checksum(header)}.safetensors"):
            raise UserError(f"{path} holds other states than were stored under that name. {RECOMPUTE}")
        if header.pop("layout") != layout.key:
            raise UserError(f"{path} belongs to a dump of another model or other settings. Move it away.")
        return cls(path, **header)

    def read(self, name: str) -> "torch.Tensor":
        """One [item, width] tensor, checked against its checksum."""
        with _opened(self.path, "pt") as file:
            tensor = file.get_tensor(name)
        if tensor_checksum(tensor) != self.checksums[name]:
            raise UserError(f"{self.path} is damaged: {name} does not match its checksum. {RECOMPUTE}")
        return tensor


def find_shards(folder: Path, layout: Layout) -> list[Shard]:
    """Every shard on disk, those of unfinished runs included."""
    return [Shard.open(path, layout) for path in sorted(folder.glob("states/*.rank*.*.safetensors"))]


@contextmanager
def _opened(path: Path, framework: str) -> Iterator[Any]:
    if not path.is_file():
        raise UserError(f"{path} is missing. Repeat the command that made the dump to compute it again.")
    try:
        with safe_open(path, framework=framework) as file:
            yield file
    except SafetensorError as error:
        raise UserError(f"{path} is damaged: it is cut short or altered. {RECOMPUTE}") from error
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error}.") from error
