"""The one join of scores and dumps, and the sweeps that are saved beside a dump."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, cast

from tqdm import tqdm

from mkb_tasks.core.items import Item, Kind, fingerprint
from mkb_tasks.runs.record import Model, Record
from mkb_tasks.runs.run import Run
from probes.dump import Dump, find_dumps
from probes.errors import UserError, listing, noting
from probes.files import checksum
from probes.result import SweepResult
from probes.sweeps.storage import RESULT


def join_dumps(runs: Sequence[Run], folders: Sequence[Path], notices: list[str]) -> list[Run]:
    """Give each run its dumps, and return a run for each of the other dumps. One that cannot be read gets a notice."""
    dumps: dict[Dump, Path] = {}
    paths = {path.resolve(): (path, folder) for folder in reversed(folders) for path in find_dumps(folder)}
    for path, folder in sorted(paths.values()):
        with noting(notices):
            for suite in Dump.suites(path):
                with noting(notices):
                    dumps[Dump.open(path, suite)] = folder
    for run in runs:
        for suite in dict.fromkeys(suite.removeprefix("choice_") for suite, _ in run.tasks):
            _join(run, suite, list(dumps), is_only=len(runs) == 1)
    alone: list[Run] = []
    for dump, folder in dumps.items():
        if any(dump in run.dumps.values() for run in runs):
            continue
        # A suite without scores goes with the other suites of its dump.
        homes = (
            run for run in (*runs, *alone) if any(other.path == dump.path for other in run.dumps.values())
        )
        home = next((run for run in homes if not _records(run, dump.suite)), None)
        if home is None:
            alone.append(home := Run(dumped_model(dump), folder))
        home.dumps[dump.suite] = dump
    return alone


def dumped_model(dump: Dump) -> Model:
    return Model(dump.model["name"], *map(dump.model.get, ("revision", "adapter", "dtype", "weights")))


def item_fingerprint(dump: Dump, language: str, like: Record | None = None) -> str:
    """What `Record.fingerprint` is for a task on all the dump's items, or on those that `like` scored."""
    table = dump.items(language)
    if like and len(table) > like.items:
        table = table[table["id"].isin(like.outcomes.ids)] if like.outcomes else table[: like.items]
    rows = zip(*(table[name].tolist() for name in ("id", "text", "unknown", "group")), strict=True)
    return fingerprint(Item(id_, language, text, cast(Kind, dump.kind), *rest) for id_, text, *rest in rows)


def _records(run: Run, suite: str) -> list[Record]:
    return [task.record for name in (suite, f"choice_{suite}") for task in run.suite(name).values()]


def _join(run: Run, suite: str, dumps: Sequence[Dump], *, is_only: bool) -> None:
    records, notices = _records(run, suite), run.notices[suite]
    obstacles = {
        dump: _obstacle(run.model, records, dump) for dump in dumps if dump.suite == records[0].suite
    }
    around = {parent for task in run.tasks.values() for parent in task.path.resolve().parents}
    # One checkpoint may have several dumps, as with and without a template: its run's own comes first.
    nearness = {
        d: len(around & set(cast(Path, d.path).resolve().parents)) for d in obstacles if not obstacles[d]
    }
    nearest = [dump for dump in nearness if nearness[dump] == max(nearness.values())]
    if len({dump.model["weights"] for dump in nearest}) > 1:
        paths = listing(str(dump.path) for dump in nearest)
        notices.append(f"The scores are joined to no dump: several checkpoints have their name ({paths}).")
    elif nearest:
        run.dumps[suite] = dump = nearest[0]
        if run.model.weights is None:
            notices.append(
                f"The backend did not reveal its weights, so the scores are joined to {dump.path} by name."
            )
        if any(bool(record.prompting.chat_template) != bool(dump.model["template"]) for record in records):
            notices.append("Only one of the scores and the dump was made with a chat template.")
    else:
        notices += [
            f"The scores are not joined to the dump in {dump.path}: {obstacle}."
            for dump, obstacle in obstacles.items()
            if dump.model["name"] == run.model.name or (is_only and len(obstacles) == 1)
        ]


def _obstacle(model: Model, records: Sequence[Record], dump: Dump) -> str:
    """Why the scores and the dump do not belong together; empty when they do."""
    other = dumped_model(dump)
    if model.weights and other.weights:
        if model.weights != other.weights:
            return "its model has other weights" + " or another dtype" * (model.dtype != other.dtype)
    elif (model.name, model.adapter) != (other.name, other.adapter):
        return f"it is of {other}"
    elif (model.revision or "main") not in (other.revision or "main", dump.model.get("commit")):
        return f"it is of revision {other.revision or 'main'}, and they are of {model.revision or 'main'}"
    shared = [record for record in records if record.language in dump.languages]
    if differing := [r.language for r in shared if r.fingerprint != item_fingerprint(dump, r.language, r)]:
        return (
            f"it lacks some of their items in {listing(differing)}. Dump the same data, with as high a limit"
        )
    return "" if shared else "it has none of their languages"


def layer_progress(layers: list[int]) -> Iterable[int]:
    return tqdm(layers, desc="Probing", unit="layer", leave=False, disable=None)


def probe_suite(dump: Dump, **options: Any) -> Iterator[SweepResult]:
    """Sweep with the options of `probes.sweep`, and save. With no `pooling`, each stored one gets a sweep."""
    from probes.sweeps.sweeping import sweep

    others = [options[role] for role in ("test_on", "align_on") if options.get(role)]
    stored = [pooling for pooling in dump.poolings if all(pooling in other.poolings for other in others)]
    chosen = options.pop("pooling", None)
    for pooling in [chosen] if chosen else stored:
        result = sweep(dump, pooling=pooling, **options)
        result.save(sweep_folder(dump, result.settings.variant))
        yield result


def sweep_folder(dump: Dump, variant: str = "") -> Path:
    """The default sweep is in <dump>/probes/<suite>, and one with other options in a folder under that."""
    if dump.path is None:
        raise UserError("This dump is not on disk, so choose a folder for the result's `save`.")
    return dump.path.joinpath("probes", *map(_folder_name, filter(None, (dump.suite, variant))))


def saved_sweeps(dump: Dump, *, variants: bool = False) -> list[SweepResult]:
    """The default sweep, or else those with other options, as far as they still match the dump."""
    files = sorted(sweep_folder(dump).glob("*/" * variants + RESULT))
    sweeps = (SweepResult.load(file.parent) for file in files)
    return [one for one in sweeps if one.fingerprint == dump.fingerprint]


def _folder_name(name: str) -> str:
    """Names come from users, so only plain characters pass, and a digest keeps altered names apart."""
    plain = re.sub(r"[^a-z0-9_]+", "-", name)[:60]
    return name if plain == name else f"{plain}.{checksum(name)[:8]}"
