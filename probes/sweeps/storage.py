"""A sweep's result on disk: one file that `load` reads, and two tidy tables for other tools."""

import io
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import safetensors.numpy
import xxhash
from safetensors import SafetensorError, safe_open

from probes.errors import UserError
from probes.estimate import Interval
from probes.files import seal, unseal, write_atomically
from probes.result import BestLayer, BestSource, Margin, Picks, SweepResult
from probes.settings import SweepSettings
from probes.tensor_tree import flatten, unflatten

RESULT = "sweep.safetensors"
FORMAT = 2
REMEDY = "Run `mkb probe` again."
RECORDS: dict[str, type] = {"Settings": SweepSettings, "Estimate": Interval} | {
    kind.__name__: kind for kind in (SweepResult, Margin, BestLayer, BestSource, Picks)
}


def save_result(result: SweepResult, folder: Path) -> None:
    result = _with_peak_layers_only(result)
    tree, arrays = flatten(result, RECORDS)
    arrays = {name: np.array(array, order="C") for name, array in arrays.items()}
    content = {"result": tree, "arrays": _checksum(arrays)}
    for name, table in (("figures", result.to_frame()), ("scores", _tidy_scores(result))):
        buffer = io.BytesIO()
        table.attrs["format"] = 1
        table.to_parquet(buffer, index=False, compression="zstd")
        write_atomically(folder / f"{name}.parquet", buffer.getvalue())
    write_atomically(
        folder / RESULT, safetensors.numpy.save(arrays, metadata={"sweep": seal(content, FORMAT)})
    )


def load_result(folder: Path) -> SweepResult:
    path = folder / RESULT
    if not path.is_file():
        raise UserError(f"{folder} holds no probe results. Make them with `mkb probe`.")
    try:
        with safe_open(path, "numpy") as file:
            content = unseal((file.metadata() or {}).get("sweep", ""), path, REMEDY, FORMAT)
        arrays = safetensors.numpy.load_file(path)
    except SafetensorError as error:
        raise UserError(f"{path} is damaged: it is cut short or unreadable. {REMEDY}") from error
    if content.get("arrays") != _checksum(arrays):
        raise UserError(f"{path} is damaged: it does not match its checksum. {REMEDY}")
    return unflatten(content["result"], arrays.__getitem__, RECORDS)


def _with_peak_layers_only(result: SweepResult) -> SweepResult:
    """Transferred scores of every layer would take hundreds of megabytes on a large suite."""
    layers = sorted({result.peak_layer(curve) for curve in result.curves})
    kept = [result.scored_layers.index(layer) for layer in layers]
    scores = {
        method: {target: array[kept] for target, array in by_target.items()}
        for method, by_target in result.transfer_scores.items()
    }
    return replace(result, scored_layers=layers, transfer_scores=scores)


def _tidy_scores(result: SweepResult) -> pd.DataFrame:
    """Every source's out-of-fold scores, at the peak layer of the curve that they belong to."""
    tables = []
    for target, items in result.items.items():
        items = items[["id", "group", "unknown", "fold"]]
        for source in result.sources:
            for curve in ["own"] if source == target else result.methods:
                layer = result.peak_layer(curve)
                score = result.scores(target, layer, source=source, method=curve)
                tables.append(
                    items.assign(method=curve, layer=layer, source=source, target=target, score=score)
                )
    return pd.concat(tables, ignore_index=True)


def _checksum(arrays: dict[str, np.ndarray]) -> str:
    checksum = xxhash.xxh3_64()
    for name in sorted(arrays):
        checksum.update(arrays[name].tobytes())
    return checksum.hexdigest()
