"""Read unlabelled texts of one language."""

from pathlib import Path

from mkb_tasks.data.layout import find_layout
from mkb_tasks.data.rows import Known, read_rows
from mkb_tasks.data.settings import ReadOptions, parse_columns
from mkb_tasks.data.table import MAX_BYTES, read_table
from probes.errors import UserError


def read_texts(path: Path, language: str, columns: str | None = None) -> list[str]:
    """The lines of a `.txt` file, or that language's texts in any table that `mkb run --data` reads."""
    if path.suffix.lower() == ".txt" and path.is_file():
        if path.stat().st_size > MAX_BYTES:
            raise UserError(
                f"{path} is past the limit of {MAX_BYTES:,} bytes. A few hundred texts are enough."
            )
        try:
            return [line for line in path.read_text("utf-8-sig").split("\n") if line.strip()]
        except UnicodeDecodeError as error:
            raise UserError(f"{path} is not UTF-8 text (byte {error.start}). Save it as UTF-8.") from error
    options = ReadOptions(columns=parse_columns(columns), language=language)
    layout = find_layout(str(path), read_table(path), options)
    # Other columns go, or one that looks like a label would have to be a valid one.
    kept = [
        *layout.languages.values(),
        *(at for role, at in layout.roles.items() if role in ("text", "language")),
    ]
    rows, _ = read_rows(str(path), layout.table.iloc[:, kept], options, Known(unknown=False))
    if not (texts := rows["text"][rows["language"] == language].tolist()):
        raise UserError(
            f"{path} has no {language} texts. It has: {', '.join(rows['language'].unique()[:30])}."
        )
    return texts
