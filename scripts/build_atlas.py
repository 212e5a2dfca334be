"""Freeze atlas: write the names of its facts, and its templates, in each language.

Run `python scripts/build_atlas.py` after adding a language. With `--select` it first draws the facts anew, which
makes a new version. docs/atlas.md lists the packages that it needs.
"""

import argparse
import json
import sys
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from babel.core import get_cldr_version
from build_atlas_blend import cuts
from build_atlas_facts import Selection
from build_atlas_names import cldr_name, invented_names, wording

from mkb_tasks.data.atlas import FOLDER, FORMAT, Fact
from mkb_tasks.languages import codes, language
from probes.errors import UserError
from probes.files import write_atomically

VERSION = 2
"""Goes up with any change to an existing item, because scores are then no longer comparable."""

CLDR = "49"
"""Another release has other names, so moving to it makes a new version."""


def build(sections: Mapping[str, Mapping[str, Any]], *, select: bool = False) -> dict[str, str]:
    """The frozen files by name, from each language's `atlas:` section."""
    if get_cldr_version() != CLDR:
        raise UserError(
            f"Atlas {VERSION} is built from CLDR {CLDR}, and this Babel has CLDR {get_cldr_version()}. "
            "Install babel==2.19.0."
        )
    facts = (
        _select(sections)
        if select
        else {key: list(map(Fact._make, _frozen("facts")[key])) for key in ("claims", "entities")}
    )
    notice = "Derived from Unicode CLDR. Copyright © Unicode, Inc. See LICENSE.unicode in this folder."
    header = {"format": FORMAT, "notice": notice}
    index = {"version": VERSION, "cldr": CLDR, "languages": list(sections), "columns": Fact._fields}
    files = {"facts.json": _json_text(header | index, facts)}
    for code, section in sections.items():
        frozen = {} if select else _frozen(code).get("names", {})
        templates, names = wording(code, section, facts, frozen, like=sections["en"])
        head = {"reference_answers": section.get("reference_answers", True), "templates": templates}
        files[f"{code}.json"] = _json_text(header | head, {"names": names})
    return files


def _select(sections: Mapping[str, Mapping[str, Any]]) -> dict[str, list[Fact]]:
    selection = Selection(lambda kind, key: [cldr_name(code, kind, key) for code in sections])

    @cache
    def can_cut(kind: str, key: str) -> bool:
        return all(cuts(cldr_name(code, kind, key)) for code in sections)

    def can_blend(kind: str, one: str, other: str) -> bool:
        two = sorted((one, other))
        return all(can_cut(kind, key) for key in two) and all(invented_names(c, kind, *two) for c in sections)

    templates = sections["en"]["templates"]["entity"]
    return {"claims": selection.claims(), "entities": selection.entities(can_blend, templates)}


def _frozen(name: str) -> dict[str, Any]:
    path = FOLDER / f"{name}.json"
    return json.loads(path.read_bytes()) if path.exists() else {}


def _json_text(head: Mapping[str, Any], tables: Mapping[str, Mapping[str, Any] | Sequence[Any]]) -> str:
    """JSON whose tables have one row a line, so that a diff shows which fact or name changed."""
    parts = [json.dumps(head, ensure_ascii=False, indent=1).removesuffix("\n}")]
    for key, rows in tables.items():
        if isinstance(rows, Mapping):
            start, end = "{}"
            lines = [json.dumps({name: row}, ensure_ascii=False)[1:-1] for name, row in rows.items()]
        else:
            start, end = "[]"
            lines = [json.dumps(row, ensure_ascii=False) for row in rows]
        body = ",\n  ".join(lines)
        parts.append(f' "{key}": {start}\n  {body}\n {end}')
    return ",\n".join(parts) + "\n}\n"


def language_sections() -> dict[str, Mapping[str, Any]]:
    return {code: language(code).atlas for code in codes() if language(code).atlas}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--select", action="store_true")
    try:
        files = build(language_sections(), select=parser.parse_args().select)
    except UserError as error:
        sys.exit(str(error))
    for name, text in files.items():
        write_atomically(FOLDER / name, text)
    print(f"Wrote {len(files)} files to {FOLDER}")


if __name__ == "__main__":
    main()
