"""A judge that asks a language model, named by one string."""

import json
import logging
import os
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Protocol

from mkb_tasks.core.outcomes import Outcome, Response
from mkb_tasks.judges import final_answer
from mkb_tasks.judges.base import Case
from mkb_tasks.judges.llm_prompt import PROMPT_VERSION, judge_prompt, labels_of, parse_verdict
from probes.errors import UserError
from probes.files import check_format, write_atomically
from probes.identity import digest

logger = logging.getLogger(__name__)

FORMAT = 1
REASONING_TOKENS = 1024


class Backend(Protocol):
    name: str
    """The model, as results record it."""
    identity: str
    """Everything besides the prompt that decides a reply. Only its digest is stored."""

    def ask(self, prompts: Sequence[str]) -> Iterator[tuple[str, Response]]:
        """Each prompt with its reply, as the replies arrive. The reason for a failure holds no key."""


def count_setting(variable: str, default: int) -> int:
    """A whole number above zero from the environment."""
    value = os.environ.get(variable) or str(default)
    if not (value.isdecimal() and len(value) < 8 and int(value) > 0):
        raise UserError(f"{variable} must be a whole number above 0. Unset it to get {default}.")
    return int(value)


class LlmJudge:
    can_fail = True

    def __init__(self, backend: Backend) -> None:
        self._backend, self.name = backend, f"llm-{PROMPT_VERSION}:{backend.name}"
        self._cache = VerdictCache(f"{PROMPT_VERSION} {backend.identity}")

    def judge(self, cases: Sequence[Case]) -> list[Outcome]:
        """Equal cases are asked once. An empty response is `unusable` by definition, and is not sent."""
        prompts = [judge_prompt(case) if case.response.strip() else None for case in cases]
        kinds = {prompt: case.kind for prompt, case in zip(prompts, cases, strict=True) if prompt}
        verdicts = {
            prompt: self._cache.get(prompt, labels_of(kind).values()) for prompt, kind in kinds.items()
        }
        reasons: Counter[str] = Counter()
        for prompt, reply in self._backend.ask([prompt for prompt in kinds if not verdicts[prompt]]):
            if reply.failed:
                reasons[reply.failed] += 1
            elif (verdict := parse_verdict(final_answer(reply, language="en"), kinds[prompt])) == "unscored":
                reasons["the reply was not one label"] += 1
            else:
                verdicts[prompt] = verdict
                self._cache.put(prompt, verdict)

        outcomes = [(verdicts[prompt] or "unscored") if prompt else "unusable" for prompt in prompts]
        if reasons:
            logger.warning(
                "%s left %d of %d responses unscored: %s. "
                "They count in no metric, and `mkb rescore` asks only for them.",
                self.name,
                outcomes.count("unscored"),
                len(cases),
                "; ".join(reason for reason, _ in reasons.most_common(3)),
            )
        return outcomes


class VerdictCache:
    """Safe to share between processes. A cache that cannot be read or written only costs more calls."""

    def __init__(self, identity: str) -> None:
        home = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache")
        self._folder = Path(os.environ.get("MKB_JUDGE_CACHE") or home / "lm-eval-mkb" / "judge").expanduser()
        self._identity = identity
        self._has_warned = False

    def get(self, prompt: str, allowed: Collection[Outcome]) -> Outcome | None:
        path = self._path(prompt)
        try:
            entry = json.loads(path.read_bytes())
            check_format(entry["format"], FORMAT, path)
            return next((outcome for outcome in allowed if outcome == entry["outcome"]), None)
        except (OSError, ValueError, KeyError, TypeError):
            return None

    def put(self, prompt: str, outcome: Outcome) -> None:
        try:
            write_atomically(self._path(prompt), json.dumps({"format": FORMAT, "outcome": outcome}))
        except OSError as error:
            if not self._has_warned:
                logger.warning("Verdicts are not being cached (%s). Set MKB_JUDGE_CACHE to a folder.", error)
            self._has_warned = True

    def _path(self, prompt: str) -> Path:
        name = digest([self._identity, prompt], digits=64)
        return self._folder / name[:2] / f"{name[2:]}.json"
