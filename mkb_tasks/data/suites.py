"""Load any suite by name, with the settings from `--metadata` and the environment."""

import logging
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from mkb_tasks.core.items import Suite, fingerprint
from mkb_tasks.data.catalog import ATLAS_KINDS, RELEASES, SUITES
from mkb_tasks.data.files import Source, read_files
from mkb_tasks.data.settings import ReadOptions, Settings
from probes.errors import UserError

logger = logging.getLogger(__name__)


def load_suite(name: str, settings: Settings | None = None) -> Suite:
    """A suite, read once however many tasks ask for it."""
    settings = settings or Settings()
    if name in ATLAS_KINDS:
        return _load(name, (), ReadOptions(), ())
    if name not in (*RELEASES, "custom"):
        raise UserError(f"There is no suite {name!r}. The suites are {', '.join(SUITES)}.")
    sources: list[Source] = []
    for key, side in (
        {"file": None, "unknown": True, "known": False} if name == "custom" else {"data": None}
    ).items():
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
    suite = _read(name, sources, options)
    for notice in suite.notices:
        logger.warning("%s: %s", name, notice)
    # The whole suite's fingerprint lets a dump tell a lower limit from rows that were deleted.
    whole = fingerprint(item for items in suite.items.values() for item in items)
    return replace(suite, source={**suite.source, "fingerprint": whole})


def _read(name: str, sources: tuple[Source, ...], options: ReadOptions) -> Suite:
    if name in ATLAS_KINDS:
        from mkb_tasks.data.atlas import load_atlas

        return load_atlas(ATLAS_KINDS[name])
    from mkb_tasks.data.released import load_release

    copies = sources[0][0] if sources else None
    return read_files(sources, options) if name == "custom" else load_release(name, copies, options)


def read_suite(path: str | Path, options: ReadOptions | None = None) -> Suite:
    return read_files([(Path(path), None)], options or ReadOptions())
