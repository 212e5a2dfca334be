"""The gate's settings, from flags and a small YAML file, and its floors and ceilings. Figures are in points."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from mkb_tasks.compare.lineup import COMPARED, Setting, assuming
from mkb_tasks.render.blocks import points
from mkb_tasks.runs.run import Scope, Tasks
from mkb_tasks.stats.metrics import higher_is_better, split_name
from probes.errors import UserError
from probes.estimate import ALPHA, ROUNDING

MOST_BYTES = 1_000_000
Points = Annotated[float, Field(ge=0, le=100)]


class Policy(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)

    tolerance: Points = 0
    """A drop no larger than this passes, even when it is significant."""
    detect: Annotated[Points, Field(gt=0)] = 25
    """The runs must be large enough to detect a pooled drop of this size."""
    alpha: Annotated[float, Field(ge=1e-6, le=0.5)] = ALPHA
    floors: dict[str, Points] = {}
    """By `METRIC` or `WHERE:METRIC`."""
    ceilings: dict[str, Points] = {}
    allow: list[Setting] = []

    @field_validator("floors", "ceilings")
    @classmethod
    def _check_limits(cls, limits: dict[str, float], info: Any) -> dict[str, float]:
        ceiling = info.field_name == "ceilings"
        metrics = [m for some in COMPARED.values() for m in some if higher_is_better(m) != ceiling]
        names = dict.fromkeys([*(split_name(m)[1] for m in metrics), *metrics])
        for key, value in limits.items():
            if key.rpartition(":")[2] not in names:
                raise ValueError(f"{key!r} names none of {', '.join(names)}")
            if not ceiling and 0 < value <= 1:
                raise ValueError(f"limits are in points, so write {key}={100 * value:g}, not {value:g}")
        return limits


def read_policy(path: Path | None, flags: Mapping[str, Any]) -> Policy:
    """Flags that are not None replace the file's settings, or add to its limits and allowances."""
    stored = _validated(_read_yaml(path), str(path)) if path else Policy()
    given = {name: value for name, value in flags.items() if value is not None}
    for name in given.keys() & {"floors", "ceilings"}:
        given[name] = getattr(stored, name) | _parse_limits(given[name])
    given["allow"] = [*stored.allow, *(name.replace("-", "_") for name in given.get("allow", ()))]
    return _validated(stored.model_dump() | given, "the command line")


def _read_yaml(path: Path) -> object:
    if not path.is_file() or path.stat().st_size > MOST_BYTES:
        raise UserError(f"{path} is missing, or is not a YAML file of at most 1 MB.")
    try:
        settings = yaml.safe_load(path.read_bytes())
    except yaml.YAMLError as error:
        raise UserError(f"{path} is not valid YAML: {error}") from error
    return {} if settings is None else settings


def _parse_limits(entries: Sequence[str]) -> dict[str, float]:
    try:
        return {key: float(value) for key, value in (entry.rsplit("=", 1) for entry in entries)}
    except ValueError as error:
        raise UserError(f"Write a limit as score=60 or km:score=60, not {' '.join(entries)!r}.") from error


def _validated(settings: object, source: str) -> Policy:
    try:
        return Policy.model_validate(settings)
    except ValidationError as error:
        faults = "; ".join(
            f"{'.'.join(map(str, fault['loc'])) or 'settings'}: {fault['msg'].removeprefix('Value error, ')}"
            for fault in error.errors()
        )
        known = ", ".join(Policy.model_fields)
        raise UserError(f"Bad gate settings in {source}: {faults}. The settings are {known}.") from error


POOLED = "pooled"


@dataclass(frozen=True)
class LimitCheck:
    scope: Scope
    metric: str
    value: float
    limit: float

    @property
    def breached(self) -> bool:
        margin = (self.value - self.limit) * (1 if higher_is_better(self.metric) else -1)
        return not margin >= -ROUNDING

    def __str__(self) -> str:
        side, kind = ("below", "floor") if higher_is_better(self.metric) else ("above", "ceiling")
        return (
            f"{self.scope}: {self.metric} is {points(self.value)}, {side} the {kind} of {100 * self.limit:g}."
        )


def check_limits(tasks: Tasks, policy: Policy) -> list[LimitCheck]:
    """The most specific limit applies, and unscored responses count as wrong."""
    estimates = {key: assuming(task, right=False).estimates for key, task in tasks.items()}
    limits = policy.floors | policy.ceilings
    checks, used = [], set()
    for scope, places in _places(tasks):
        for metric in COMPARED[scope.style]:
            keys = _keys(limits, places, metric)
            used.update(keys)
            if keys:
                value = scope.pool(estimates)[metric].value
                checks.append(LimitCheck(scope, metric, value, limits[keys[0]] / 100))
    if unused := [key for key in limits if key not in used]:
        raise UserError(
            f"No task of the new run has {', '.join(unused)}. Before a colon may stand {POOLED}, or the "
            f"language, suite or name of a task: {', '.join('_'.join(key) for key in tasks)}."
        )
    return checks


def _places(tasks: Tasks) -> Iterator[tuple[Scope, list[str]]]:
    """Each suite's pool and each task, with the prefixes that name it, most specific first."""
    for suite in dict.fromkeys(suite for suite, _ in tasks):
        keys = tuple(key for key in tasks if key[0] == suite)
        style = tasks[keys[0]].record.style
        yield Scope(style, suite, None, keys), [f"{POOLED}:"]
        for key in keys:
            names = tasks[key].name, "_".join(key), key[1], suite
            yield Scope(style, *key, (key,)), [*(f"{name}:" for name in names), ""]


def _keys(limits: Mapping[str, float], places: Sequence[str], metric: str) -> list[str]:
    names = metric, split_name(metric)[1]
    return [place + name for place in places for name in names if place + name in limits]
