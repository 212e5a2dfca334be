"""From folders to a leaderboard."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mkb_tasks.compare.leaderboard.standings import Board, make_boards, probe_figures
from mkb_tasks.compare.lineup import differing_settings, line_up, settings, tuned_groups, unscored_share
from mkb_tasks.core.outcomes import Condition
from mkb_tasks.data.catalog import Names
from mkb_tasks.runs.audit import CORRECTED
from mkb_tasks.runs.dumps import saved_sweeps
from mkb_tasks.runs.load import load
from mkb_tasks.runs.run import Run
from mkb_tasks.stats.figures import Figure
from probes.dump import find_dumps
from probes.errors import UserError, listing, noting


@dataclass(frozen=True)
class Leaderboard:
    by: Condition
    runs: Mapping[str, Run]
    boards: Sequence[Board]
    settings: Mapping[str, Mapping[str, str]]
    """[run name][setting], for the settings that differ."""
    notes: Sequence[str]


def build_leaderboard(
    folders: Sequence[Path], *, by: Condition = "baseline", suites: Names = None, languages: Names = None
) -> Leaderboard:
    """Raises UserError when the runs differ in items, prompt version or judge."""
    loaded = load(*folders, suites=suites, languages=languages)
    runs = {run.name: run for run in loaded if run.tasks}
    if not runs:
        raise UserError("There are only dumps here. Scores come from mkb run, or lm_eval with --output_path.")
    lined, notes = line_up(runs)
    _check_translations(runs)
    tuned, probes = tuned_groups(*runs.values()), {name: dict[Any, Figure]() for name in runs}
    for name, run in runs.items():
        notes += [f"{name}: {notice}" for some in run.notices.values() for notice in some]
        for suite, dump in run.dumps.items():
            with noting(notes, f"No probe AUROC from {dump.path}:"):
                if not (sweeps := saved_sweeps(dump)):
                    raise UserError("run mkb probe on it.")
                probes[name] |= probe_figures(suite, sweeps[0], run.tasks, tuned.get(suite, ()))
    boards = make_boards(lined, by, probes)
    # A model whose run failed must not just vanish from the table.
    used = {
        place for run in runs.values() for task in run.tasks.values() for place in task.path.resolve().parents
    }
    if empty := [
        str(path) for path in folders if path.is_dir() and path.resolve() not in used and not find_dumps(path)
    ]:
        notes.append(f"No results are used from {listing(empty)}.")
    return Leaderboard(
        by, runs, boards, _settings(runs), [*dict.fromkeys([*notes, *_notes(runs, boards), *loaded.notices])]
    )


def _check_translations(runs: Mapping[str, Run]) -> None:
    """A gap between languages means nothing when they were given different items."""
    for name, run in runs.items():
        for suite in dict(run.tasks.keys()):
            counts = {
                code: task.record.items for code, task in run.suite(suite).items() if task.record.parallel
            }
            if len(set(counts.values())) > 1:
                raise UserError(
                    f"{name} ran {suite} on {', '.join(f'{n} items in {code}' for code, n in counts.items())}. "
                    "Run every language with the same --limit, or narrow --languages."
                )


def _settings(runs: Mapping[str, Run]) -> dict[str, dict[str, str]]:
    differing = differing_settings(runs)
    columns, has_dtypes = {}, len({run.model.dtype for run in runs.values()} - {None}) > 1
    for name, run in runs.items():
        each = [settings(task.record) for task in run.tasks.values()]
        columns[name] = {str(key): " / ".join(dict.fromkeys(one[key] for one in each)) for key in differing}
        columns[name] |= {"dtype": run.model.dtype or "unknown"} if has_dtypes else {}
    return columns


def _notes(runs: Mapping[str, Run], boards: Sequence[Board]) -> Iterator[str]:
    # The widest board comes first, and its reason covers those of the others.
    widest = {
        (b.scope.style, s.name): s.unranked for b in reversed(boards) for s in b.standings if s.unranked
    }
    reasons: dict[str, list[str]] = {}
    for (_, name), reason in widest.items():
        reasons.setdefault(reason, []).append(name)
    for reason, names in reasons.items():
        yield f"{listing(names)}: {reason}. An average without those would flatter, so there is none, and no rank."
    if reasons:
        yield "To rank every run, complete it (mkb rescore judges again), or narrow --suite and --languages."
    tasks = [(name, task) for name, run in runs.items() for task in run.tasks.values()]
    if audited := [name for name, task in tasks if task.audited]:
        rest = [f"{name} ({task.name})" for name, task in tasks if task.record.judge and not task.audited]
        yield f"Audited: {listing(audited)}. {CORRECTED}" + f" Not so for {listing(rest)}." * bool(rest)
    if bare := listing(name for name, task in tasks if task.record.outcomes is None and task.metrics):
        yield (
            "Without --log_samples there are no per-item outcomes, so intervals and ranks rest on standard errors, "
            f"a weaker test: {bare}."
        )
    if unscored := listing(name for name, task in tasks if unscored_share(task)):
        yield f"Unscored responses are left out of the scores, and count as wrong in the ranks: {unscored}."
    if cached := listing(name for name, task in tasks if task.cache and task.record.model.weights is None):
        yield f"--use_cache was on, and the backend does not reveal whether this checkpoint filled the cache: {cached}."
