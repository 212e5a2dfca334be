"""`mkb gate`"""

import traceback
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from mkb_tasks.cli.options import Subset, check_outputs
from mkb_tasks.compare.gate import baseline, summary
from mkb_tasks.compare.gate.examples import Example, find_examples
from mkb_tasks.compare.gate.policy import read_policy
from mkb_tasks.compare.gate.soundness import faults
from mkb_tasks.compare.gate.verdict import Decision, Status, decide, read_run
from mkb_tasks.render import text
from mkb_tasks.render.terminal import say
from mkb_tasks.runs.run import Run
from probes.errors import UserError
from probes.files import write_atomically

Entries = Annotated[list[str] | None, Parameter(negative=())]


def gate(
    new: Path,
    /,
    against: Path | None = None,
    *,
    subset: Subset | None = None,
    config: Path | None = None,
    tolerance: float | None = None,
    detect: float | None = None,
    alpha: float | None = None,
    floor: Entries = None,
    ceiling: Entries = None,
    allow: Entries = None,
    junit: Path | None = None,
    markdown: Path | None = None,
    save_baseline: Path | None = None,
) -> int:
    """Test a new checkpoint against an old one. Exits 0 on a pass, 1 on a regression, 2 if it cannot compare.

    Figures are in points, from 0 to 100.

    Parameters
    ----------
    new
        What `mkb run` or `lm_eval --output_path` wrote.
    against
        Likewise for the old checkpoint, or a saved baseline.
    config
        A YAML file with any of tolerance, detect, alpha, floors, ceilings and allow.
    tolerance
        A drop no larger than this passes even when it is significant. Default: 0.
    detect
        Refuse runs too small to detect a pooled drop of this size. Default: 25.
    alpha
        The chance that equal models fail, over all tests together. Default: 0.05.
    floor
        Such as score=60, km:recall=40 or pooled:auroc=70. Repeat it for more.
    ceiling
        Likewise for false_alarm and unusable.
    allow
        Let the runs differ in chat_template, system_instruction, generation or thinking. Repeat it for more.
    junit
        Write JUnit XML here.
    markdown
        Write a Markdown summary here.
    save_baseline
        Save the new run as one small file. With --against, only when it passes.
    """
    flags = {"tolerance": tolerance, "detect": detect, "alpha": alpha}
    lists = {"floors": floor, "ceilings": ceiling, "allow": allow}
    chosen = vars(subset or Subset())
    check_outputs([junit, markdown], inputs=[new, against, config])
    check_outputs([save_baseline], inputs=[new, config, junit, markdown])
    if against is None and (
        not save_baseline or any((junit, markdown, config, *flags.values(), *lists.values()))
    ):
        raise UserError("Give --against OLD to compare, or --save-baseline FILE alone to save this run.")
    if against and save_baseline and any(chosen.values()):
        raise UserError(
            "A baseline saved after --suite or --languages would lose the other tasks. Save it alone."
        )

    def write(verdict: Decision, examples: Sequence[Example] = (), title: str = "mkb gate") -> None:
        if junit:
            write_atomically(junit, summary.junit_xml(verdict, examples))
        if markdown:
            blocks = [*summary.findings(verdict), *summary.tables(verdict, examples)]
            write_atomically(markdown, text.markdown(title, blocks))

    # Whatever happens next, an earlier pass must not stay behind in these files.
    write(Decision(obstacles=["The gate stopped before it reached a verdict."]))
    try:
        policy, run = read_policy(config, flags | lists), read_run(new, **chosen)
        if against is None:
            _save(run, save_baseline)
            return 0
        old = read_run(against, compared_with=run, **chosen)
        verdict = decide(run, old, policy)
        title, examples = f"mkb gate: {run.model} against {old.model}", find_examples(verdict)
        _show(verdict, examples, title)
        if verdict.status == Status.PASS:
            _save(run, save_baseline)
        write(verdict, examples, title)
        return int(verdict.status)
    except (UserError, OSError) as error:
        write(Decision(obstacles=[str(error)]))
        raise
    except Exception:
        # Python's own status for a crash is 1, which would read as a regression.
        traceback.print_exc()
        return int(Status.CANNOT_COMPARE)


def _show(verdict: Decision, examples: Sequence[Example], title: str) -> None:
    say(text.one_line(title))
    text.show_blocks(reversed(list(summary.tables(verdict))))
    for example in examples:
        say("\n" + "\n  ".join(example.lines()))
    text.show_blocks(summary.findings(verdict))


def _save(run: Run, path: Path | None) -> None:
    if path:
        if found := faults("the run", run):
            raise UserError("\n".join(found))
        baseline.save_baseline(run, path)
        say(f"Saved {len(run.tasks)} tasks as the baseline {path}.")
