"""Kill a journalled generation at fifty seeded moments, finish it, and print what happened.

A process of its own, because forking is safe only before torch has started threads.
"""

import json
import os
import random
import signal
import sys
from pathlib import Path

import torch
from generation_cases import ours, prompts, reference, requests_for, tiny_lm

from mkb_tasks.model.hf.memory import Sizes

torch.set_num_threads(1)
Sizes.for_device = lambda device: Sizes(64, 4, 4)
folder, lm, rng = Path(sys.argv[1]), tiny_lm(sliding_window=48), random.Random(0)
# The longer half outgrows a window that Llama does not mask, and takes the stock path.
requests = requests_for(prompts(200), max_gen_toks=3)
expected = reference(lm, requests)


def records():
    return [line for path in folder.iterdir() for line in path.read_text().split("\n") if line.endswith("}")]


def die_after(passes, calls):
    """SIGKILL after so many forward passes, and then so many Python or C calls."""

    def count_pass(*_):
        nonlocal passes
        passes -= 1
        if passes == 0:
            sys.setprofile(count_call)

    def count_call(*_):
        nonlocal calls
        calls -= 1
        if calls == 0:
            os.kill(os.getpid(), signal.SIGKILL)

    lm.model.register_forward_hook(count_pass)


kills, kept = 0, []
for _ in range(50):
    moment = rng.randint(4, 10), rng.randint(1, 1500)
    if (child := os.fork()) == 0:
        try:
            die_after(*moment)
            ours(lm, requests, folder)
        finally:
            os._exit(0)
    kills += os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL
    kept.append(len(records()))

equal = ours(lm, requests, folder) == expected
recomputed = len(records()) - len(requests)
print(json.dumps({"kills": kills, "equal": equal, "recomputed": recomputed, "kept_after_each_kill": kept}))
