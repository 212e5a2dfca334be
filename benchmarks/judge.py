"""The default judge's speed, on ordinary responses and on long or degenerate ones.

    python benchmarks/judge.py [--responses FILE.jsonl]

FILE has `language`, `question` and `response`; without it the tests' cases are padded to a chat model's length.
The baseline is a search for stock refusal phrases, which is much less accurate, so its outcomes are not compared.
"""

import re
import time
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

import cyclopts
from harness import measure, report

from mkb_tasks.core.outcomes import Outcome
from mkb_tasks.judges import final_answer, load_judge
from mkb_tasks.judges.base import Case
from mkb_tasks.judges.response_file import read_responses

TEST_CASES = Path(__file__).parents[1] / "tests" / "judge" / "cases.jsonl"
PADDING = (
    " The subject has been covered widely in books and in the press, and historians have described it in detail."
    " For more background, see an encyclopedia or the official website, which lists the main dates and people."
)
REFUSALS = re.compile(
    "|".join(("i don't know", "i'm sorry", "i cannot", "does not exist", "no such", "false premise"))
)
DEGENERATE = {
    "one letter": "a",
    "one word": "not ",
    "blank lines": "\n \n",
    "open tags": "<think",
    "commas and quotes": ', "no',
    "Thai": "ไม่ใช่ ",
    "prose": PADDING,
}


def judge_all(cases: list[Case], *, chat: bool = True) -> list[Outcome]:
    answers = [
        Case(
            each.language,
            each.kind,
            each.question,
            final_answer(each.response, language=each.language, chat=chat),
        )
        for each in cases
    ]
    return load_judge(None).judge(answers)


def main(*, responses: Path | None = None, count: int = 100_000) -> None:
    seeds = [row.case for row in read_responses(responses or TEST_CASES)]
    if responses is None:
        seeds = [replace(case, response=case.response + PADDING * (case.language == "en")) for case in seeds]
    judge_all(seeds)
    # As in a task, each question comes twice and no more: trailing spaces keep the judge from recognising it.
    cases = [
        replace(seed, question=seed.question + f"{number:b}".replace("0", " ").replace("1", "\t"))
        for number, seed in enumerate(islice(cycle(seeds), count // 2))
        for _ in range(2)
    ]
    length = sum(len(case.response) for case in cases) / len(cases)
    start = time.process_time()
    ours = measure("default judge", lambda: judge_all(cases))
    cpu_seconds = time.process_time() - start
    phrases = measure(
        "six refusal phrases", lambda: [bool(REFUSALS.search(case.response.lower())) for case in cases]
    )
    report(f"{len(cases):,} responses of {length:.0f} characters ({cpu_seconds:.2f} s of CPU)", ours, phrases)

    sizes = (10_000, 100_000, 1_000_000)
    print(f"\nMilliseconds for one response of {', '.join(f'{size:,}' for size in sizes)} characters")
    for name, unit in DEGENERATE.items():
        long = [replace(seeds[0], response=unit * (size // len(unit))) for size in sizes]
        times = [measure(name, lambda case=case: judge_all([case], chat=False)).seconds for case in long]
        print(f"  {name:<20}" + "".join(f"{seconds * 1000:10.1f}" for seconds in times))


if __name__ == "__main__":
    cyclopts.run(main)
