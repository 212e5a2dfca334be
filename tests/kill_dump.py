"""Kill a dump at fifty seeded moments, resume each, and print what happened.

A process of its own, because forking is safe only before torch and the tokenizer have started threads.
"""

import json
import os
import random
import shutil
import signal
import sys
from pathlib import Path

import torch
from dump_cases import assert_same_dump, random_suite, tiny_lm

from mkb_tasks.model import dumping
from mkb_tasks.model.hf.states import StateReader
from probes.dump import Dump, shard_writer
from probes.errors import UserError

os.environ["TOKENIZERS_PARALLELISM"] = "false"
torch.set_num_threads(1)
dumping.BATCH_ITEMS, shard_writer.SHARD_SECONDS = 3, 0
root = Path(sys.argv[1])
out, log = root / "out", root / "batches"
lm = tiny_lm(out, config={"num_hidden_layers": 1})
suites = [random_suite(6).select(["en", "km"]), random_suite(3, name="other").select(["th"])]
stream = StateReader.stream


def logged_stream(self, prompts):
    with log.open("a") as file:
        file.write(".")
    return stream(self, prompts)


def run():
    lm.dump_suites(suites, chat=True)


def start_from(folder):
    shutil.rmtree(out, ignore_errors=True)
    shutil.copytree(folder, out)
    log.write_text("")


def traced_run(on_line):
    """Calls `on_line` with the file's name before each line of ours that runs."""

    def trace(frame, event, _):
        path = frame.f_code.co_filename
        if "probes" not in path and "mkb_tasks" not in path:
            return None
        if event == "line":
            on_line(Path(path).name)
        return trace

    sys.settrace(trace)
    run()
    sys.settrace(None)


def killed_at(moment):
    if (child := os.fork()) == 0:
        lines = iter(range(10**9))
        try:
            traced_run(lambda _: next(lines) == moment and os.kill(os.getpid(), signal.SIGKILL))
        finally:
            os._exit(0)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL


def state_of_the_dump():
    """Whatever opens must be exactly one of the two whole dumps."""
    try:
        Dump.open(out, "quiz")
    except UserError as error:
        assert "unfinished" in str(error)
        return "unfinished"
    finished = len(Dump.suites(out)) == 2
    assert_same_dump(out, root / ("whole" if finished else "before"))
    return "finished" if finished else "as before"


StateReader.stream = logged_stream
# The run that gets killed adds items, a language and a suite to a finished dump.
lm.dump_suite(suites[0].select(["en"], 2), chat=True)
start_from(shutil.copytree(out, root / "before"))
files = []
traced_run(files.append)
batches = len(log.read_text())
shutil.copytree(out, root / "whole")

# Half fall anywhere, and the rest where it matters most: inside a write, or around the commit.
rng = random.Random(0)
in_writes = [moment for moment, name in enumerate(files) if name == "files.py"]
commit = range(in_writes[-1] - 10, len(files))
moments = rng.sample(range(len(files)), 25) + rng.sample(in_writes, 20) + rng.sample(commit, 5)

trials = []
for moment in moments:
    start_from(root / "before")
    assert killed_at(moment)
    trial = {"left": state_of_the_dump(), "torn_file": any(out.rglob("*.partial"))}
    run()
    assert_same_dump(out, root / "whole")
    assert not any(out.rglob("*.partial"))
    trials.append(trial | {"batches_lost": len(log.read_text()) - batches})
print(json.dumps(trials))
