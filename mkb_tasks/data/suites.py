"""Load the suites that a user asks for, with the settings from `--metadata` and the environment."""

import logging
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from mkb_tasks.core.items import Suite, fingerprint
from mkb_tasks.data.atlas import load_atlas
from mkb_tasks.data.catalog import ATLAS_KINDS, RELEASES, SUITES, Names, suite_names
from mkb_tasks.data.files import Source, read_files
from mkb_tasks.data.released import load_release
from mkb_tasks.data.settings import ReadOptions, Settings
from mkb_tasks.languages import parse_languages
from probes.errors import UserError

logger = logging.getLogger(__name__)


def select_suites(suites: Names, languages: Names, limit: int | None, settings: Settings) -> dict[str, Suite]:
    """By names, which may start with `choice_`, each in those of the languages that it has."""
    names = []
    for name in suite_names(suites):
        names += (
            [name.removesuffix("atlas") + kind for kind in ATLAS_KINDS] if name.endswith("atlas") else [name]
        )
    has_files = any(settings.metadata.get(f"mkb_{name}") for name in ("file", "unknown", "known"))
    if has_files and not any(name.endswith("custom") for name in names):
        names.append("custom")
    if not names:
        raise UserError("Give --suite NAME (atlas needs no download), --data FILE or --unknown FILE.")
    if limit is not None and limit < 2:
        raise UserError("The limit must be 2 or more.")
    loaded = {name: load_suite(name.removeprefix("choice_"), settings) for name in names}
    wanted, present = parse_languages(languages), {code for suite in loaded.values() for code in suite.items}
    # `select` refuses a language that no suite has, and a suite that has none of them.
    return {
        name: suite.select([c for c in wanted if c in suite.items or c not in present] or wanted, limit)
        for name, suite in loaded.items()
    }


def load_suite(name: str, settings: Settings | None = None) -> Suite:
    """A suite, read once however many tasks ask for it."""
    settings = settings or Settings()
    if name in ATLAS_KINDS:
        return _load(name, (), ReadOptions(), ())
    if name not in (*RELEASES, "custom"):
        raise UserError(f"There is no suite {name!r}. The suites are {', '.join(SUITES)}.")
    sources: list[Source] = []
    sides = {"file": None, "unknown": True, "known": False} if name == "custom" else {"data": None}
    for key, side in sides.items():
        paths = given if isinstance(given := settings.get(key), list) else [given]
        sources += [(Path(path).expanduser(), side) for path in paths if path]
    if name == "custom" and not sources:
        raise UserError("mkb_custom needs a file: set MKB_FILE or MKB_UNKNOWN, or mkb_file in --metadata.")
    states = tuple(_file_states(path) for path, _ in sources)
    return _load(name, tuple(sources), settings.read_options(name), states)


def _file_states(path: Path) -> tuple[object, ...]:
    """Part of the cache key, so that a notebook sees a file that was edited."""
    files = [path] if path.is_file() else sorted(path.rglob("*.parquet"))
    return tuple((file.resolve(), file.stat().st_mtime_ns, file.stat().st_size) for file in files)


@lru_cache(maxsize=8)
def _load(name: str, sources: tuple[Source, ...], options: ReadOptions, _states: tuple[object, ...]) -> Suite:
    if name in ATLAS_KINDS:
        suite = load_atlas(ATLAS_KINDS[name])
    elif name in RELEASES:
        suite = load_release(name, sources[0][0] if sources else None, options)
    else:
        suite = read_files(sources, options)
    for notice in suite.notices:
        logger.warning("%s: %s", name, notice)
    # The whole suite's fingerprint lets a dump tell a lower limit from rows that were deleted.
    whole = fingerprint(item for items in suite.items.values() for item in items)
    return replace(suite, source={**suite.source, "fingerprint": whole})


def read_suite(path: str | Path, options: ReadOptions | None = None) -> Suite:
    return read_files([(Path(path), None)], options or ReadOptions())
