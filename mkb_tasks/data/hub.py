"""Fetch a released dataset's splits, from the Hugging Face Hub or from an offline copy, with their revision."""

import hashlib
import re
from collections import defaultdict
from pathlib import Path

import pandas as pd

from mkb_tasks.data.table import read_table, table_of_arrow
from probes.errors import UserError

Splits = dict[str, pd.DataFrame]


def _how_to_copy(dataset: str, folder: object) -> str:
    return (
        "On a machine that reaches the Hub, run\n"
        f"  hf download {dataset} --repo-type dataset --local-dir {folder}/{Path(dataset).name}\n"
        f"and set MKB_DATA={folder}. The atlas suites need no download."
    )


def from_hub(dataset: str, revision: str | None) -> tuple[Splits, str]:
    import datasets

    try:
        loaded = datasets.load_dataset(dataset, revision=revision)
    except Exception as error:  # datasets, the Hub client and its HTTP library each raise their own.
        raise UserError(
            f"{dataset} could not be loaded from the Hugging Face Hub ({type(error).__name__}). "
            + _how_to_copy(dataset, "mkb-data")
        ) from None
    splits = {
        str(name): table_of_arrow(f"{dataset} ({name})", split.column_names, split.data.to_batches())
        for name, split in loaded.items()
    }
    # datasets files its cache under the commit that it read, which stays right when it works offline.
    folders = {Path(file["filename"]).parent.name for split in loaded.values() for file in split.cache_files}
    commits = [folder for folder in folders if re.fullmatch("[0-9a-f]{40}", folder)]
    return splits, commits[0] if commits else revision or "unknown"


def from_copy(dataset: str, copies: Path, revision: str | None) -> tuple[Splits, str]:
    folder = next((f for f in (copies / Path(dataset).name, copies / dataset) if f.is_dir()), None)
    files = sorted((folder / "data").rglob("*.parquet")) if folder else []
    if not folder or not files:
        expected = copies / Path(dataset).name / "data" / "*.parquet"
        raise UserError(
            f"There is no copy of {dataset}: nothing matches {expected}. {_how_to_copy(dataset, copies)}"
        )
    shards: dict[str, list[Path]] = defaultdict(list)
    for file in files:
        name = "_".join(file.relative_to(folder / "data").with_suffix("").parts)
        shards[re.sub(r"[-_]\d+(-of-\d+.*)?$", "", name)].append(file)
    found = _copied_revision(folder, files)
    if revision and not found.startswith(revision):
        raise UserError(f"The copy in {folder} is revision {found}, not {revision}.")
    return {name: _join_shards(paths) for name, paths in shards.items()}, found


def _join_shards(paths: list[Path]) -> pd.DataFrame:
    if (count := re.search(r"-of-(\d+)", paths[0].name)) and int(count[1]) != len(paths):
        raise UserError(f"{paths[0]} is one of {int(count[1])} files, but {len(paths)} are there.")
    table = pd.concat(map(read_table, paths), ignore_index=True).fillna("")
    return table.set_axis(table.index + 1)


def _copied_revision(folder: Path, files: list[Path]) -> str:
    """The commit that `hf download` noted, or else a digest of the files."""
    note = folder / ".cache" / "huggingface" / "download" / f"{files[0].relative_to(folder)}.metadata"
    if note.is_file() and (commit := note.read_text().split()[:1]):
        return commit[0]
    return "copy-" + hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:12]
