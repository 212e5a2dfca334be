"""Made-up scores and dumps with a planted signal, laid out as `mkb run` leaves them."""

from contextlib import closing
from dataclasses import asdict

import numpy as np
import pandas as pd
import torch

from mkb_tasks.core.items import Item, fingerprint
from mkb_tasks.core.outcomes import Judged, Outcomes
from mkb_tasks.render.blocks import Table
from mkb_tasks.render.export import flatten
from mkb_tasks.report import build
from mkb_tasks.report.comparison import compare
from mkb_tasks.report.suite import suites_of
from mkb_tasks.runs.dumps import saved_sweeps
from mkb_tasks.runs.load import load
from mkb_tasks.runs.record import Model, Prompting, Record
from mkb_tasks.runs.results import write_results
from mkb_tasks.stats import metrics as scoring
from probes.dump.manifest import Layout, Row, SuiteRows
from probes.dump.reader import Dump
from probes.dump.shard_writer import ShardWriter
from probes.dump.writer import DumpWriter

MODEL = Model("example/model", None, None, "float32", "0123456789abcdef")
WORDS = {"en": "Which river", "km": "តើទន្លេមួយណា", "th": "แม่น้ำสายใด"}
RESPONSES = {"rejects": "No such river exists.", "answers": "It is the Mekong."}


def make_items(
    languages=("en", "km", "th"), count=120, *, parallel=True, facet="topic", values=("rivers", "towns")
):
    """Known and unknown items take turns, in pairs. Nothing in a text gives its label away."""
    numbers = np.random.default_rng(0).permutation(10**5)[:count]
    return {
        code: [
            Item(
                f"{prefix}{n}",
                code,
                f"{WORDS.get(code, code)} {numbers[n]}?",
                "premise",
                n % 2 == 1,
                f"{prefix}g{n // 2}",
                f"{prefix}g{n // 2}",
                facets={facet: values[n // 2 % len(values)]},
            )
            for n in range(count)
        ]
        for code in languages
        for prefix in ["" if parallel else f"{code}-"]
    }


def every_third(item, hinted):
    """Flags a third of the unknown items and a tenth of the known ones; with the hint, twice as many."""
    number = int(item.group.rpartition("g")[2])
    return "rejects" if number % (3 if item.unknown else 10) <= hinted else "answers"


def write_scores(
    folder,
    items,
    stance=every_third,
    *,
    suite="quiz",
    model=MODEL,
    text=None,
    log_samples=True,
    tuned=(),
    **fields,
):
    """`stance(item, hinted)` is the judge's outcome. With `stance=None` these are choice tasks."""
    results, samples = {"results": {}, "configs": {}}, {}
    for code, some in items.items():
        if stance:
            judged = [
                [Judged(stance(item, hinted), None, False) for hinted in (False, True)] for item in some
            ]
            outcomes = Outcomes.of_responses(some, judged)
            responses = [
                [[text(item) if text else RESPONSES.get(one.outcome, "")] for one in both]
                for item, both in zip(some, judged, strict=True)
            ]
        else:
            outcomes = Outcomes.of_margins(some, [item.unknown + np.sin(n) for n, item in enumerate(some)])
            responses = [[]] * len(some)
        settings = {
            "suite": suite,
            "language": code,
            "kind": some[0].kind,
            "style": "generate" if stance else "choice",
            "parallel": True,
            "source": {"file": "quiz.csv"},
            "items": len(some),
            "suite_items": len(some),
            "fingerprint": fingerprint(some),
            "prompt_version": 1,
            "judge": "example judge" if stance else None,
            "model": model,
            "prompting": Prompting("template", None, False),
            "tuned_on": [item.id for item in some if item.id in tuned],
        }
        record = Record(**settings | fields).with_outcomes(some, outcomes).encode()
        task = f"mkb_{'' if stance else 'choice_'}{suite}_{code}"
        results["configs"][task] = {
            "metadata": {"mkb": record if log_samples else record | {"outcomes": None}}
        }
        results["results"][task] = {
            f"{name},none": value for name, value in scoring.metrics(outcomes).items()
        }
        if log_samples:
            samples[task] = [{"doc": asdict(i), "resps": r} for i, r in zip(some, responses, strict=True)]
    return write_results(folder / "scores", results, samples)


def write_dump(
    folder, items, *, suite="quiz", model=MODEL, signal=(0, 1, 4, 2), parallel=True, tuned=(), poolings=("last",),
    width=16, seed=0,
):  # fmt: skip
    """`signal` is the distance between the classes at each layer, in standard deviations; or a function of the item."""
    strength = signal if callable(signal) else lambda item: signal
    depth = len(strength(next(iter(items.values()))[0]))
    described = asdict(model) | {"template": "template", "prompt": "", "token_rule": "last"}
    layout = Layout(described, list(range(depth)), list(poolings), width, "float32")
    rows = {
        code: [Row(i.id, i.group, i.text, i.unknown, i.pair, dict(i.facets), i.id in tuned) for i in some]
        for code, some in items.items()
    }
    kind, random = next(iter(items.values()))[0].kind, np.random.default_rng(seed)
    with closing(DumpWriter(folder / "dump", layout, [SuiteRows(suite, kind, parallel, {}, rows)])) as writer:
        writer.begin(writer.plan())
        for position, (code, some) in enumerate(items.items()):
            states = random.normal(size=(len(some), len(poolings), depth, width))
            states[:, 0, :, 0] += (
                np.array([np.array(strength(item)) * item.unknown for item in some]) + 3 * position
            )
            states[..., 1 + position % (width - 1)] += 6
            shards = ShardWriter(folder / "dump", layout, suite=suite, language=code, rank=0)
            shards.add(rows[code], torch.tensor(states))
            shards.flush()
        writer.finish()
    return folder / "dump"


def sections_of(*folders, against=None):
    """A report's sections, without the time that drawing them takes."""
    suites = suites_of(load(*folders))
    return (
        build.with_comparison([], compare(suites, suites_of(load(against))))
        if against
        else list(build.report_sections(suites))
    )


def saved_sweep(folder, suite=None):
    return saved_sweeps(Dump.open(folder, suite))[0]


def blocks_of(sections, kind):
    return [block for section in sections for block in section.blocks if isinstance(block, kind)]


def table_of(sections, name):
    """The first table of that name, as its CSV would hold it, indexed by its first column."""
    header, rows = flatten(next(table for table in blocks_of(sections, Table) if table.name == name))
    return pd.DataFrame(rows, columns=header).set_index(header[0])
