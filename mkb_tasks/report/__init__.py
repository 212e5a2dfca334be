"""The HTML report."""

from collections.abc import Callable, Iterable
from pathlib import Path

from mkb_tasks.languages import english_first, language_name, parse_languages
from mkb_tasks.render.export import export_files
from mkb_tasks.render.page import destination, render_page
from mkb_tasks.report import build
from mkb_tasks.report.comparison import compare
from mkb_tasks.report.suite import suites_of
from mkb_tasks.runs.load import load
from probes.errors import UserError, listing
from probes.files import write_atomically

SEVERAL_MODELS = "Do these models know where their knowledge ends?"


def write_report(
    folders: Iterable[str | Path],
    *,
    against: str | Path | None = None,
    out: str | Path | None = None,
    export: str | Path | None = None,
    layer: int | None = None,
    source: str | None = None,
    announce: Callable[[str], object] = lambda step: None,
) -> Path:
    """Write one self-contained page on the scores and dumps in `folders`, and return its path.

    against: The folder of an earlier model. The page then starts with what changed.
    out: A file or a folder. By default, report.html in the first folder.
    export: A folder to also write each figure to as PNG and PDF, and each table as CSV.
    layer: The layer of the transfer matrices and the geometry. By default the probes choose it.
    source: The language that Figures 5 and 6 align the others to. By default Khmer, where there is any.
    announce: Is told of each step that may take long, and of what could not be joined or probed.
    """
    paths = [Path(folder) for folder in ([folders] if isinstance(folders, str | Path) else folders)]
    runs = load(*paths)
    for folder in (path for path in paths if all(run.folder != path for run in runs)):
        load(folder)  # Refuses one that holds nothing, and passes one that lies inside another.
    if not (suites := suites_of(runs, announce)):
        raise UserError(
            f"{paths[0]} holds only unjudged responses. Judge them with `mkb rescore {paths[0]}`."
        )
    path = destination(Path(out) if out else paths[0].parent if paths[0].is_file() else paths[0])
    dumps, source = [one.dump for one in suites if one.dump], source and parse_languages([source])[0]
    layers = sorted({number for dump in dumps for number in dump.layers})
    codes = english_first(code for dump in dumps for code in dump.languages)
    for kind, asked, offered in (("layer", layer, layers), ("language", source, codes)):
        if asked is not None and asked not in offered:
            raise UserError(
                f"No dump has {kind} {asked}. There are: {', '.join(map(str, offered)) or 'none'}."
            )
    suites[0].notices += runs.notices
    compared = compare(suites, suites_of(load(against)), source) if against else []
    sections = list(build.report_sections(suites, layer, source))
    sections = build.with_comparison(sections, compared) if compared else sections
    for notice in dict.fromkeys(notice for one in suites for notice in one.notices):
        announce(notice)
    name, *others = {one.run.model.name for one in suites}
    title = f"Does {Path(name).name or 'the model'} know where its knowledge ends?"
    names = ", ".join(map(language_name, english_first(code for one in suites for code in one.languages)))
    subtitle = f"{listing(str(one.run.model) for one in suites)} on {listing(one.suite for one in suites)}, in {names}"
    write_atomically(path, render_page(SEVERAL_MODELS if others else title, sections, subtitle=subtitle))
    if export:
        export_files(sections, Path(export))
    return path
