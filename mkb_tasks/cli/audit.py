"""`mkb audit`"""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter, validators

from mkb_tasks.cli.judge import show_agreement
from mkb_tasks.cli.options import Subset, check_outputs
from mkb_tasks.core.outcomes import STANCES, Outcome
from mkb_tasks.data.table import read_table
from mkb_tasks.judges import load_judge
from mkb_tasks.render.export import write_csv
from mkb_tasks.render.terminal import say
from mkb_tasks.runs.audit import Drawn, draw, store_labels, strata
from mkb_tasks.runs.load import load
from probes.errors import UserError, listing

COLUMNS = ("key", "language", "kind", "question", "response", "choices", "stance")


def audit(
    folder: Path,
    /,
    *,
    sample: Annotated[int | None, Parameter(validator=validators.Number(gte=1))] = None,
    sheet: Path | None = None,
    judge: str | None = None,
    labels: Path | None = None,
    subset: Subset | None = None,
) -> None:
    """Measure the judge on a random sample of a run's responses, and remove its bias from every figure.

    Parameters
    ----------
    folder
        What `mkb run` or `lm_eval --log_samples --output_path` wrote.
    sample
        How many responses to draw in all. A larger sample keeps the labels of a smaller one.
    sheet
        Write the sample to this CSV file, for you to fill in its stance column.
    judge
        Or have an LLM label it: MODEL@URL, openai:MODEL or hf:MODEL.
    labels
        Store the filled sheet, saved as CSV or xlsx.
    """
    if [sheet, judge, labels].count(None) != 2 or (sample is None) != (labels is not None):
        raise UserError(
            "Give --sample N with --sheet FILE.csv or --judge JUDGE, or give --labels FILE alone."
        )
    ordered = strata(load(folder, dumps=False, **vars(subset or Subset())))
    wanted = [drawn for drawn in draw(ordered, sample) if drawn.label is None] if sample else []
    if sheet:
        return _write_sheet(sheet, wanted, folder)
    if labels:
        store_labels(_read_sheet(labels, ordered))
    else:
        labeller = load_judge(judge)
        if any(stratum[0].task.record.judge == labeller.name for stratum in ordered):
            raise UserError(f"{labeller.name} judged this run, so it cannot audit it. Name a better judge.")
        found = zip(wanted, labeller.judge([drawn.case for drawn in wanted]), strict=True)
        store_labels({drawn: stance for drawn, stance in found if stance != "unscored"})
    rows = [(d.case, d.label, d.judged) for stratum in ordered for d in stratum if d.label]
    if not rows:
        raise UserError("No response got a label, so nothing is corrected.")
    show_agreement(rows)
    say(
        f"\n{len(rows)} labels are stored. Reports, leaderboards, gates and `load` now give corrected figures."
    )
    if bare := [stratum[0].task.name for stratum in ordered if not any(drawn.label for drawn in stratum)]:
        say(f"Not for {listing(bare)}, which need a label for each prompt and class.")
    return None


def _write_sheet(path: Path, wanted: Sequence[Drawn], folder: Path) -> None:
    check_outputs([path])
    if path.exists() or path.suffix.lower() != ".csv":
        raise UserError(f"Name a new .csv file for the sheet, not {path}. One that exists may hold labels.")
    if not wanted:
        raise UserError("A sample of this size is labelled already. Ask for a larger one.")
    rows = ([d.key, *vars(d.case).values(), " / ".join(STANCES[d.case.kind]), ""] for d in wanted)
    write_csv(path, COLUMNS, rows)
    say(
        f"Wrote {len(wanted)} responses to {path}. Fill in `stance` from the top, as docs/audit.md describes."
    )
    say(f"Then: mkb audit {folder} --labels {path}")


def _read_sheet(path: Path, ordered: Sequence[Sequence[Drawn]]) -> dict[Drawn, Outcome]:
    table = read_table(path, lambda name: name.casefold() in COLUMNS).rename(columns=str.casefold)
    if [*table].count("key") != 1 or [*table].count("stance") != 1:
        raise UserError(
            f"{path} needs the columns `key` and `stance`, once each, as `mkb audit --sheet` writes them."
        )
    keys, stances = {drawn.key: drawn for stratum in ordered for drawn in stratum}, dict[str, Any]()
    for row, key, stance in zip(
        table.index, *(table[name].str.casefold() for name in ("key", "stance")), strict=True
    ):
        if key not in keys:
            raise UserError(
                f"{path}, row {row}: this run has no response with the key {key!r}. Is it another run's?"
            )
        if stance and stance not in (choices := STANCES[keys[key].case.kind]):
            raise UserError(f"{path}, row {row}: the stance is {stance!r}. Use one of: {', '.join(choices)}.")
        if stance and stances.setdefault(key, stance) != stance:
            raise UserError(f"{path}, row {row}: an earlier row gives {key} another stance.")
    for stratum in ordered:
        last = max((n for n, drawn in enumerate(stratum) if drawn.key in stances), default=0)
        if skipped := [drawn.key for drawn in stratum[:last] if drawn.key not in stances and not drawn.label]:
            raise UserError(
                f"{path} has no stance for {listing(skipped)}, but has one for a later row. Skipping rows would bias "
                "the audit: give each your best label. Nothing was stored."
            )
    return {drawn: stances[drawn.key] for stratum in ordered for drawn in stratum if drawn.key in stances}
