import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from scripted import task_manager

from probes.errors import UserError

ROOT = Path(__file__).parents[2]


def python(code, *options, **arguments):
    done = subprocess.run([sys.executable, *options, "-c", code], capture_output=True, text=True, **arguments)
    assert done.returncode == 0, done.stderr
    return done


def test_lm_eval_sees_our_tasks_and_model_without_any_import_of_ours(tmp_path):
    (tmp_path / "mine.yaml").write_text("task: mine\n")
    code = """
from lm_eval.tasks import TaskManager
from lm_eval.api.registry import get_model
print({"mine", "mkb", "mkb_freshqa_km", "mkb_custom"} <= set(TaskManager(None, ".", False).all_tasks))
print(get_model("mkb_hf").__name__, get_model("hf").__name__)
"""
    assert python(code, cwd=tmp_path).stdout.split() == ["True", "MkbHF", "HFLM"]


def test_the_hook_imports_nothing_at_start_up():
    code = "import sys; before = set(sys.modules); import _mkb_startup; print(*set(sys.modules) - before)"
    assert python(code, "-S", cwd=ROOT / "startup").stdout.split() == ["_mkb_startup"]


@pytest.mark.parametrize("manager", ["", "class TaskManager:\n    def __init__(self): pass"])
def test_an_lm_eval_that_we_cannot_register_with_still_works(tmp_path, manager):
    (tmp_path / "lm_eval" / "tasks").mkdir(parents=True)
    for name, text in (("__init__.py", ""), ("models.py", ""), ("tasks/manager.py", manager)):
        (tmp_path / "lm_eval" / name).write_text(text)
    done = python("import lm_eval.models, lm_eval.tasks.manager; print('works')", cwd=tmp_path)
    assert done.stdout == "works\n" and "could not register" in done.stderr


def test_the_wheel_holds_the_hook_the_tasks_and_every_data_file(tmp_path):
    python(f"from hatchling.build import build_wheel; build_wheel({str(tmp_path)!r})", cwd=ROOT)
    shipped = set(zipfile.ZipFile(next(tmp_path.glob("*.whl"))).namelist())
    sources = (path for folder in ("mkb_tasks", "probes") for path in (ROOT / folder).rglob("*.*"))
    expected = {path.relative_to(ROOT).as_posix() for path in sources if path.suffix != ".pyc"}
    expected |= {f"mkb_tasks/task_yaml/{path.name}" for path in (ROOT / "task_yaml").iterdir()}
    assert {name for name in shipped if ".dist-info" not in name} == expected | {
        "lm_eval_mkb.pth",
        "_mkb_startup.py",
    }


def test_a_task_that_cannot_find_its_model_stops():
    task = task_manager().load(["mkb_choice_atlas_premise_en"])["tasks"]["mkb_choice_atlas_premise_en"]
    with pytest.raises(UserError, match="cannot find the model"):
        task.build_all_requests(limit=2)
