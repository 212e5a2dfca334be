import pytest
from dump_cases import suite_of
from guard_cases import questions

from mkb_tasks.model.hf.backend import MkbHF
from probes.dump import Dump
from probes.guard.file import save_guard
from probes.guard.fitting import fit_guard


@pytest.fixture(scope="session")
def dumped(tiny_llama, tmp_path_factory):
    folder = tmp_path_factory.mktemp("guard_dump")
    suite = suite_of({code: questions(code, 160) for code in ("en", "th")})
    MkbHF(tiny_llama, dump=folder, dtype="float32").dump_suite(suite, chat=True)
    return folder


@pytest.fixture(scope="session")
def guard_file(dumped, tmp_path_factory):
    """At layer 2 of 3, so that there is a block to skip."""
    path = tmp_path_factory.mktemp("guard") / "guard.safetensors"
    save_guard(fit_guard(Dump.open(dumped), layers=[2], false_alarm=0.2), path)
    return path
