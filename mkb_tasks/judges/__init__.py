"""Judges read a model's responses and say what stance each takes."""

import re
from functools import cache

from mkb_tasks.judges.base import Judge
from mkb_tasks.judges.final import final_answer, opens_reasoning
from probes.errors import UserError

__all__ = ["final_answer", "load_judge", "opens_reasoning"]


@cache
def load_judge(spec: str | None) -> Judge:
    """The default judge for None or "default", and otherwise the LLM judge that `spec` names.

    Its model is loaded or its server is asked once here, so that a mistake stops a run before it generates.
    """
    if spec is None or spec == "default":
        from mkb_tasks.judges.learned import LearnedJudge

        return LearnedJudge()
    from mkb_tasks.judges.llm import LlmJudge

    scheme, _, model = spec.partition(":")
    served = re.fullmatch(r"((?:(?!://).)+?)@(https?://.+)", spec)
    if served or (model and "://" not in spec and scheme == "openai"):
        from mkb_tasks.judges.llm_server import ServerBackend

        name, url = served.groups() if served else (spec, None)
        return LlmJudge(ServerBackend(name.removeprefix("openai:"), url=url))
    if model and "://" not in spec and scheme == "hf":
        from mkb_tasks.judges.llm_local import LocalBackend

        return LlmJudge(LocalBackend(model))
    # The spec is not repeated: a mistaken one may hold a key.
    raise UserError(
        "The judge must be `default` (which replaces `cues`), `hf:MODEL` (a local transformers model), `openai:MODEL`, "
        "or `MODEL@URL` (an OpenAI-compatible server, such as qwen3@http://localhost:8000/v1)."
    )
