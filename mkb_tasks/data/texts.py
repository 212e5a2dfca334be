"""Read unlabelled texts of one language."""

from pathlib import Path

from mkb_tasks.data.checks import checked_texts
from mkb_tasks.data.layout import find_layout
from mkb_tasks.data.settings import ReadOptions, parse_columns
from mkb_tasks.data.table import read_table, read_text
from mkb_tasks.languages import language_code
from probes.errors import UserError, listing


def read_texts(path: Path, language: str, columns: str | None = None) -> list[str]:
    """The lines of a `.txt` file, or that language's texts in any table that `mkb run --data` reads."""
    if path.suffix.lower() == ".txt" and path.is_file():
        return [line for line in read_text(path).split("\n") if line.strip()]
    layout = find_layout(str(path), read_table(path), ReadOptions(columns=parse_columns(columns)))
    texts = layout.languages.get(language, layout.cells("text"))
    if "language" in layout.roles:
        texts = texts[layout.cells("language").map(lambda name: (language_code(name) or name) == language)]
    if not any(texts):
        present = [*layout.languages, *layout.cells("language")]
        raise UserError(f"{path} has no {language} texts. It has: {listing(filter(None, present), 30)}.")
    return checked_texts(layout, texts).tolist()
