"""`mkb run`, `mkb dump` and `mkb rescore`"""

import gc
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from mkb_tasks.cli.options import FileOptions, ItemOptions, ModelOptions
from mkb_tasks.model.loading import (
    DUMPING_BACKENDS,
    OUR_BACKEND,
    leave_process_group,
    own_backend,
    parse_arguments,
)
from mkb_tasks.render.terminal import say
from probes.errors import UserError


def run(
    model: str,
    /,
    *,
    out: Path,
    selection: ItemOptions | None = None,
    reading: FileOptions | None = None,
    options: ModelOptions | None = None,
    backend: str = OUR_BACKEND,
    judge: str | None = None,
    choice: Annotated[bool, Parameter(negative=())] = False,
    dump: bool = True,
    gen_kwargs: str | None = None,
    system_instruction: str | None = None,
    prompts: Path | None = None,
) -> None:
    """Score a model, dump its hidden states, probe them and write a report.

    Run the same command again to resume, to add a language or to raise the limit.

    Parameters
    ----------
    model
        A Hub name or a folder.
    out
        The folder for everything.
    backend
        Any lm-eval backend, such as vllm or local-chat-completions. Only mkb_hf and vllm dump states.
    judge
        default (our own, which runs locally), MODEL@URL, openai:MODEL or hf:MODEL.
    choice
        Score by the likelihood of two verdicts, with no generation or judge.
    dump
        Dump and probe hidden states.
    gen_kwargs
        As in lm-eval, such as max_gen_toks=512.
    system_instruction
        A system message for every request.
    prompts
        A YAML file that adds languages or replaces our wording.
    """
    selection, options = selection or ItemOptions(), options or ModelOptions()
    settings = (reading or FileOptions()).settings(**selection.files(), judge=judge, prompts=prompts)
    suites = selection.load(settings)
    backend = own_backend(backend)
    if backend in DUMPING_BACKENDS:
        options.check(model)
    out.mkdir(parents=True, exist_ok=True)

    from mkb_tasks.tasks.evaluation import build_tasks, evaluate_tasks
    from probes.solvers.linear import computing_on

    dumping = dump and backend in DUMPING_BACKENDS
    parse_arguments(options.model_args)  # A slip should not wait for the judge to load.
    tasks = build_tasks(suites, settings, parse_arguments(gen_kwargs), choice=choice)
    lm, arguments, chat = options.load(
        model, backend, out, dump=dumping and out / "dump", journal=out / "generations"
    )
    if dumping:
        lm.dump_suites(list(suites.values()), chat=chat)
    config = {"model": backend, "model_args": arguments}
    written = evaluate_tasks(
        lm, tasks, out, config=config, limit=selection.limit, chat=chat, system_instruction=system_instruction
    )
    leave_process_group()
    if written:
        del lm, tasks  # The probes may need the device's memory.
        gc.collect()
        with computing_on(arguments.get("device")):
            _finish(out, written)


def _finish(out: Path, results: Path) -> None:
    from mkb_tasks.cli.tables import show_summary
    from mkb_tasks.report import write_report
    from mkb_tasks.runs.load import load

    report = write_report([out], announce=partial(say, error=True))  # which fits the probes
    show_summary(runs := [run for run in load(out) if any(t.path == results for t in run.tasks.values())])
    say(f"Report: {report}")
    if {task.metrics.get("baseline_unscored") for run in runs for task in run.tasks.values()} == {1}:
        raise UserError(f"The judge scored no response. They are stored, so `mkb rescore {out}` tries again.")


def dump(
    model: str,
    /,
    *,
    out: Path,
    selection: ItemOptions | None = None,
    reading: FileOptions | None = None,
    options: ModelOptions | None = None,
    backend: Literal["mkb_hf", "vllm", "mkb_vllm"] = "mkb_hf",
) -> None:
    """Store a model's hidden states, with no generation.

    Run the same command again to resume, to add a language or to raise the limit.

    Parameters
    ----------
    model
        A Hub name or a folder.
    out
        The states go to its subfolder `dump`, as with `mkb run`.
    backend
        What runs the model.
    """

    selection = selection or ItemOptions()
    selected = selection.load((reading or FileOptions()).settings(**selection.files()))
    suites = list({suite.name: suite for suite in selected.values()}.values())
    ModelOptions.check(model)
    lm, _, chat = (options or ModelOptions()).load(model, own_backend(backend), out, dump=out / "dump")
    lm.dump_suites(suites, chat=chat)
    leave_process_group()
    if lm.rank == 0:
        count = sum(len(items) for suite in suites for items in suite.items.values())
        say(f"The states of {count:,} items are in {out / 'dump'}. Next: mkb probe {out}")


def rescore(folder: Path, /, *, judge: str | None = None) -> None:
    """Judge a finished run again from its stored responses, without the model.

    The new results go beside the old ones and take their place in reports, rankings and gates.

    Parameters
    ----------
    folder
        What `mkb run` or `lm_eval --log_samples --output_path` wrote.
    judge
        default (our own, which runs locally), MODEL@URL, openai:MODEL or hf:MODEL.
    """
    from mkb_tasks.cli.tables import show_summary
    from mkb_tasks.data.settings import Settings
    from mkb_tasks.judges import load_judge
    from mkb_tasks.runs import rescore as library
    from mkb_tasks.runs.load import load

    written = library.rescore(folder, load_judge(Settings.of(judge=judge).get("judge")))
    show_summary([run for run in load(folder) if run.tasks])
    say(f"\nWrote {', '.join(map(str, written))}. To refresh the report: mkb report {folder}")
