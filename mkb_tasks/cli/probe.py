"""`mkb probe`: train probes on a dump, and show how they transfer between languages."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from mkb_tasks.cli.tables import show_sweep
from mkb_tasks.languages import parse_languages
from mkb_tasks.model.layers import choose_layers
from mkb_tasks.render.terminal import say
from mkb_tasks.runs.dumps import layer_progress, probe_suite, sweep_folder
from probes.dump import Dump, find_dumps
from probes.errors import UserError
from probes.settings import Probe


@Parameter(name="*", group="Other items", negative=())
@dataclass(kw_only=True)
class OtherItems:
    test_on: Path | None = None
    """Score the items of this dump, which must come from the same model."""
    test_suite: str | None = None
    """The suite to score: of --test-on, or else of the same dump."""
    align_on: Path | None = None
    """Fit aligners on this dump: a parallel one for projection and ridge, any for mean shift."""
    align_suite: str | None = None
    """The suite to fit aligners on: of --align-on, or else of the same dump."""
    hold_out: str | None = None
    """Score each value of a facet with probes trained on the others: topic, or topic=VALUE for one."""
    disjoint_aligners: bool = False
    """Fit aligners apart from the probe's items in the curves and matrices too, each on half of them."""

    def options(self, dump: Dump) -> dict[str, Any]:
        return {
            "test_on": _other_dump(dump, self.test_on, self.test_suite, "--test-suite"),
            "align_on": _other_dump(dump, self.align_on, self.align_suite, "--align-suite"),
            "hold_out": self.hold_out,
            "disjoint_aligners": self.disjoint_aligners,
        }


@Parameter(name="*", group="Sweep")
@dataclass(kw_only=True)
class Choices:
    methods: str | None = None
    """Some of none,mean_shift,projection,ridge. Default: all that the dump allows."""
    layers: str | None = None
    """Such as 0,8,16 or 10-20. Default: all that are stored."""
    languages: str | None = None
    """Codes or names, such as en,th. Default: all."""
    pooling: str | None = None
    """last or mean. Default: each that is stored."""
    probe: Probe = "logistic"
    """The classifier."""
    C: Annotated[str, Parameter(name=["--C", "--c"])] = "1"
    """The inverse of the logistic probe's penalty, or cv to choose it on training rows."""
    folds: int = 5
    """How many folds. Each keeps groups whole."""
    seed: int = 42
    """For folds and controls."""
    controls: bool = True
    """Compute the controls and the best-layer figures."""

    def options(self, dump: Dump) -> dict[str, Any]:
        options: dict[str, Any] = dict(vars(self))
        if self.methods is not None:
            options["methods"] = self.methods.replace(",", " ").split()
        if self.layers is not None:
            options["layers"] = choose_layers(self.layers, dump.layers[-1] + 1)
        if self.languages is not None:
            options["languages"] = parse_languages(self.languages)
        with suppress(ValueError):
            options["C"] = float(self.C)
        return options


def probe(
    folder: Path,
    /,
    *,
    suite: str | None = None,
    choices: Choices | None = None,
    other: OtherItems | None = None,
) -> int:
    """Train probes on every layer and language of a dump, and show how they transfer.

    Results are saved in the dump. A sweep with other options is saved beside the default one.

    Parameters
    ----------
    folder
        What `mkb run`, `mkb dump` or `dump=` wrote.
    suite
        Probe only this suite. Default: each in the dump.
    """
    choices, other = choices or Choices(), other or OtherItems()
    suites, failed = [suite] if suite else Dump.suites(folder), False
    # A suite of this dump that is named as the other one is not also probed against itself.
    named = {
        name
        for path, name in ((other.test_on, other.test_suite), (other.align_on, other.align_suite))
        if not path
    }
    for name in [name for name in suites if name not in named] or suites:
        try:
            dump = Dump.open(folder, name)
            options = choices.options(dump) | other.options(dump)
            for result in probe_suite(dump, progress=layer_progress, **options):
                show_sweep(name, result)
                say(f"\nSaved in {sweep_folder(dump, result.settings.variant)}")
        except UserError as error:
            if len(suites) == 1:
                raise
            say(f"\nmkb: {name} has no probes. {error}", error=True)
            failed = True
    return 2 if failed else 0


def open_suite(folder: Path, suite: str | None, option: str, other_than: str | None = None) -> Dump:
    """The named suite, or else the only one."""
    names = [suite] if suite else Dump.suites(folder)
    if len(names := [name for name in names if name != other_than] or names) > 1:
        raise UserError(f"{folder} holds several suites. Choose one with {option}: {', '.join(names)}.")
    return Dump.open(folder, names[0])


def _other_dump(dump: Dump, folder: Path | None, suite: str | None, option: str) -> Dump | None:
    if (folder is None and suite is None) or dump.path is None:
        return None
    is_own = folder is None or any(map(dump.path.samefile, find_dumps(folder)))
    return open_suite(folder or dump.path, suite, option, dump.suite if is_own else None)
