"""Time `mkb_hf` beside lm-eval's `hf` and vLLM on the same requests, and what `dump=` adds.

python benchmarks/generation.py --model ibm-granite/granite-4.0-350m
python benchmarks/generation.py freshqa.csv --no-chat --batch-sizes 32 64 128
python benchmarks/generation.py --choice --batch-sizes 8 32 --sampled 0
python benchmarks/generation.py --batch-sizes --vllm max_model_len=1024    # where vLLM is installed

Times are those inside the backend's `generate_until` or `loglikelihood`, and ours include the journal.
"""

import argparse
import tempfile
from pathlib import Path

from harness import measure, report
from lm_eval.models.huggingface import HFLM

from mkb_tasks.model.hf.backend import MkbHF
from mkb_tasks.model.loading import load_backend, parse_arguments
from mkb_tasks.tasks.choice import ChoiceTask
from mkb_tasks.tasks.evaluation import evaluate_tasks
from mkb_tasks.tasks.generative import GenerativeTask


class Timed(MkbHF):
    def _answer(self, requests, ours, others):
        self.answering = measure("mkb_hf", lambda: ours(requests))
        return self.answering.output


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("questions", nargs="?", help="a file of items; the atlas questions by default")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--dtype", default="auto")
    parser.add_argument("--language", default="en")
    parser.add_argument("--items", type=int, default=128, help="each makes two requests")
    parser.add_argument("--no-chat", dest="chat", action="store_false")
    parser.add_argument("--choice", action="store_true", help="score by likelihood")
    parser.add_argument("--batch-sizes", type=int, nargs="*", default=[64, 128], help="those to try for hf")
    parser.add_argument("--sampled", type=int, default=128, help="requests that hf is timed on; 0 for all")
    parser.add_argument("--vllm", metavar="ARGUMENTS", help="time vLLM and mkb_vllm too, loaded with these")
    return parser.parse_args()


def sample_of_batches(lm, requests, batch_size, count):
    """Evenly spaced batches of those that hf would make of all the requests, longest first."""
    ordered = sorted(requests, key=lambda request: (-len(lm.tok_encode(request.args[0])), request.args[0]))
    batches = [ordered[start : start + batch_size] for start in range(0, len(ordered), batch_size)]
    taken = min(len(batches), max(1, count // batch_size)) if count else len(batches)
    return [request for n in range(taken) for request in batches[(2 * n + 1) * len(batches) // (2 * taken)]]


def agrees(ours, theirs):
    return ours == theirs if isinstance(ours, str) else abs(ours[0] - theirs[0]) < 1e-4


def time_baseline(name, answer, requests):
    timing = measure(name, lambda: answer(requests, disable_tqdm=True))
    equal = sum(agrees(r.resps[0], theirs) for r, theirs in zip(requests, timing.output, strict=True))
    print(f"{name} gives the same answer to {equal} of {len(requests)} requests")
    return timing


def time_hf(lm, requests, batch_size, count):
    hf = HFLM(lm.model, tokenizer=lm.tokenizer, batch_size=batch_size)
    sample = sample_of_batches(hf, requests, batch_size, count)
    timing = time_baseline(f"hf, batch size {batch_size}", getattr(hf, sample[0].request_type), sample)
    return timing if len(sample) == len(requests) else timing.scaled(len(requests) / len(sample))


def time_vllm(options, requests):
    """One engine, warmed up, serves lm-eval's `vllm` and then `mkb_vllm`."""
    from lm_eval.models.vllm_causallms import VLLM

    lm, _ = load_backend("mkb_vllm", options.model, {"dtype": options.dtype} | parse_arguments(options.vllm))
    lm.generate_until(requests[:1])
    for name, backend in [("vllm", VLLM), ("mkb_vllm", type(lm))]:
        lm.model.reset_prefix_cache()
        yield time_baseline(name, getattr(backend, requests[0].request_type).__get__(lm), requests)


def main():
    options = parse_options()
    suite, metadata = (
        ("custom", {"mkb_file": options.questions}) if options.questions else ("atlas_premise", {})
    )
    task = (ChoiceTask if options.choice else GenerativeTask)(
        {"task": f"mkb_{suite}", "suite": suite, "language": options.language, "metadata": metadata}
    )
    with tempfile.TemporaryDirectory() as name:
        out = Path(name)
        lm = Timed(options.model, dtype=options.dtype, dump=out / "dump", journal=out / "journal")
        lm.model(lm.tok_batch_encode(["The first pass reads the weights from disk."])[0].to(lm.device))
        selected = task.suite.select([options.language], options.items)
        dumping = measure("what dump= adds", lambda: lm.dump_suite(selected, chat=options.chat))
        evaluate_tasks(lm, [task], out, config={"model_args": {}}, limit=options.items, chat=options.chat)
    requests = task.instances
    baselines = [time_hf(lm, requests, size, options.sampled) for size in options.batch_sizes]
    baselines += time_vllm(options, requests) if options.vllm is not None else []
    template = "chat template" if options.chat else "no chat template"
    title = f"{options.model}, {lm.model.dtype}, {len(requests)} requests, {options.language}, {template}"
    report(title, lm.answering, dumping, *baselines)


if __name__ == "__main__":
    main()
