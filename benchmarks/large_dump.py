"""Show that a dump's memory does not grow with its items, nor a sweep's with its layers, on a dump of 10 GB.

python benchmarks/large_dump.py
python benchmarks/large_dump.py --swept-layers 81 --scratch /big/disk

The model has random weights. It has the depth of a 72B model and almost no attention or feed-forward
width, so it makes states as fast as they can be stored. The dump is deleted afterwards.
"""

import argparse
import shutil
import tempfile
from functools import partial
from pathlib import Path

import torch
from harness import measure
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast

from mkb_tasks.core.items import Item, Suite
from mkb_tasks.model.hf.backend import MkbHF
from probes import Dump, sweep

LANGUAGES = ("en", "es", "de", "it", "pt", "fr", "hi", "th")
LAYERS, WIDTH, WORDS = 81, 512, 1000


def thin_model(folder):
    """Its words are the numbers below `WORDS`."""
    words = Tokenizer(models.WordLevel({str(n): n for n in range(WORDS)}, unk_token="0"))
    words.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=words, eos_token=str(WORDS - 1))
    thin = {"num_attention_heads": 1, "head_dim": 8, "intermediate_size": 8}
    torch.manual_seed(0)
    model = LlamaForCausalLM(
        LlamaConfig(vocab_size=WORDS, hidden_size=WIDTH, num_hidden_layers=LAYERS - 1, **thin)
    )
    return MkbHF(model, tokenizer=tokenizer, dump=folder)


def suite_of(gigabytes):
    count = round(gigabytes * 1e9 / (4 * LAYERS * WIDTH * len(LANGUAGES)))
    items = {
        code: [
            Item(str(n), code, f"{k} {n // 900} {n % 900}", "statement", n % 2 == 1, str(n // 2))
            for n in range(count)
        ]
        for k, code in enumerate(LANGUAGES)
    }
    return Suite("numbers", "statement", True, items)


def show(name, work):
    timing = measure(name, work)
    print(f"{name:<50}{timing.seconds:8.1f} s   peak {timing.peak_bytes / 1e9:.2f} GB", flush=True)


def read_all(dump):
    for layer in dump.layers:
        for language in dump.languages:
            dump.states(language, layer)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--gigabytes", type=float, default=10)
    parser.add_argument("--swept-layers", type=int, default=6, help=f"of {LAYERS}")
    parser.add_argument("--scratch", help="where the dump goes; the temporary folder by default")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=arguments.scratch) as scratch:
        folder = Path(scratch, "dump")
        lm = thin_model(folder)
        show("The model alone", lambda: None)
        for gigabytes in (arguments.gigabytes / 10, arguments.gigabytes):
            shutil.rmtree(folder, ignore_errors=True)
            suite = suite_of(gigabytes)
            count = sum(map(len, suite.items.values()))
            show(f"Dump {count:,} items", partial(lm.dump_suite, suite, chat=False))
            print(f"  {sum(path.stat().st_size for path in folder.glob('states/*')) / 1e9:.2f} GB on disk")

        dump = Dump.open(folder)
        show(f"Read and check all {LAYERS} layers", partial(read_all, dump))
        for count in (1, arguments.swept_layers):
            work = partial(
                sweep, dump, methods=["none", "mean_shift"], controls=False, layers=dump.layers[-count:]
            )
            show(
                f"Sweep {count} of them, {4 * WIDTH * len(LANGUAGES) * len(dump.items('en')) / 1e9:.2f} GB each",
                work,
            )


if __name__ == "__main__":
    main()
