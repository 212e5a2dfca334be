import numpy as np
import pytest
from report_cases import write_dump

from mkb_tasks.core.items import Item


@pytest.fixture
def stored(tmp_path):
    """Writes a dump whose third layer tells the classes apart, and returns its folder."""

    def write(
        name="run", *, numbers=range(80), codes=("en", "km"), parallel=True, prefix="", topic=None, **options
    ):
        def item(code, number):
            pair = number // 2 if parallel else f"{code}{number // 2}"
            word = "".join(np.random.default_rng(number).choice(list("abcdef"), 8))
            facets = {"topic": topic(number) if topic else "abc"[number // 2 % 3]}
            text = f"{code} {word} {number}"
            return Item(
                f"{prefix}{pair}-{number % 2}",
                code,
                text,
                "statement",
                number % 2 == 1,
                f"{prefix}{pair}",
                facets=facets,
            )

        items = {code: [item(code, number) for number in numbers] for code in codes}
        write_dump(tmp_path / name, items, parallel=parallel, **options)
        return tmp_path / name

    return write
