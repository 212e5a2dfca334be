"""What the default judge adds to a run, and its speed beside transformers' forward pass of the same network.

    python benchmarks/judge.py [--model NAME] [--languages en,de] [--limit 32]

The model runs in its checkpoint's dtype, as fast as `mkb_hf` can, on all three kinds of atlas item.
"""

import cyclopts
import torch
from harness import measure, report
from transformers import AutoModelForCausalLM, AutoModelForSequenceClassification, AutoTokenizer

import mkb_tasks
from mkb_tasks.judges import load_judge
from mkb_tasks.judges.base import Case
from mkb_tasks.judges.learned import BASE, REVISION, case_windows, load_base, says_more

LENGTHS = (1_000, 10_000, 100_000)


@torch.inference_mode()
def plain_forward(network: torch.nn.Module, rows: list[list[int]], size: int) -> None:
    for start in range(0, len(rows), size):
        batch = torch.nn.utils.rnn.pad_sequence(list(map(torch.tensor, rows[start : start + size])), True)
        network(batch, attention_mask=batch != 0)


def main(
    *,
    model: str = "HuggingFaceTB/SmolLM2-360M-Instruct",
    languages: str = "en,de",
    limit: int = 32,
    dtype: str = "auto",
) -> None:
    loaded = AutoModelForCausalLM.from_pretrained(model, dtype=dtype), AutoTokenizer.from_pretrained(model)
    loading = measure("loading the judge", lambda: load_judge(None))
    options = {"suite": "atlas", "languages": languages, "limit": limit}
    run = measure("the whole run, judge included", lambda: mkb_tasks.evaluate(*loaded, **options))
    cases = [
        Case(row.language, row.suite.removeprefix("atlas_"), row.text, row.response)
        for row in run.output.responses.itertuples()
    ]
    ours = measure("default judge", lambda: loading.output.judge(cases))
    share = ours.seconds / (run.seconds - ours.seconds)
    report(f"{len(cases)} responses: judging adds {share:.0%}", ours, run, loading)

    tokenizer = load_base()[1]
    rows = [row for case in set(cases) if says_more(case) for row in case_windows(tokenizer, case)]
    network = AutoModelForSequenceClassification.from_pretrained(
        BASE, revision=REVISION, dtype=loaded[0].dtype
    )
    plain = [
        measure(
            f"transformers, sorted batches of {n}",
            lambda n=n: plain_forward(network, sorted(rows, key=len), n),
        )
        for n in (16, 64)
    ]
    report(f"{sum(map(len, rows)):,} tokens", ours, *plain)

    prose = " ".join(f"Step {n} looks at page {n * 37} of the atlas." for n in range(3000))
    print("\nSeconds for one response")
    for length in LENGTHS:
        case = Case("en", "premise", "Where is it?", prose[:length])
        print(
            f"  {length:>9,} characters{measure('', lambda case=case: loading.output.judge([case])).seconds:8.2f}"
        )


if __name__ == "__main__":
    cyclopts.run(main)
