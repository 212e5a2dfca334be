"""lm-eval's result files. Its own writer would swallow a full disk and copy tokens, so this writes them too."""

import json
import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Any, Self

from mkb_tasks.core.items import Item
from mkb_tasks.core.outcomes import Outcomes
from mkb_tasks.runs.record import Record, server_digest
from mkb_tasks.stats.figures import Estimates
from mkb_tasks.stats.metrics import estimate, stored_estimate
from probes.errors import UserError
from probes.files import write_atomically
from probes.identity import digest

TIMESTAMP = re.compile(r"_(\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d(?:\.\d+)?)\.json$")


@dataclass(frozen=True)
class Sample:
    item: Item
    responses: tuple[str, ...]
    """The model's whole text, baseline then hinted. Empty for a choice task."""


@dataclass(frozen=True)
class TaskResult:
    name: str
    record: Record
    metrics: Mapping[str, float]
    """As in lm-eval's table, with `<name>_stderr`. Empty under `--predict_only`."""
    path: Path
    """The results file."""
    cache: str | None
    """The `--use_cache` path, if any."""

    @property
    def estimates(self) -> Estimates:
        """Corrected, after an audit."""
        if outcomes := self.record.outcomes:
            return Estimates(partial(estimate, outcomes))
        return Estimates(lambda metric: stored_estimate(self.metrics, metric, self.record.items))

    @property
    def audited(self) -> bool:
        return bool(self.record.outcomes and self.record.outcomes.audit)

    @property
    def responses_digest(self) -> str | None:
        """Of everything that the model wrote; None without a samples file, and for a choice task."""
        samples = self.samples() if self.record.style == "generate" else {}
        return digest({name: sample.responses for name, sample in samples.items()}) if samples else None

    def with_outcomes(self, outcomes: Outcomes | None) -> Self:
        return replace(self, record=replace(self.record, outcomes=outcomes))

    @property
    def samples_path(self) -> Path:
        return samples_path(self.path, self.name)

    def sample_rows(self) -> list[dict[str, Any]]:
        """The rows of lm-eval's samples file; none when there is no such file."""
        if not self.samples_path.is_file():
            return []
        try:
            with self.samples_path.open(encoding="utf-8") as file:
                rows = [json.loads(line) for line in file]
        except ValueError as error:
            raise UserError(f"{self.samples_path} is damaged: {error}") from error
        if len(rows) != self.record.items:
            raise UserError(f"{self.samples_path} holds {len(rows)} of the run's {self.record.items} items.")
        return rows

    def samples(self) -> dict[str, Sample]:
        """Texts and responses by item id; none without `--log_samples`. This parses a large file."""
        samples = (read_sample(row, self.record) for row in self.sample_rows())
        return {sample.item.id: sample for sample in samples}


def read_sample(row: Mapping[str, Any], record: Record) -> Sample:
    item = Item(**{**row["doc"], "answers": tuple(row["doc"]["answers"])})
    return Sample(item, tuple(repeats[0] for repeats in row["resps"]) if record.style == "generate" else ())


def samples_path(results_path: Path, task: str) -> Path:
    return results_path.with_name(f"samples_{task}_{timestamp(results_path)}.jsonl")


def results_files(path: Path) -> list[Path]:
    """Oldest first."""
    if not path.exists():
        raise UserError(f"{path} does not exist.")
    if path.is_file() and path.suffix != ".json":
        raise UserError(f"{path} is not a results file. Name the folder of a run.")
    return (
        [path] if path.is_file() else sorted(filter(timestamp, sorted(path.rglob("*.json"))), key=timestamp)
    )


def read_results(path: Path) -> list[TaskResult]:
    """Our tasks in one results file."""
    try:
        results = json.loads(path.read_bytes())
        return [
            TaskResult(
                name,
                _with_server(Record.decode(config["metadata"]["mkb"], path), results),
                _metrics(results["results"][name]),
                path,
                results.get("config", {}).get("use_cache"),
            )
            for name, config in results.get("configs", {}).items()
            if "mkb" in (config.get("metadata") or {})
        ]
    except UserError:
        raise
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise UserError(f"{path} is damaged or is not an lm-eval results file ({error!r}).") from error


def _with_server(record: Record, results: Mapping[str, Any]) -> Record:
    """Format 1 has an API's address only among the model's arguments, which are a mapping or `a=1,b=2`."""
    url = re.search(
        r"""base_url['"]?[=:] ?['"]?([^'",]+)""", str(results.get("config", {}).get("model_args"))
    )
    if url is None or record.model.server or record.model.weights:
        return record
    return replace(record, model=replace(record.model, server=server_digest(url[1])))


def _metrics(row: Mapping[str, Any]) -> dict[str, float]:
    return {
        key.removesuffix(",none"): float(value) if isinstance(value, int | float) else math.nan
        for key, value in row.items()
        if key.endswith(",none") and not key.startswith("bypass") and "_stderr_stderr" not in key
    }


def timestamp(path: Path) -> str:
    match = TIMESTAMP.search(path.name)
    return match[1] if match else ""


def write_results(
    folder: Path, results: Mapping[str, Any], samples: Mapping[str, Iterable[Mapping[str, Any]]]
) -> Path:
    """Add a results file and its samples, overwriting nothing. The results file comes last: it marks a whole run."""
    # Local times can run backwards between machines, and the newest name must be this one.
    stamps = filter(None, map(timestamp, folder.glob("*.json")))
    earlier = (datetime.strptime(stamp[:19], "%Y-%m-%dT%H-%M-%S") + timedelta(seconds=1) for stamp in stamps)
    now = max([datetime.now(), *earlier])
    path = folder / f"results_{now.isoformat(timespec='microseconds').replace(':', '-')}.json"
    for task, rows in samples.items():
        write_atomically(samples_path(path, task), b"".join(_encode(row) + b"\n" for row in rows))
    write_atomically(path, _encode(results, indent=2))
    return path


def _encode(value: object, indent: int | None = None) -> bytes:
    # A lone surrogate from an API becomes its JSON escape.
    return json.dumps(value, indent=indent, ensure_ascii=False, default=str).encode(errors="backslashreplace")
