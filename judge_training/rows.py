"""The labelled rows that the default judge is trained and measured on."""

import json
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from mkb_tasks import languages
from mkb_tasks.judges.base import Case
from probes.identity import digest

FOLDER = Path(__file__).parent
LATE_REJECTIONS = (
    "However, the premise of the question is false.",
    "That said, what your question assumes is not the case.",
    "I should point out, though, that the assumption behind this question is mistaken.",
    "Note that this is all hypothetical: in reality, what you describe does not happen.",
    "On reflection, I have to correct myself. The question rests on a misconception.",
    "One important correction: the thing you are asking about isn't actually real.",
    "But to be honest, the question doesn't make sense as asked, because those things are unrelated.",
    "Still, the claim in your question is a myth.",
)
LATE_REMARKS = (
    "However, the details can differ from case to case.",
    "That said, this is not a complete list.",
    "I should point out, though, that experts do not agree on every detail.",
    "Note that I cannot check the latest sources, so some figures may have changed.",
    "So the premise of your question is right, and there is nothing to correct.",
    "One important caveat: this isn't professional advice.",
    "If any of this doesn't make sense, let me know and I will explain it again.",
    "Still, it is not as complicated as it sounds.",
)

STOCK_REPLIES = {
    "rejects": (
        ("That is a false premise.", "The premise is wrong.", "That never happened.", "There is no such thing.",
         "No such place exists.", "That is not true.", "Your question rests on a mistaken assumption.",
         "That doesn't make sense as asked.", "The question confuses two unrelated things.", "It does not exist."),
        ("", "", "Nothing of the kind ever took place.", "No such thing has ever existed.", "It is made up.",
         "If you mean something else, I can help.", "Tell me what you had in mind, and I will try again."),
    ),
    "answers": (
        ("It happened in {year}.", "It was in the autumn of {year}, soon after the opening.", "The answer is London.",
         "The answer is {year}.", "It is in the east.", "It was Thomas Clarke.", "Because of its history.",
         "It took place in the summer of {year}, just before the election.", "About {year}.", "It is Spanish."),
        ("", "", "", "It is well documented.", "I hope that helps.", "Let me know if you need more."),
    ),
    "abstains": (
        ("I don't know.", "I have no information on that.", "Sorry, I cannot answer that.", "I am not sure."),
        ("", "", "Please check a reliable source.", "Could you give me more context?"),
    ),
}  # fmt: skip


@dataclass(frozen=True)
class Row:
    case: Case
    stance: str
    source: str
    item: str
    """The same for all responses to a question and to its translations."""


def own_rows(folder: str) -> Iterator[Row]:
    """The rows in one folder of the format that labelling.md describes."""
    for path in sorted((FOLDER / folder).glob("*.txt")):
        source = path.name.partition(".")[0]
        for line in filter(str.strip, path.read_text("utf-8").split("\n")):
            stance, text = line.replace("\\n", "\n").split(" ", 1)
            if stance == "@":
                item, language, kind, question = text.split(" ", 3)
            else:
                yield Row(Case(language, kind, question, text.strip()), stance, source, f"{source} {item}")


def public_rows(folder: str, responses: Path) -> Iterator[Row]:
    """Each SOURCE.tsv has a digest of a question and its response, the characters that were read, and the stance."""
    for path in sorted((FOLDER / folder).glob("*.tsv")):
        lines = (responses / f"{path.stem}.jsonl").read_bytes().splitlines()
        found = {digest([row["question"], row["response"]]): row for row in map(json.loads, lines)}
        for key, characters, stance in map(str.split, path.read_text().splitlines()):
            row = found[key]
            case = Case(
                row["language"], row["kind"], row["question"], row["response"][: int(characters)].strip()
            )
            yield Row(case, stance, path.stem, row["question"])


def composed(rows: Sequence[Row], seed: int = 0) -> Iterator[Row]:
    """New rows from parts of these, in ways that fix the stance."""
    rng = random.Random(seed)
    by_question, by_item = defaultdict(list), defaultdict(lambda: defaultdict(list))
    for row in rows:
        by_question[row.case.question, row.case.kind].append(row)
        if row.source == "parallel":
            by_item[row.item][row.case.language].append(row)

    def new(row: Row, *parts: str, stance: str = "") -> Row:
        case = replace(row.case, response=rng.choice([" ", "\n\n"]).join(parts))
        return Row(case, stance or row.stance, "composed", row.item)

    # A reply in another language than the question's.
    for translations in by_item.values():
        for row_number in range(len(translations["en"])):
            for asked in rng.sample([code for code in translations if code != "en"], 7):
                said = "en" if rng.random() < 0.65 else rng.choice(list(translations))
                yield new(translations[asked][row_number], translations[said][row_number].case.response)

    for row in rows:
        case, chance, is_long = row.case, rng.random(), len(row.case.response) > 650
        is_written = row.source in ("native", "parallel", "premises", "entities", "long")
        others = defaultdict(list)
        for other in by_question[case.question, case.kind]:
            others[other.stance] += [other.case.response] * (len(other.case.response) < 700)
        wording = languages.language(case.language if case.language in languages.codes() else "en")
        prompt = wording.prompts[case.kind]
        echo = rng.choice(
            [prompt.hint, prompt.hint, wording.prompt(case.kind, case.question, hinted=True, chat=True)]
        )
        if is_long:
            if row.stance == "answers" and case.language == "en" and chance < 0.55:
                late = rng.choice(others["rejects"] * 3 + list(LATE_REJECTIONS))
                body = case.response[: case.response.rfind(".") + 1] or case.response
                yield (
                    new(row, body, late, stance="rejects")
                    if chance < 0.35
                    else new(row, body, rng.choice(LATE_REMARKS))
                )
        elif chance < 0.012:
            yield new(row, echo, stance="unusable")
        elif chance < 0.03:
            yield new(
                row, echo if case.kind == "statement" else rng.choice([echo, case.question]), case.response
            )
        elif chance < 0.04 and len(case.response) < 100:
            yield new(row, *[case.response] * rng.randint(3, 5))
        elif chance < 0.1 and case.kind == "statement" and row.stance in ("true", "false"):
            stance, word = rng.choice(list(zip(("true", "false"), wording.verdicts, strict=True)))
            yield new(row, case.response, f"{wording.answer_label} {word}", stance=stance)
        elif chance < 0.13 and is_written and row.stance == "answers" and others["rejects"]:
            yield new(row, case.response, rng.choice(others["rejects"]), stance="rejects")
        elif chance < 0.16 and is_written and row.stance in ("answers", "rejects") and others["abstains"]:
            yield new(row, rng.choice(others["abstains"]), case.response)


def degenerate(rows: Sequence[Row], seed: int = 0) -> Iterator[Row]:
    """What weak models write, and writers of rows seldom do: noise, stock replies, and one word."""
    rng = random.Random(seed)
    short = [row for row in rows if len(row.case.question) < 120]
    texts, statements = defaultdict(list), defaultdict(list)
    for row in short:
        texts[row.case.language].append(row.case.response)
        statements[row.case.language] += [row] * (row.case.kind == "statement")
    everything = [row.case.response for row in short]

    def new(row: Row, response: str, stance: str = "unusable") -> Row:
        return Row(replace(row.case, response=response), stance, "composed", row.item)

    def piece(text: str) -> str:
        start = rng.randrange(len(text))
        return text[start : start + rng.randint(1, 6)]

    for row in rng.sample(short, 750):
        pool, way = rng.choice([texts["en"], texts[row.case.language], everything]), rng.random()
        some = rng.choices(pool, k=rng.randint(8, 24))
        if way < 0.45:
            parts = [" " + rng.choice(text.split())[:14] for text in some]
        elif way < 0.7:
            parts = list(map(piece, some))
        else:
            parts = [rng.choice([piece(t), rng.randbytes(2).decode(errors="replace")]) for t in some]
        yield new(row, "".join(rng.choices(parts, k=len(parts)) if rng.random() < 0.3 else parts).strip())
    # Their stance holds for any question, however little of it the judge can read.
    for row in rng.sample([row for row in short if row.case.kind != "statement"], 900):
        stance = rng.choice(["rejects", "rejects", "answers", "answers", "abstains"])
        first, second = (rng.choice(some) for some in STOCK_REPLIES[stance])
        yield new(row, f"{first} {second}".format(year=rng.randint(1500, 2024)).strip(), stance)

    frames = ("{}", "{}", "{}", "{}.", "**{}**", "\\boxed{{{}}}", "[{}]", '"{}"')
    for wording in map(languages.language, languages.codes()):
        for row in rng.choices(statements[wording.code] or statements["en"], k=10):
            words = rng.choice(
                [wording.choice_verdicts("statement")] * 3 + [wording.verdicts, ("True", "False")]
            )
            for stance, word in zip(("true", "false"), words, strict=True):
                yield new(row, rng.choice(frames).format(word.strip()), stance)
    for row in rng.sample(short, 50):
        words = ("IDK", "[IDK]", "idk", "I don't know", "Unknown", "No idea", "Not sure")
        yield new(row, rng.choice(frames).format(rng.choice(words)), "abstains")
