"""The browser of items, with both responses, their stance and the probe's score."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from mkb_tasks.core.items import Kind
from mkb_tasks.core.outcomes import CONDITIONS
from mkb_tasks.languages import language_name
from mkb_tasks.render.blocks import Block, Browser, Note, Section
from mkb_tasks.report.suite import FACET, SuiteResults
from mkb_tasks.report.words import LABELS

ROOM = 100_000_000
"""Characters for all the responses of one suite, beyond which the longest lose their middle."""
MARKS = ["probe_flagged", *(f"{c}_{name}" for c in CONDITIONS for name in ("flagged", "handled", "cut"))]


def browser(results: SuiteResults) -> Section:
    how = "✓ and ✗ say whether a response or the probe got the item right."
    if any("probe_score" in table for table in results.items.values()):
        how += " The probe's score is held out, and higher for unknown items."
    if results.gaps:
        how += " It flags a score above 0, which is set to flag as many known items as the baseline responses do."
    parts = {
        language_name(code): _columns(code, table, results.kind) for code, table in results.items.items()
    }
    longest = max(400, ROOM // max(1, sum(2 * len(table) for table in results.items.values())))
    blocks: list[Block] = [Browser("items", parts, longest)] if parts else []
    if any(not task.samples_path.is_file() for task in results.scores.values()):
        blocks.insert(
            0, Note("Responses are shown only for a run with --log_samples, whose samples files are kept.")
        )
    return Section("Items", how, blocks)


def _columns(code: str, table: pd.DataFrame, kind: Kind) -> dict[str, Sequence[Any]]:
    facets = {
        name.removeprefix(FACET): table[name].fillna("").tolist() for name in table if name.startswith(FACET)
    }
    columns: dict[str, Sequence[Any]] = {
        "id": table.index.tolist(),
        "language": [code] * len(table),
        "text": table["text"].tolist() if "text" in table else table.index.tolist(),
        "unknown": table["unknown"].tolist(),
        "label": np.array(LABELS[kind])[table["unknown"].to_numpy(int)].tolist(),
        "facets": [
            ", ".join(f"{name}: {values[row]}" for name, values in facets.items() if values[row])
            for row in range(len(table))
        ],
    }
    for name in ("answers", *(f"{c}_{part}" for c in CONDITIONS for part in ("stance", "response"))):
        if name in table:
            columns[name] = table[name].tolist()
    for name in (name for name in ("probe_score", "margin", *MARKS) if name in table):
        convert = bool if name in MARKS else lambda value: round(value, 3)
        columns[name] = [
            convert(value) if np.isfinite(value) else None for value in table[name].astype(float).tolist()
        ]
    return columns
