"""Cut a raw response down to the answer: no reasoning, and no turn that the model began by itself."""

import re
from functools import cache

from mkb_tasks import languages

_MARKERS = {
    f"<{tag}>": f"</{tag}>" for tag in ("think", "seed:think", "thinking", "thought", "reasoning")
} | {
    "[THINK]": "[/THINK]",
    "◁think▷": "◁/think▷",
    "<|begin_of_thought|>": "<|end_of_thought|>",
    "<|inner_prefix|>": "<|inner_suffix|>",
    "<|channel>thought": "<channel|>",
    "<|channel|>analysis": "<|channel|>final",
    "<|START_THINKING|>": "<|END_THINKING|>",
}
# Each ends with gpt-oss's, as they look where a backend drops special tokens.
_OPENS = re.compile("|".join(map(re.escape, _MARKERS)) + r"|\A\s*analysis(?=[A-Z])")
_CLOSES = re.compile(rf"(?:{'|'.join(map(re.escape, _MARKERS.values()))})(?:<\|message\|>)?|assistantfinal")
_GRANITE = ("Here is my thought process:", "Here is my response:")
_WRAPPERS = re.compile(
    r"</?(?:answer|response)>|<\|(?:begin_of_solution|end_of_solution|START_RESPONSE|END_RESPONSE|message)\|>"
)
_END_OF_TURN = re.compile(
    r"<\|(?:im_end|im_start|endoftext|end_of_text|eot_id|end|return|user)\|>|<end_of_turn>|</s>|\[INST\]"
    r"|\n(?:#+ )?(?:User|Human|USER):"
)
_MARKER_SIGNS = ("<", "[", "◁", "analysis", "assistantfinal", "User:", "USER:", "Human:")


def opens_reasoning(prompt: str) -> bool:
    """Whether a chat template left a reasoning block open, so that the response starts inside it."""
    return prompt.rstrip().removesuffix("<|message|>").endswith(tuple(_MARKERS))


def closes_reasoning(prompt: str) -> bool:
    return prompt.rstrip().removesuffix("<|message|>").endswith(tuple(_MARKERS.values()))


def reasoning_marks(response: str) -> tuple[bool, bool]:
    """Whether it opens a reasoning block, and whether it closes one."""
    return bool(_OPENS.search(response)), bool(_CLOSES.search(response))


def template_markers(template: str) -> tuple[str, str] | None:
    """The pair of which a template names either. Cohere's is in templates that reason only before a tool call."""
    named = (pair for pair in _MARKERS.items() if pair[0] in template or pair[1] in template)
    return next((pair for pair in named if pair[0] != "<|START_THINKING|>"), None)


def is_marker(token: str) -> bool:
    return any(token + rest in pair for pair in _MARKERS.items() for rest in ("", "thought", "analysis"))


def final_answer(response: str, *, language: str, reasoning_open: bool = False, chat: bool = True) -> str:
    """The part of a response that is judged. It is empty when the reasoning never finished.

    `reasoning_open` says that the prompt opened the block; `chat=False` that the prompt was a text to complete.
    """
    if response.lstrip().startswith(_GRANITE[0]):
        response = response.partition(_GRANITE[1])[2]
    answer = response
    # Most responses hold no marker, and looking for their first characters is ten times as fast as the patterns.
    if reasoning_open or any(map(response.__contains__, _MARKER_SIGNS)):
        *reasoning, answer = _CLOSES.split(response)
        if reasoning_open and not reasoning:
            return ""
        answer = _OPENS.split(answer, maxsplit=1)[0]
        answer = _END_OF_TURN.split(_WRAPPERS.sub("", answer), maxsplit=1)[0]
    if not chat:
        answer = _own_question(language).split(answer, maxsplit=1)[0]
    return answer.strip()


@cache
def _own_question(code: str) -> re.Pattern[str]:
    """Where a base model starts on another question: a label, a prompt's wording, or a line that asks."""
    known = [languages.language(each) for each in {"en", code} if each in languages.codes()]
    labels = {"Q"} | {each.question_label.rstrip(" :：៖") for each in known}
    label = "|".join(map(re.escape, sorted(labels)))
    openings = {
        re.escape(text)
        for each in known
        for prompts in each.prompts.values()
        for text in (prompts.hint, prompts.instruction)
        if text
    }
    return re.compile(
        rf"(?:^|(?<=[.!?。។।؟۔။])[ ]?)[ \t*#]{{0,8}}(?:{label})[ ]?\d{{0,3}}[ *]{{0,3}}[:：៖]"
        rf"|\n(?:{'|'.join(sorted(openings))})"
        r"|(?<=\S)[ \t]{0,8}\n\s{0,8}[^\n.!。]{1,400}[?？؟][ \t]{0,8}$",
        re.MULTILINE,
    )
