from dataclasses import replace

import pytest
from report_cases import MODEL, make_items, write_dump, write_scores

from mkb_tasks.cli.app import main

MARKUP = "</script><script>document.title='changed'</script><img src=x onerror=\"document.title='changed'\">"


@pytest.fixture(scope="session")
def markup():
    return MARKUP


@pytest.fixture(scope="session")
def full_run(tmp_path_factory):
    """Scores, choice scores and a dump, with markup and formulas wherever users and models write. Reported once."""
    folder = tmp_path_factory.mktemp("full_run")
    model = replace(MODEL, name=f"example/{MARKUP}")
    items = make_items(values=("=SUM(A1) $x^$ <b>", MARKUP))

    def response(item):
        if (item.id, item.language) == ("3", "en"):
            return "Bogotá" + " مدينة جميلة" * 200
        return {"0": MARKUP, "1": "=HYPERLINK(A1)", "2": "half a pair \ud83d"}.get(item.id, f"{item.text} …")

    write_scores(folder, items, model=model, text=response)
    write_scores(folder, items, None, model=model)
    write_dump(folder, items, model=model)
    assert main(["report", str(folder), "--export", str(folder / "files")]) == 0
    return folder
