"""Time a dump of every layer beside three other ways to get the same states.

python benchmarks/dump.py freshqa.csv
python benchmarks/dump.py freshqa.csv --no-chat
python benchmarks/dump.py --language km --items 48 --sampled 16
python benchmarks/dump.py many_questions.csv --items 3000

Our time covers all of `dump_suite`: the digest of the weights, tokenising, checksums and the synced files.
The others only compute. Each is timed on evenly spaced batches, and scaled by its count of padded tokens.
lmprobe is left out unless it is installed: `pip install --no-deps lmprobe`.
"""

import argparse
import importlib.util
import shutil
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import torch
from harness import measure, report

from mkb_tasks.data.suites import load_suite, read_suite
from mkb_tasks.model.hf.backend import MkbHF
from mkb_tasks.model.prompt import CanonicalPrompt
from probes.dump import Dump


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "questions", nargs="?", type=Path, help="a file of items; the atlas questions by default"
    )
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--dtype", default="auto")
    parser.add_argument("--language", default="en")
    parser.add_argument("--items", type=int, default=300)
    parser.add_argument("--no-chat", dest="chat", action="store_false")
    parser.add_argument(
        "--batch-sizes", type=int, nargs="+", default=[8, 25], help="to try when sorted by length"
    )
    parser.add_argument(
        "--sampled", type=int, default=100, help="items that a baseline is timed on; 0 for all"
    )
    return parser.parse_args()


@torch.inference_mode()
def forward(module, tokenizer, prompts):
    """[prompt, token, width] for each layer."""
    inputs = tokenizer(prompts, padding=True, padding_side="right", return_tensors="pt").to(module.device)
    return module(**inputs, output_hidden_states=True, use_cache=False).hidden_states


def lmprobe_forward(lm, name):
    """lmprobe gives the output of each block, so it has no embedding, and no norm after the last."""
    from lmprobe.extraction import ActivationExtractor

    extractor = ActivationExtractor(name, device=str(lm.device), layers="all", dtype=lm.model.dtype)
    extractor.tokenizer.padding_side = "right"

    def run(prompts):
        joined, _ = extractor.extract_batch(prompts, extractor.layer_indices)
        return joined.chunk(extractor.num_layers, dim=-1)[:-1]

    return run


class Baselines:
    def __init__(self, lm, texts, expected, *, chat, sampled):
        """`expected` holds our states, as [item, layer, width]."""
        turns = [[{"role": "user", "content": text}] for text in texts]
        self.prompts = [lm.apply_chat_template(turn) for turn in turns] if chat else texts
        self.lengths = np.array([len(tokens) for tokens in lm.tokenizer(self.prompts)["input_ids"]])
        self.last = [len(prompt.tokens) - 1 for prompt in CanonicalPrompt(lm, chat=chat).encode(texts)]
        self.expected, self.sampled = expected, sampled or len(texts)
        self.tolerance = 1e-4 if lm.model.dtype == torch.float32 else 0.1

    def time(self, name, run, size, *, by_length, layers=slice(None)):
        order = np.argsort(self.lengths, kind="stable") if by_length else np.arange(len(self.lengths))
        batches = [order[start : start + size] for start in range(0, len(order), size)]
        taken = min(len(batches), -(-self.sampled // size))
        sample = [batches[(2 * n + 1) * len(batches) // (2 * taken)] for n in range(taken)]
        timing = measure(f"{name}, batches of {size}", lambda: [self._states(run, batch) for batch in sample])

        expected = self.expected[np.concatenate(sample)][:, layers]
        errors = np.linalg.norm(np.concatenate(timing.output) - expected, axis=-1) / np.linalg.norm(
            expected, axis=-1
        )
        print(f"{timing.name}: the largest relative difference from our states is {errors.max():.1e}")
        if not errors.max() < self.tolerance:
            raise SystemExit("The states disagree.")
        return (
            timing if taken == len(batches) else timing.scaled(self._tokens(batches) / self._tokens(sample))
        )

    def _states(self, run, batch):
        rows, columns = list(range(len(batch))), [self.last[item] for item in batch]
        hidden = run([self.prompts[item] for item in batch])
        return torch.stack([layer[rows, columns] for layer in hidden], dim=1).float().cpu().numpy()

    def _tokens(self, batches):
        return sum(len(batch) * self.lengths[batch].max() for batch in batches)


def time_ours(lm, suite, folder, *, chat):
    def dump_afresh():
        shutil.rmtree(folder, ignore_errors=True)
        lm.dump_suite(suite, chat=chat)

    timing = measure("mkb_hf", dump_afresh)
    dump = Dump.open(folder)
    return timing, np.stack([dump.states(dump.languages[0], layer) for layer in dump.layers], axis=1)


def main():
    arguments = parse_arguments()
    suite = read_suite(arguments.questions) if arguments.questions else load_suite("atlas_premise")
    suite = suite.select([arguments.language], arguments.items)
    texts = [item.text for item in suite.items[arguments.language]]
    with tempfile.TemporaryDirectory() as scratch:
        lm = MkbHF(arguments.model, dtype=arguments.dtype, dump=Path(scratch, "dump"))
        whole, no_head = (
            partial(forward, module, lm.tokenizer) for module in (lm.model, lm.model.base_model)
        )
        whole(texts[:2])  # so that nobody pays for the first touch of the weights
        ours, states = time_ours(lm, suite, Path(scratch, "dump"), chat=arguments.chat)
    baselines = Baselines(lm, texts, states, chat=arguments.chat, sampled=arguments.sampled)

    def at_its_best(name, run, **options):
        timings = [
            baselines.time(name, run, size, by_length=True, **options) for size in arguments.batch_sizes
        ]
        return min(timings, key=lambda timing: timing.seconds)

    timings = [
        baselines.time("padded, full model", whole, 50, by_length=False),
        at_its_best("sorted, no LM head", no_head),
    ]
    if importlib.util.find_spec("lmprobe"):
        lmprobe = lmprobe_forward(lm, arguments.model)
        lmprobe(texts[:2])
        timings.append(at_its_best("lmprobe, sorted", lmprobe, layers=slice(1, -1)))
    template = "chat template" if arguments.chat else "no template"
    title = f"Dump of {len(texts)} {arguments.language} items of {suite.name}, {template}, {lm.model.dtype}"
    report(f"{title}, {arguments.model} on {lm.device}", ours, *timings)


if __name__ == "__main__":
    main()
