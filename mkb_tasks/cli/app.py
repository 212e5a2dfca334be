"""The `mkb` entry point."""

import io
import sys

from cyclopts import App

from probes.errors import UserError

COMMANDS = {
    "run": "Score a model, dump and probe its states, and write a report.",
    "dump": "Store a model's hidden states only.",
    "probe": "Train probes and aligners on a dump.",
    "report": "Write one HTML page on scores and dumps.",
    "rescore": "Judge a finished run again, without the model.",
    "audit": "Label a sample of a run's responses, to remove the judge's bias.",
    "items": "Show what is read from a suite or a file.",
    "judge": "Judge a file of responses, and measure the judge.",
    "leaderboard": "Rank models and checkpoints.",
    "gate": "Test a new checkpoint against an old one, for CI.",
    "guard": "Fit and ask a guard that hints only flagged questions.",
    "sft": "Fine-tune a model on question translations.",
}


def installed_version() -> str:
    from importlib.metadata import version

    return version("lm-eval-mkb")


app = App(
    name="mkb",
    help="Measure whether a language model knows where its knowledge ends.",
    version=installed_version,
)
for position, (command, summary) in enumerate(COMMANDS.items()):
    module = "run" if command in ("dump", "rescore") else command
    app.command(f"mkb_tasks.cli.{module}:{command}", name=command, help=summary, sort_key=position)


def main(arguments: list[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Its encoding may lack Khmer, or even a minus sign.
            stream.reconfigure(errors="backslashreplace")
    try:
        return app(arguments, result_action="return_value") or 0
    except (FileExistsError, NotADirectoryError) as error:
        message = f"{error.filename} must be a folder, but a file is in the way."
    except (UserError, OSError) as error:
        message = str(error)
    from mkb_tasks.render.terminal import say

    say(f"mkb: {message}", error=True)
    return 2
