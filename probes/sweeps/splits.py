"""Which rows train a probe, which fit the aligners, and which are scored."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import permutations

import numpy as np
from numpy.typing import ArrayLike

from probes.dump.reader import COLUMNS
from probes.errors import UserError
from probes.settings import SweepSettings
from probes.solvers.fitting import Examples
from probes.sweeps.corpus import Corpus, Rows

IndexPairs = Sequence[tuple[ArrayLike, ArrayLike]]
GivenFolds = IndexPairs | Mapping[str, IndexPairs]
MOST_HELD_OUT_VALUES = 50


@dataclass(frozen=True, eq=False)
class Split:
    train: Rows
    test: Rows
    align: Rows
    held_out: str = ""


@dataclass(eq=False)
class Plan:
    training: Corpus
    scored: Corpus
    aligning: Corpus
    settings: SweepSettings
    folds: list[Split] = field(default_factory=list)
    inner: list[Split] = field(default_factory=list)
    """For each fold, a split that never touches its test rows, to choose a layer on. May be empty."""
    halves: list[Split] = field(default_factory=list)
    """For cross-fitting: `whole` with half of the groups for the probe and half for aligners, then the reverse."""
    notices: list[str] = field(default_factory=list)

    @property
    def whole(self) -> list[Split]:
        return self.folds + self.inner

    @property
    def splits(self) -> list[Split]:
        return self.whole + self.halves

    @cached_property
    def aligns_on_training_items(self) -> bool:
        return any(len(rows) for split in self.whole for rows in _shared(self, split).values())

    @property
    def crosses_languages(self) -> bool:
        return len({*self.training.languages, *self.scored.languages}) > 1

    def examples(self, split: Split, language: str) -> Examples:
        rows = split.train[language]
        return Examples(rows, self.training.unknown[language][rows], self.training.groups[language][rows])


def make_plan(
    corpora: tuple[Corpus, Corpus, Corpus], settings: SweepSettings, given: GivenFolds | None
) -> Plan:
    plan = Plan(*corpora, settings)
    if given is not None:
        plan.folds = _given_folds(plan, given)
    elif settings.hold_out is not None:
        plan.folds = _held_out_folds(plan, settings.hold_out)
    else:
        plan.folds = _cross_validation(plan, plan.training.all_rows, plan.scored.all_rows)
    if settings.controls:
        plan.inner = [_inner_split(plan, fold) for fold in plan.folds]
    if settings.disjoint_aligners:
        plan.folds, plan.inner = (
            [_halves(plan, one)[0] for one in some] for some in (plan.folds, plan.inner)
        )
    for number, fold in enumerate(plan.folds):
        if lack := _lack(plan, fold):
            raise UserError(
                f"Fold {number} of {plan.training.dump.suite} is left with no {lack}. "
                "Dump more items, in more groups, with both classes in every language."
            )
    if any(_lack(plan, split) for split in plan.inner):
        plan.inner = []
        plan.notices.append(
            "There are too few groups to choose a best layer apart from the rows that score it."
        )
    return plan


def _apart(plan: Plan, train: Rows, test: Rows, align: Rows | None = None) -> Split:
    """A split in which nothing is fitted on a group that is scored."""
    scored = plan.scored.groups_of(test)
    if align is None:
        align = train if plan.aligning is plan.training else plan.aligning.all_rows
    return Split(plan.training.outside(train, scored), test, plan.aligning.outside(align, scored))


def _cross_validation(plan: Plan, train: Rows, test: Rows) -> list[Split]:
    wanted = int(plan.settings.folds)
    available, rarest = plan.scored.fewest_groups(test)
    if available < 2:
        raise UserError(
            f"{plan.scored.dump.suite} has {rarest} in {available} of its groups, and probes need both "
            "classes in at least 2 groups each. Dump more items, or leave that language out."
        )
    if available < wanted:
        plan.notices.append(f"Only {available} groups hold {rarest}, so {wanted} folds became {available}.")
    parts = plan.scored.divide(test, min(wanted, available), plan.settings.seed)
    if plan.scored is not plan.training:
        shared = np.intersect1d(plan.training.groups_of(train), plan.scored.groups_of(test))
        if len(shared):
            plan.notices.append(
                f"{len(shared)} groups occur in both dumps. Each fold trains without those that it scores."
            )
    return [_apart(plan, train, part) for part in parts]


def _held_out_folds(plan: Plan, hold_out: str) -> list[Split]:
    corpus = plan.training
    facet, _, only = hold_out.partition("=")
    tables = [corpus.items[code] for code in corpus.languages]
    facets = [
        name for name in tables[0].columns.drop(list(COLUMNS)) if all(name in table for table in tables)
    ]
    if facet not in facets:
        raise UserError(f"{corpus.dump.suite} has no facet {facet!r}. It has: {', '.join(facets) or 'none'}.")
    # Translations are held out together, even if their topics' names are translated too.
    columns = {
        code: (tables[0] if corpus.dump.parallel else table)[facet].to_numpy(object)
        for code, table in zip(corpus.languages, tables, strict=True)
    }
    values = sorted({value for column in columns.values() for value in column})
    if not 2 <= len(values) <= MOST_HELD_OUT_VALUES:
        raise UserError(
            f"{facet} has {len(values)} values here, and holding out needs 2 to {MOST_HELD_OUT_VALUES}."
        )
    if only and only not in values:
        raise UserError(f"No item has {facet} {only!r}. The values are: {', '.join(values)}.")
    folds = []
    for value in [only] if only else values:
        train = {code: np.flatnonzero(column != value) for code, column in columns.items()}
        test = {code: np.flatnonzero(column == value) for code, column in columns.items()}
        # Topics may share subjects. Scored in parts, a topic costs the probe only a part of those groups.
        shared = np.isin(corpus.groups_of(train), corpus.groups_of(test)).mean()
        parts = corpus.divide(test, int(np.ceil(shared * int(plan.settings.folds))) or 1, plan.settings.seed)
        folds += [
            replace(_apart(plan, train, part), held_out=value)
            for part in parts
            if any(map(len, part.values()))
        ]
    return folds


def _given_folds(plan: Plan, given: GivenFolds) -> list[Split]:
    corpus = plan.training
    shared = () if isinstance(given, Mapping) else tuple(given)
    by_language = given if isinstance(given, Mapping) else dict.fromkeys(corpus.languages, shared)
    if isinstance(given, Mapping) and corpus.dump.parallel:
        raise UserError("The languages are parallel, so they share one list of (train, test) folds.")
    if not isinstance(given, Mapping) and len({len(rows) for rows in corpus.all_rows.values()}) > 1:
        raise UserError("The languages hold different items. Give a list of folds for each, in a dict.")
    pairs = {
        code: _index_pairs(by_language.get(code, ()), len(rows)) for code, rows in corpus.all_rows.items()
    }
    if len({len(some) for some in pairs.values()}) > 1:
        raise UserError("Every language needs the same number of folds.")
    folds, leaking = [], False
    for fold in zip(*pairs.values(), strict=True):
        train, test = (dict(zip(pairs, side, strict=True)) for side in zip(*fold, strict=True))
        leaking |= bool(np.isin(corpus.groups_of(train), corpus.groups_of(test)).any())
        align = train if plan.aligning is corpus else _apart(plan, train, test).align
        folds.append(Split(train, test, align))
    if leaking:
        plan.notices.append(
            "The given folds put items of one group on both sides, which biases every figure. "
            "Give a number of folds to keep groups whole."
        )
    return folds


def _index_pairs(pairs: IndexPairs, count: int) -> list[tuple[np.ndarray, np.ndarray]]:
    checked = []
    for pair in pairs:
        sides = [np.asarray(side) for side in pair] if isinstance(pair, Sequence | np.ndarray) else []
        if len(sides) != 2 or any(side.ndim != 1 or side.dtype.kind not in "iu" for side in sides):
            raise UserError("Each fold must be a (train, test) pair of arrays of row numbers.")
        both = np.concatenate(sides).astype(np.int64)
        if not all(map(len, sides)) or both.min() < 0 or both.max() >= count:
            raise UserError(f"Each side of a fold needs rows, numbered from 0 to {count - 1}.")
        if len(np.unique(both)) < len(both):
            raise UserError("A fold names a row twice. Its train and test rows must all differ.")
        checked.append((np.sort(both[: len(sides[0])]), np.sort(both[len(sides[0]) :])))
    if not checked:
        raise UserError("`folds` needs at least one (train, test) pair for every language.")
    return checked


def _inner_split(plan: Plan, fold: Split) -> Split:
    """The other folds' scores cannot choose this fold's layer: their probes were trained on its rows."""
    scored = plan.scored
    spare = (
        fold.train
        if scored is plan.training
        else scored.outside(scored.all_rows, scored.groups_of(fold.test))
    )
    return _apart(plan, fold.train, scored.divide(spare, 3, plan.settings.seed)[0], fold.align)


def add_halves(plan: Plan) -> None:
    halves = [half for side in zip(*(_halves(plan, one) for one in plan.whole), strict=True) for half in side]
    if any(_lack(plan, half) for half in halves):
        plan.notices.append("There are too few groups to fit aligners apart from the probe's own items.")
    elif plan.aligns_on_training_items:
        plan.halves = halves


def _shared(plan: Plan, split: Split) -> Rows:
    return plan.training.within(split.train, plan.aligning.groups_of(split.align))


def _halves(plan: Plan, split: Split) -> list[Split]:
    """Give half of the groups that both would use to the probe and half to the aligners, both ways round."""
    sides = map(plan.training.groups_of, plan.training.divide(_shared(plan, split), 2, plan.settings.seed))
    return [
        replace(
            split,
            train=plan.training.outside(split.train, theirs),
            align=plan.aligning.outside(split.align, ours),
        )
        for ours, theirs in permutations(sides)
    ]


def _lack(plan: Plan, split: Split) -> str:
    """What a split would need in order to be fitted, if anything."""
    available, rarest = plan.training.fewest_groups(split.train)
    if not available:
        return f"{rarest} to train on"
    empty = [code for code, rows in split.align.items() if not len(rows)]
    return f"{empty[0]} items to fit aligners on" if empty else ""
