import csv
import io
import math
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from matplotlib.image import imread
from report_cases import saved_sweep

from mkb_tasks.render.blocks import Section, Table, percent
from mkb_tasks.render.export import csv_text, export_files, flatten
from mkb_tasks.stats.figures import Figure


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " \r\n=1", "＝1"])
def test_what_would_be_a_formula_gets_an_apostrophe(text):
    assert list(csv.reader(io.StringIO(csv_text([text], [[text]]), newline=""))) == [[f"'{text}"]] * 2


def test_numbers_stay_numbers_and_text_stays_whole():
    text = csv_text(["a", "b", "c", "d"], [[-1.5, np.float64(2), math.nan, 'x;=1,"y"']])
    assert text.splitlines()[1] == '-1.5,2.0,"","x;=1,""y"""'


def test_intervals_and_marks_get_columns():
    rows = [["en", percent(Figure(0.5, 0.25, 0.75, "why"))], ["km", percent(0.125)]]
    assert flatten(Table("", "", "", ["Language", "Score"], rows)) == (
        ["Language", "Score", "Score low", "Score high", "Score caveat"],
        [["en", 50, 25, 75, "why"], ["km", 12.5, None, None, ""]],
    )


def test_names_neither_leave_the_folder_nor_collide(tmp_path):
    tables = [Table(name, "", "", ["n"], [[n]]) for n, name in enumerate(["../a", "A", "หัวข้อ", "ប្រធានបទ"])]
    export_files([Section("", "", tables, group) for group in ("../x", "x")], tmp_path / "out")
    assert len(list(tmp_path.rglob("*.csv"))) == len(list(tmp_path.glob("out/*/*.csv"))) == 8


def test_every_figure_is_a_png_a_pdf_and_its_numbers(full_run):
    folder = full_run / "files" / "quiz"
    figures = {path.stem for path in folder.glob("*.png")}
    assert {
        "figure2_layer_curves",
        "figure3_transfer_accuracy",
        "figure4_lda",
        "figure5_projection_onto_km",
    } < figures
    for name in figures:
        assert imread(folder / f"{name}.png").std() > 0.02
        assert (folder / f"{name}.pdf").read_bytes().startswith(b"%PDF")
        assert len(pd.read_csv(folder / f"{name}.csv"))
    sweep, cells = saved_sweep(full_run), pd.read_csv(folder / "figure3_transfer_accuracy.csv")
    cell = cells.query("method == 'Projection' and layer == 2 and source == 'km' and target == 'en'")
    assert cell["value"].item() == pytest.approx(100 * sweep.accuracy["projection"][2, 1, 0])


def test_exported_responses_and_facets_are_no_formulas(full_run):
    items = pd.read_csv(full_run / "files" / "quiz" / "items.csv")
    assert len(items) == 360 and items["baseline_response"][1] == "'=HYPERLINK(A1)"
    assert items["text"][120].startswith("តើ")
    for path in (full_run / "files").rglob("*.csv"):
        with path.open(encoding="utf-8-sig", newline="") as file:
            assert not any(cell.startswith("=") for row in csv.reader(file) for cell in row)


def test_the_page_and_csv_writers_import_nothing_heavy():
    code = "import sys, mkb_tasks.render.page, mkb_tasks.render.export; print(*sys.modules)"
    modules = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert not {"torch", "matplotlib"} & set(modules)
