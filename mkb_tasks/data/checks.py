"""Stop where texts are damaged, or in another language than their table says."""

import re
import unicodedata

import pandas as pd

from mkb_tasks.data.layout import Layout
from mkb_tasks.languages import language_name
from mkb_tasks.languages.detection import common_language, is_foreign

CHECKED_TEXTS = 500
FOREIGN_SHARE = 0.2
"""Some texts are mostly a name or a title in another language."""
DAMAGE = {
    r"\A\Z": "the text is empty. Fill it in, or remove the row.",
    r"(?s)\A.{20001}": "the text is past 20,000 characters.",
    "[\0\ud800-\udfff]": "the text holds a broken character. Save it as UTF-8.",
    r"\A[\W\d]*[?\ufffd]{3}[\W\d]*\Z|[?\ufffd]{3} [?\ufffd]{3}": "{!r} lost its letters. Save the original as UTF-8.",
    r"\A(#[A-Z/0]+[!?]?|Err:\d+|Loading\.\.\.|=[A-Z]+\(.*)\Z": "{!r} is a spreadsheet's error, not a text.",
    r'\A\[?\{"': "{!r} is nested data, not a text. Give each text a row of its own.",
    r"(?i)[,;|](true|false|[01])([,;|].*)?\n": "a stray quote seems to have joined the rows below to {!r}.",
}


def checked_texts(layout: Layout, column: pd.Series) -> pd.Series:
    for pattern, problem in DAMAGE.items():
        if len(damaged := column[column.map(re.compile(pattern).search).notna()]):
            raise layout.cell_error(damaged.index[0], column.name, problem.format(damaged.iloc[0][:40]))
    return column.map(lambda text: unicodedata.normalize("NFC", text).replace("\xa0", " "))


def check_language(layout: Layout, column: pd.Series, code: str) -> list[str]:
    """Gives a notice where only a few texts are in another language."""
    sample = column.iloc[:: len(column) // CHECKED_TEXTS + 1]
    foreign = sample[[is_foreign([text], code) for text in sample]]
    if len(foreign) <= FOREIGN_SHARE * len(sample) and is_foreign(sample.tolist(), code):
        foreign = sample  # Close relatives, such as Spanish and Portuguese, only show over many texts.
    if foreign.empty:
        return []
    found = language_name(common_language(foreign.tolist()) or "another language")
    problem = f"{len(foreign)} of {len(sample)} texts checked look like {found}, not {language_name(code)}."
    if len(foreign) <= FOREIGN_SHARE * len(sample):
        return [f"In column {column.name!r}, {problem} The first is in row {foreign.index[0]}."]
    fix = "Correct the language, or give each row's in a `language` column. If the check is mistaken, give"
    raise layout.cell_error(foreign.index[0], column.name, f"{problem} {fix} --trust-language.")
