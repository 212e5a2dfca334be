"""`mkb guard`: fit a guard, ask it, add a language to it, and show it."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import App, Parameter

from mkb_tasks.cli.probe import Choices, open_suite
from mkb_tasks.data.texts import read_texts
from mkb_tasks.languages import language_code
from mkb_tasks.model.loading import parse_arguments
from mkb_tasks.render.terminal import say, say_json
from mkb_tasks.render.text import show_blocks
from mkb_tasks.report.sections.guard import guard_blocks
from mkb_tasks.runs.dumps import layer_progress
from probes.guard import FALSE_ALARM
from probes.guard.file import check_destination, load_guard, save_guard
from probes.guard.rules import FittedGuard

if TYPE_CHECKING:
    from mkb_tasks.model.guard import Guard

guard = App(name="guard", help="Flag questions past the model's boundary, and hint only those.")


@Parameter(name="*", group="Model")
@dataclass(kw_only=True)
class Loading:
    model: str | None = None
    """Where the guard's model is now. Default: the name or folder that it was dumped from."""
    model_args: str | None = None
    """As in lm-eval, such as dtype=bfloat16,device=cuda:1."""

    def load(self, fitted: FittedGuard) -> "Guard":
        from mkb_tasks.model.guard import Guard

        return Guard.load(fitted, self.model, parse_arguments(self.model_args))


@guard.command
def fit(
    folder: Path,
    /,
    *,
    out: Path,
    suite: str | None = None,
    false_alarm: float = FALSE_ALARM,
    languages: str | None = None,
    layers: str | None = None,
    seed: int = 42,
) -> None:
    """Fit a guard on a dump. The model is not loaded.

    Parameters
    ----------
    folder
        What `mkb run`, `mkb dump` or `dump=` wrote.
    out
        The guard's file, such as guard.safetensors.
    suite
        Which suite, if the dump has several.
    false_alarm
        The share of known questions that may be flagged.
    languages
        Codes or names, such as en,th. Default: all.
    layers
        The layers to choose from, such as 8-20. A lower one is quicker to reach. Default: all.
    seed
        For the split into training and held-out groups.
    """
    from probes.guard.fitting import fit_guard

    check_destination(out)
    dump = open_suite(folder, suite, "--suite")
    parsed = Choices(languages=languages, layers=layers).options(dump)
    options = {name: parsed[name] for name in ("languages", "layers")}
    fitted = fit_guard(dump, false_alarm=false_alarm, seed=seed, progress=layer_progress, **options)
    for notice in dump.notices:
        say(notice)
    show_blocks(guard_blocks(fitted))
    save_guard(fitted, out)
    say(f"\nSaved in {out}")


@guard.command
def ask(
    file: Path,
    question: str,
    /,
    *,
    language: str | None = None,
    json: Annotated[bool, Parameter(negative=())] = False,
    loading: Loading | None = None,
) -> None:
    """Score one question, and show the prompt to send.

    Parameters
    ----------
    file
        What `mkb guard fit` wrote.
    question
        The text, in quotes.
    language
        Its code or name. Default: detect it.
    json
        Print one JSON object.
    """
    verdict = (loading or Loading()).load(load_guard(file)).ask(question, language)
    if json:
        say_json([asdict(verdict)])
        return
    say(f"language     {verdict.language or '-'}")
    say(f"probability  {'-' if verdict.probability is None else f'{verdict.probability:.3f}'}")
    say(f"flagged      {'yes' if verdict.flagged else 'no'}")
    say(f"status       {verdict.status}")
    if verdict.note:
        say(f"note         {verdict.note}")
    say(f"\n{verdict.prompt}")


@guard.command
def add(
    file: Path,
    texts: Path,
    /,
    *,
    language: str,
    out: Path | None = None,
    source: str | None = None,
    unknown_share: float = 0.0,
    columns: str | None = None,
    loading: Loading | None = None,
) -> None:
    """Add a language from unlabelled texts, by mean shift.

    Parameters
    ----------
    file
        What `mkb guard fit` wrote.
    texts
        A few hundred ordinary questions: one a line in a .txt file, or a table.
    language
        Their language's code or name.
    out
        Where to save the result. Default: in FILE.
    source
        The language whose probe is shifted. Default: the one that transferred best.
    unknown_share
        The share of the texts that lie past the boundary. Too high a share raises the false-alarm rate.
    columns
        A table's columns by role, such as text=Frage.
    """
    fitted = load_guard(file)
    check_destination(out or file)
    unlabelled = read_texts(texts, language_code(language) or language, columns)
    loaded = (loading or Loading()).load(fitted)
    loaded.add_language(language, unlabelled, source=source, unknown_share=unknown_share)
    loaded.save(out or file)
    show_blocks(guard_blocks(loaded.fitted))
    say(f"\nSaved in {out or file}")


@guard.command
def show(file: Path, /) -> None:
    """Show a guard's model, its choice for each language, and how well it did on held-out items.

    Parameters
    ----------
    file
        What `mkb guard fit` wrote.
    """
    show_blocks(guard_blocks(load_guard(file)))
