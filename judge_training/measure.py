"""Measure a judge on rows that it was not trained on, and print Markdown.

python judge_training/measure.py RESPONSES [--folder development] [--stance stance.jsonl] [--judge JUDGE]
"""

import argparse
import json
from collections import defaultdict
from pathlib import Path

import numpy as np
from rows import Row, own_rows, public_rows

from mkb_tasks.judges import load_judge
from mkb_tasks.judges.response_file import measure_agreement, read_responses
from mkb_tasks.render.blocks import in_words, points
from probes.estimate import Groups, mean


def labelled(responses: Path, folder: str, stance: Path | None) -> list[Row]:
    rows = [*own_rows(folder), *public_rows(folder, responses)]
    for row in read_responses(stance) if stance else ():
        rows.append(Row(row.case, row.label, f"stance: {row.fields['source']}", row.case.question))
    return rows


def main(responses: Path, folder: str, stance: Path | None, judge: str | None, out: Path | None) -> None:
    rows = labelled(responses, folder, stance)
    outcomes = load_judge(judge).judge([row.case for row in rows])
    if out:
        out.write_text(json.dumps(outcomes))
    parts = defaultdict(list)
    for row, outcome in zip(rows, outcomes, strict=True):
        names = ["all", row.source, "all, verdicts" * (row.case.kind == "statement")]
        for name in filter(None, [*names, f"parallel, {row.case.language}" * (row.source == "parallel")]):
            parts[name].append((row.case, row.stance, outcome, row.item))
    print("| Source | Responses | Agreement | Sensitivity | Specificity |\n|---|--:|--:|--:|--:|")
    for name, part in sorted(parts.items()):
        cases, labels, judged, items = zip(*part, strict=True)
        found = measure_agreement(cases, labels, judged)
        agreement = in_words(mean(1.0 * (np.array(labels) == judged), Groups.of(items)))
        print(
            f"| {name} | {len(part)} | {agreement} | {points(found.sensitivity)} | {points(found.specificity)} |"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "responses", type=Path, help="the folder with SOURCE.jsonl for each labelled SOURCE.tsv"
    )
    parser.add_argument("--folder", choices=["held_out", "development"], default="held_out")
    parser.add_argument("--stance", type=Path, help="more labelled rows, each with a `source`")
    parser.add_argument("--judge")
    parser.add_argument("--out", type=Path, help="where to keep each row's outcome")
    main(**vars(parser.parse_args()))
