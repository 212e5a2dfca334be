"""What one run is: one checkpoint, with each suite on one set of data, prompted one way and read by one judge."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from mkb_tasks.languages import english_first
from mkb_tasks.runs.record import COMMIT, Model, Record, Style
from mkb_tasks.runs.results import TaskResult, read_results, results_files, timestamp
from mkb_tasks.stats.figures import Estimates
from probes.dump import Dump
from probes.identity import digest

Key = tuple[str, str]
"""A suite, which starts with `choice_` for choice tasks, and a language."""
Tasks = Mapping[Key, TaskResult]
CONTAINED_IN = {"freshorig": "freshqa", "choice_freshorig": "choice_freshqa"}
"""The same questions under other ids. A pool that held both suites would count their evidence twice."""


@dataclass(eq=False)
class Run:
    model: Model
    folder: Path
    """The one that the user named."""
    tasks: dict[Key, TaskResult] = field(default_factory=dict)
    dumps: dict[str, Dump] = field(default_factory=dict)
    """By suite."""
    name: str = ""
    """The model's, with as much more as it takes to tell the loaded runs apart."""
    notices: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """By suite."""

    def suite(self, name: str) -> dict[str, TaskResult]:
        """By language."""
        return {language: task for (suite, language), task in self.tasks.items() if suite == name}

    @property
    def step(self) -> int | None:
        return found[1] if (found := self.model.training_step) else None


@dataclass(frozen=True)
class Scope:
    """The tasks behind one figure. None stands for all languages, or all suites of the style."""

    style: Style
    suite: str | None
    language: str | None
    keys: tuple[Key, ...]

    def __str__(self) -> str:
        if self.suite is None:
            return "all suites" if self.style == "generate" else "all choice suites"
        return f"{self.suite} {self.language or 'pooled'}"

    @property
    def by_suite(self) -> list[list[Key]]:
        return [[key for key in self.keys if key[0] == suite] for suite in dict(self.keys)]

    def pool(self, estimates: Mapping[Key, Estimates]) -> Estimates:
        """The mean over each suite's languages, then over the suites."""
        return Estimates.pooled(Estimates.pooled(estimates[key] for key in keys) for keys in self.by_suite)


def scopes(tasks: Tasks) -> Iterator[list[Scope]]:
    """For each style: its widest pool, then each suite's pool and languages. No two hold the same tasks."""
    styles: tuple[Style, ...] = ("generate", "choice")
    for style in styles:
        keys = tuple(key for key in in_order(tasks) if tasks[key].record.style == style)
        suites = {suite: tuple(key for key in keys if key[0] == suite) for suite, _ in keys}
        distinct = [suite for suite in suites if CONTAINED_IN.get(suite) not in suites]
        everything = tuple(key for key in keys if key[0] in distinct)
        found = [Scope(style, None, None, everything)] if len(distinct) > 1 else []
        for suite, members in sorted(suites.items(), key=lambda entry: entry[0] not in distinct):
            found += [Scope(style, suite, None, members)] if len(members) > 1 else []
            found += [Scope(style, *key, (key,)) for key in members]
        if found:
            yield found


def in_order(tasks: Tasks) -> dict[Key, TaskResult]:
    order = english_first(language for _, language in tasks)
    return {key: tasks[key] for key in sorted(tasks, key=lambda key: (key[0], order.index(key[1])))}


def key_of(record: Record) -> Key:
    return "choice_" * (record.style == "choice") + record.suite, record.language


def find_runs(paths: Iterable[Path]) -> list[Run]:
    """The scores in these folders or results files, not yet named. In a folder, a task's newest result counts."""
    files = {file.resolve(): (file, path) for path in reversed(list(paths)) for file in results_files(path)}
    newest: dict[Hashable, tuple[TaskResult, Path]] = {}
    for resolved, (file, path) in sorted(files.items(), key=lambda entry: timestamp(entry[0])):
        for task in read_results(file):
            record = task.record
            newest[resolved.parent, record.model, _prompting(record), _data(record), key_of(record)] = (
                task,
                path,
            )
    # A suite that one folder has from several files is several suites.
    versions = defaultdict(set)
    for task, _ in newest.values():
        versions[task.path.parent, task.record.model, task.record.suite].add(_data(task.record))
    several = {(suite, data) for (*_, suite), some in versions.items() if len(some) > 1 for data in some}
    files_named = Counter((suite, data[0]) for suite, data in several)
    parts = []
    for task, path in sorted(newest.values(), key=lambda entry: entry[0].path):
        (suite, language), (name, version) = key_of(task.record), _data(task.record)
        if (task.record.suite, (name, version)) in several:
            suite += f" ({name})" if files_named[task.record.suite, name] == 1 else f" ({name} {version[:6]})"
        parts.append(Run(task.record.model, path, {(suite, language): task}))
    # From the narrowest circle outwards, so that a task joins the ones that it was run with.
    for circle in (
        lambda task: (task.path, task.record.model),
        lambda task: (task.path.parent, _prompting(task.record)),
        lambda task: task.path.parent,
        lambda task: None,
        lambda task: (_prompting(task.record), task.record.judge),
    ):
        parts = _join(parts, circle)
    return [replace(run, tasks=in_order(run.tasks)) for run in parts]


def name_runs(runs: Sequence[Run]) -> None:
    def records(run: Run) -> list[Record]:
        return [task.record for task in run.tasks.values()]

    details: tuple[Callable[[Run], object], ...] = (
        lambda run: (run.model.revision or "")[:8] if COMMIT.fullmatch(run.model.revision or "") else "",
        lambda run: run.model.dtype,
        lambda run: min((task.path.parent for task in run.tasks.values()), default=run.folder),
        lambda run: run.model.server and f"server {run.model.server[:8]}",
        lambda run: (run.model.weights or "")[:8],
        lambda run: f"settings {digest(sorted(set(map(_prompting, records(run)))))[:4]}",
        lambda run: ", ".join(sorted({record.judge or "" for record in records(run)} - {""})),
        lambda run: runs.index(run) + 1,
    )
    for run in runs:
        run.name = str(run.model)
    for detail in details:
        kinds = Counter(name for name, _ in {(run.name, detail(run)) for run in runs})
        for run in runs:
            run.name += f" ({detail(run)})" if kinds[run.name] > 1 and detail(run) else ""


def _join(runs: Sequence[Run], circle: Callable[[TaskResult], Hashable]) -> list[Run]:
    """Runs of one checkpoint in one circle become one, unless they repeat a task or measure a suite in two ways."""
    alike: dict[Hashable, list[Run]] = defaultdict(list)
    for run in runs:
        # Without a digest of the weights, one name in two of the named folders may be two checkpoints.
        alike[run.model, run.model.weights or run.folder, circle(next(iter(run.tasks.values())))].append(run)
    joined = []
    for parts in alike.values():
        tasks = {key: task for run in parts for key, task in run.tasks.items()}
        ways = {(key[0], _way(task.record)) for key, task in tasks.items()}
        fits = len(tasks) == sum(len(run.tasks) for run in parts) and len(ways) == len(dict(tasks.keys()))
        joined += [replace(parts[0], tasks=tasks)] if fits else parts
    return joined


def _way(record: Record) -> Hashable:
    return _prompting(record), _data(record), record.judge, record.prompt_version


def _prompting(record: Record) -> str:
    return digest(vars(record.prompting) | ({"prompts": record.prompts} if record.prompts else {}))


def _data(record: Record) -> tuple[str, str]:
    """A name for the suite's data, and a digest of all of it."""
    source = record.source
    return source.get("file") or source.get("dataset", ""), source.get("fingerprint") or digest(source)
