"""The suites, languages and number of items that a user asks for."""

from mkb_tasks.core.items import Suite
from mkb_tasks.data.catalog import ATLAS_KINDS, Names, suite_names
from mkb_tasks.data.settings import Settings
from mkb_tasks.data.suites import load_suite
from mkb_tasks.languages import parse_languages
from probes.errors import UserError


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
