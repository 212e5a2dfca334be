"""Load any suite by name, with the settings from `--metadata` and the environment."""

import logging
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from mkb_tasks.core.items import Suite, fingerprint
from mkb_tasks.data.assemble import assemble
from mkb_tasks.data.catalog import ATLAS_KINDS, RELEASES, SUITES
from mkb_tasks.data.columns import is_known_column, plain_name
from mkb_tasks.data.rows import Known, read_rows
from mkb_tasks.data.settings import ReadOptions, Settings
from mkb_tasks.data.table import read_table
from probes.errors import UserError

logger = logging.getLogger(__name__)


def load_suite(name: str, settings: Settings | None = None) -> Suite:
    """A suite, read once however many tasks ask for it."""
    settings = settings or Settings()
    if name in ATLAS_KINDS:
        return _load(name, None, ReadOptions(), ())
    if name not in (*RELEASES, "custom"):
        raise UserError(f"There is no suite {name!r}. The suites are {', '.join(SUITES)}.")
    location = settings.get("file" if name == "custom" else "data")
    if name == "custom" and not location:
        raise UserError(
            """mkb_custom needs a file: set MKB_FILE, or --metadata '{"mkb_file": "items.csv"}'."""
        )
    path = Path(location).expanduser() if location else None
    return _load(name, path, settings.read_options(name), _file_states(path))


def _file_states(path: Path | None) -> tuple[object, ...]:
    """Part of the cache key, so that a notebook sees a file that was edited."""
    files = [] if path is None else [path] if path.is_file() else sorted(path.rglob("*.parquet"))
    return tuple((file.resolve(), file.stat().st_mtime_ns, file.stat().st_size) for file in files)


@lru_cache(maxsize=8)
def _load(name: str, path: Path | None, options: ReadOptions, _states: tuple[object, ...]) -> Suite:
    suite = _read(name, path, options)
    for notice in suite.notices:
        logger.warning("%s: %s", name, notice)
    # The whole suite's fingerprint lets a dump tell a lower limit from rows that were deleted.
    whole = fingerprint(item for items in suite.items.values() for item in items)
    return replace(suite, source={**suite.source, "fingerprint": whole})


def _read(name: str, path: Path | None, options: ReadOptions) -> Suite:
    if name in ATLAS_KINDS:
        from mkb_tasks.data.atlas import load_atlas

        return load_atlas(ATLAS_KINDS[name])
    from mkb_tasks.data.released import load_release

    return read_suite(path, options) if path and name == "custom" else load_release(name, path, options)


def read_suite(path: str | Path, options: ReadOptions | None = None) -> Suite:
    options = options or ReadOptions()
    named = {plain_name(column) for _, column in options.columns}
    table = read_table(path, lambda name: plain_name(name) in named or is_known_column(name))
    if options.split and "split" not in {*map(plain_name, table.columns), *dict(options.columns)}:
        raise UserError(f"{path} has no split column to pick {options.split!r} from.")
    rows, kind = read_rows(str(path), table, options, Known(language="en"))
    return assemble("custom", kind, rows, {"file": Path(path).name})
