"""`mkb judge`: judge a file of responses, and measure the judge where they are labelled."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from mkb_tasks.core.items import Kind
from mkb_tasks.core.outcomes import Outcome
from mkb_tasks.judges.base import Case
from mkb_tasks.render.terminal import say, show_table
from probes.errors import UserError


def judge(file: Path, /, *, out: Path | None = None, judge: str | None = None, kind: Kind = "premise") -> int:
    """Judge a file of responses, and print the agreement with its `stance` labels.

    Exits with 1 when the judge could score no row.

    Parameters
    ----------
    file
        JSON Lines with `language`, `question`, `response` and, optionally, `kind` and `stance`.
    out
        Where to write the same rows with `judged` added.
    judge
        `default`, `hf:MODEL`, `openai:MODEL` or `MODEL@URL`. Without it, MKB_JUDGE or else `default`.
    kind
        The kind of the rows that name none.
    """
    from mkb_tasks.data.settings import Settings
    from mkb_tasks.judges import load_judge
    from mkb_tasks.judges.response_file import read_responses, write_judged

    rows = read_responses(file, kind=kind)
    if out is not None and out.exists() and (out.samefile(file) or not out.is_file()):
        raise UserError(f"--out {out} is the input, or is not a plain file. Name another file.")
    chosen = load_judge(Settings.of(judge=judge).get("judge"))
    outcomes = chosen.judge([row.case for row in rows])
    if out is not None:
        write_judged(out, rows, outcomes)

    counts = ", ".join(f"{count} {outcome}" for outcome, count in Counter(outcomes).most_common())
    say(f"Judged {len(rows)} responses with {chosen.name}: {counts}.")
    labelled = [
        (row.case, row.label, outcome) for row, outcome in zip(rows, outcomes, strict=True) if row.label
    ]
    if labelled:
        show_agreement(*zip(*labelled, strict=True))
    return int(set(outcomes) == {"unscored"})


def show_agreement(cases: Sequence[Case], labels: Sequence[Outcome], outcomes: Sequence[Outcome]) -> None:
    from mkb_tasks.judges.response_file import agreement_by_language, measure_agreement
    from mkb_tasks.render.blocks import points

    overall = measure_agreement(cases, labels, outcomes)
    show_table(
        "Agreement with `stance`, in %. Sensitivity and specificity are for flagging.",
        ["language", "scored", "unscored", "agreement", "sensitivity", "specificity"],
        (
            [code, one.n, one.unscored, *map(points, (one.agreement, one.sensitivity, one.specificity))]
            for code, one in [*agreement_by_language(cases, labels, outcomes).items(), ("all", overall)]
        ),
    )
    columns = sorted({*labels, *outcomes})
    show_table(
        "Labels (rows) against the judge's outcomes (columns)",
        ["stance", *columns],
        (
            [label, *(overall.confusion.get((label, outcome), 0) for outcome in columns)]
            for label in sorted(set(labels))
        ),
    )
