"""`mkb judge`: judge a file of responses, and measure the judge where they are labelled."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from mkb_tasks.core.items import Kind
from mkb_tasks.core.outcomes import Outcome
from mkb_tasks.data.settings import Settings
from mkb_tasks.judges import load_judge
from mkb_tasks.judges.base import Case
from mkb_tasks.judges.response_file import measure_agreement, read_responses, write_judged
from mkb_tasks.render.blocks import points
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
    rows = read_responses(file, kind=kind)
    if out is not None and out.exists() and (out.samefile(file) or not out.is_file()):
        raise UserError(f"--out {out} is the input, or is not a plain file. Name another file.")
    chosen = load_judge(Settings.of(judge=judge).get("judge"))
    outcomes = chosen.judge([row.case for row in rows])
    if out is not None:
        write_judged(out, rows, outcomes)

    counts = ", ".join(f"{count} {outcome}" for outcome, count in Counter(outcomes).most_common())
    say(f"Judged {len(rows)} responses with {chosen.name}: {counts}.")
    if labelled := [(r.case, r.label, outcome) for r, outcome in zip(rows, outcomes, strict=True) if r.label]:
        show_agreement(labelled)
    return int(set(outcomes) == {"unscored"})


def show_agreement(labelled: Sequence[tuple[Case, Outcome, Outcome]]) -> None:
    """Of cases, each with its label and the judge's outcome."""
    rows = []
    for code in [*sorted({case.language for case, _, _ in labelled}), "all"]:
        one = measure_agreement(*zip(*(r for r in labelled if code in (r[0].language, "all")), strict=True))
        rows.append(
            [code, one.n, one.unscored, *map(points, (one.agreement, one.sensitivity, one.specificity))]
        )
    header = ["language", "scored", "unscored", "agreement", "sensitivity", "specificity"]
    show_table("Agreement with `stance`, in %. Sensitivity and specificity are for flagging.", header, rows)
    counts = Counter((label, outcome) for _, label, outcome in labelled)
    columns = sorted({stance for both in counts for stance in both})
    rows = [
        [label, *(counts[label, outcome] for outcome in columns)] for label in sorted(dict(counts.keys()))
    ]
    show_table("Labels (rows) against the judge's outcomes (columns)", ["stance", *columns], rows)
