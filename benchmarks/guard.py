"""Time the guard's answer beside one plain forward pass over the same prompt.

python benchmarks/guard.py
python benchmarks/guard.py --language km --items 16
python benchmarks/guard.py --no-chat

The guard's vector is random, which costs the same as a fitted one and lets the layer be chosen.
Our time covers detection, tokenising, scoring and the prompt. The plain pass gets ready tokens, and
computes the logits of its last position only.
"""

import argparse
from functools import partial

import numpy as np
import torch
from harness import measure, report
from scipy.special import expit

from mkb_tasks.data.atlas import load_atlas
from mkb_tasks.model.guard import Guard
from mkb_tasks.model.hf.backend import MkbHF
from mkb_tasks.model.hf.source import describe_model
from mkb_tasks.model.prompt import CanonicalPrompt
from probes.guard.rules import FittedGuard, Rule


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--dtype", default="float32")
    parser.add_argument("--language", default="en")
    parser.add_argument("--items", type=int, default=32)
    parser.add_argument("--repeats", type=int, default=2)
    parser.add_argument("--no-chat", dest="chat", action="store_false")
    return parser.parse_args()


def random_guard(record, language, layer, states):
    weights = np.random.default_rng(0).normal(size=states.shape[1]).astype(np.float32)
    weights /= (states @ weights).std()
    rule = Rule(
        standing="fitted",
        layer=layer,
        source=language,
        method="own",
        weights=weights,
        bias=-float((states @ weights).mean()),
        threshold=0.0,
        class_means=(0.0, 0.0),
        quality=None,
    )
    return FittedGuard(
        model=record,
        suite="atlas",
        kind="premise",
        false_alarm=0.5,
        rules={language: rule},
        lookalikes=None,
        donor=rule,
    )


@torch.inference_mode()
def plain_passes(model, prompts, size):
    """[layer, prompt, width], from batches of like length. Padding on the right needs no mask."""
    order, states = sorted(range(len(prompts)), key=lambda number: len(prompts[number])), {}
    for start in range(0, len(order), size):
        numbers = order[start : start + size]
        rows = [torch.tensor(prompts[number]) for number in numbers]
        tokens = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True).to(model.device)
        hidden = torch.stack(
            model(tokens, output_hidden_states=True, use_cache=False, logits_to_keep=1).hidden_states
        )
        states |= {number: hidden[:, row, len(rows[row]) - 1] for row, number in enumerate(numbers)}
    return torch.stack([states[number] for number in range(len(prompts))], dim=1).float().cpu().numpy()


def one_by_one(guard, texts):
    return [guard.ask(text) for text in texts]


def main():
    arguments = parse_arguments()
    timed = partial(measure, repeats=arguments.repeats)
    lm = MkbHF(arguments.model, dtype=arguments.dtype)
    items = load_atlas("premise").items[arguments.language]
    texts = [item.text for item in items[:: len(items) // arguments.items][: arguments.items]]
    canonical = CanonicalPrompt(lm, chat=arguments.chat)
    prompts = [list(prompt.tokens) for prompt in canonical.encode(texts)]
    record = describe_model(lm, canonical, chat=arguments.chat)
    plain_passes(lm.model, prompts[:2], 1)
    single = timed("a plain forward pass each", partial(plain_passes, lm.model, prompts, 1))
    batched = timed(
        "plain forward passes of 16, sorted by length", partial(plain_passes, lm.model, prompts, 16)
    )
    last = len(single.output) - 1
    for layer in (2 * last // 3, last):
        fitted = random_guard(record, arguments.language, layer, single.output[layer])
        expected = expit(fitted.rules[arguments.language].logits(single.output[layer]))
        guard = Guard(fitted, lm.model, lm.tokenizer)
        one_by_one(guard, texts[:2])
        for name, ask, plain in (("ask", one_by_one, single), ("ask_many", Guard.ask_many, batched)):
            ours = timed(f"Guard.{name}", partial(ask, guard, texts))
            found = np.array([verdict.probability for verdict in ours.output], dtype=float)
            difference = np.nanmax(np.abs(found - expected))
            assert difference < (1e-3 if arguments.dtype == "float32" else 0.2), difference
            scored = np.isfinite(found).sum()
            report(
                f"Layer {layer} of {last}: {scored} of {len(texts)} scored, within {difference:.0e}",
                ours,
                plain,
            )


if __name__ == "__main__":
    main()
