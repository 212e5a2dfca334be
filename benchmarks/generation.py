"""Time an evaluation with `mkb_hf` beside lm-eval's `hf` on the same requests, and what `dump=` adds.

python benchmarks/generation.py freshqa.csv
python benchmarks/generation.py freshqa.csv --no-chat --items 64
python benchmarks/generation.py --language km --items 8 --batch-sizes 16
python benchmarks/generation.py freshqa.csv --choice --batch-sizes 1 8 32 --sampled 0
"""

import argparse
import tempfile
import time
from pathlib import Path

from harness import Timing, measure, report
from lm_eval.models.huggingface import HFLM

from mkb_tasks.model.hf.backend import MkbHF
from mkb_tasks.tasks.choice import ChoiceTask
from mkb_tasks.tasks.evaluation import evaluate_tasks
from mkb_tasks.tasks.generative import GenerativeTask


class TimedDump(MkbHF):
    """The dump is a step of its own, so one run gives the time both with it and without it."""

    dump_seconds = 0.0

    def dump_suites(self, suites, *, chat):
        start = time.perf_counter()
        super().dump_suites(suites, chat=chat)
        self.dump_seconds += time.perf_counter() - start


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("questions", nargs="?", help="a file of items; the atlas questions by default")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--dtype", default="float32")
    parser.add_argument("--language", default="en")
    parser.add_argument("--items", type=int, default=256, help="each makes two requests")
    parser.add_argument("--no-chat", dest="chat", action="store_false")
    parser.add_argument("--choice", action="store_true", help="score by likelihood")
    parser.add_argument("--batch-sizes", type=int, nargs="+", default=[32], help="those to try for hf")
    parser.add_argument("--sampled", type=int, default=64, help="requests that hf is timed on; 0 for all")
    return parser.parse_args()


def sample_of_batches(lm, requests, batch_size, count):
    """Evenly spaced batches of those that hf would make of all the requests, longest first."""
    ordered = sorted(requests, key=lambda request: (-len(lm.tok_encode(request.args[0])), request.args[0]))
    batches = [ordered[start : start + batch_size] for start in range(0, len(ordered), batch_size)]
    taken = min(len(batches), max(1, count // batch_size)) if count else len(batches)
    return [request for n in range(taken) for request in batches[(2 * n + 1) * len(batches) // (2 * taken)]]


def agrees(ours, theirs):
    return ours == theirs if isinstance(ours, str) else abs(ours[0] - theirs[0]) < 1e-4


def time_hf(lm, requests, batch_size, count):
    hf = HFLM(lm.model, tokenizer=lm.tokenizer, batch_size=batch_size)
    sample = sample_of_batches(hf, requests, batch_size, count)
    answer = getattr(hf, sample[0].request_type)
    timing = measure(f"hf, batch size {batch_size}", lambda: answer(sample, disable_tqdm=True))
    equal = sum(agrees(r.resps[0], theirs) for r, theirs in zip(sample, timing.output, strict=True))
    print(f"hf at batch size {batch_size} gives the same answer to {equal} of {len(sample)} requests")
    return timing if len(sample) == len(requests) else timing.scaled(len(requests) / len(sample))


def main():
    options = parse_arguments()
    suite, metadata = (
        ("custom", {"mkb_file": options.questions}) if options.questions else ("atlas_premise", {})
    )
    task = (ChoiceTask if options.choice else GenerativeTask)(
        {"task": f"mkb_{suite}", "suite": suite, "language": options.language, "metadata": metadata}
    )
    with tempfile.TemporaryDirectory() as name:
        out = Path(name)
        lm = TimedDump(options.model, dtype=options.dtype, dump=out / "dump", journal=out / "journal")
        lm.model(lm.tok_batch_encode(["The first pass reads the weights from disk."])[0].to(lm.device))
        whole = measure(
            "the same with dump=",
            lambda: evaluate_tasks(
                lm, [task], out, config={}, limit=options.items, chat=options.chat, system_instruction=None
            ),
        )
    ours = Timing("mkb_hf, the whole evaluation", whole.seconds - lm.dump_seconds, whole.peak_bytes, None)
    requests = task.instances
    baselines = [time_hf(lm, requests, size, options.sampled) for size in options.batch_sizes]
    template = "chat template" if options.chat else "no chat template"
    report(
        f"{options.model}, {len(requests)} requests, {options.language}, {template}", ours, whole, *baselines
    )


if __name__ == "__main__":
    main()
