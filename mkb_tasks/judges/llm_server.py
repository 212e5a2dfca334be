"""A judge model behind an OpenAI-compatible endpoint."""

import json
import os
import time
from collections.abc import Iterator, Sequence
from urllib.parse import urlsplit

from mkb_tasks.core.client import Client, Payload
from mkb_tasks.core.outcomes import Response
from mkb_tasks.core.replies import Failure, read_reply
from mkb_tasks.judges.llm import REASONING_TOKENS, count_setting
from probes.errors import UserError
from probes.identity import digest

OPENAI_URL = "https://api.openai.com/v1"
OPENAI_HEADERS = {"OpenAI-Organization": "OPENAI_ORG_ID", "OpenAI-Project": "OPENAI_PROJECT_ID"}
ATTEMPTS = 5
PAUSE_SECONDS = 300
"""For which a server that is down is left alone, so that not every task of a run waits for it."""


class ServerBackend:
    def __init__(self, model: str, *, url: str | None) -> None:
        """Without `url`, the server and key are OPENAI_BASE_URL and OPENAI_API_KEY; with it, neither is used."""
        variable = "MKB_JUDGE_API_KEY" if url else "OPENAI_API_KEY"
        headers = {name: os.environ[v] for name, v in OPENAI_HEADERS.items() if os.environ.get(v) and not url}
        if key := _read_key(variable, required=url is None):
            headers["Authorization"] = f"Bearer {key}"
        url = _checked_url(url or os.environ.get("OPENAI_BASE_URL") or OPENAI_URL, variable)
        limits = count_setting("MKB_JUDGE_CONCURRENCY", 8), ATTEMPTS, count_setting("MKB_JUDGE_TIMEOUT", 60)
        self._client = Client(f"{url}/chat/completions", headers, *limits, "MKB_JUDGE_TIMEOUT")
        budget = count_setting("MKB_JUDGE_MAX_TOKENS", REASONING_TOKENS)
        self._options, self._paused_until = {"model": model, "temperature": 0, "max_tokens": budget}, 0.0
        try:
            _, accepted = self._send("Reply with the word OK and nothing else.")
        except Failure as failure:
            raise UserError(
                f"The judge at {urlsplit(url).netloc} does not work: {failure}. "
                f"Check the model's name, the URL (it usually ends in /v1) and {variable}."
            ) from None
        # Two servers may hold different weights under one name.
        self.name = model if url == OPENAI_URL else f"{model}#{digest(url, digits=8)}"
        self.identity = json.dumps([url, {k: v for k, v in accepted.items() if k != "messages"}])

    def ask(self, prompts: Sequence[str]) -> Iterator[tuple[str, Response]]:
        if time.monotonic() < self._paused_until:
            yield from (
                (prompt, Response.of_failure("not sent, as the server is down")) for prompt in prompts
            )
        else:
            yield from self._client.each(lambda prompt: self._send(prompt)[0], prompts)
            self._paused_until = time.monotonic() + PAUSE_SECONDS * self._client.is_down

    def _send(self, prompt: str) -> tuple[Response, Payload]:
        return self._client.send(
            {"messages": [{"role": "user", "content": prompt}], **self._options}, read_reply
        )


def _read_key(variable: str, *, required: bool) -> str:
    key = os.environ.get(variable, "").strip()
    if required and not key:
        raise UserError(f"An `openai:` judge needs its key in {variable}.")
    if not (key.isascii() and key.isprintable()):
        raise UserError(f"{variable} holds characters that no key has. Set it again.")
    return key


def _checked_url(url: str, key_variable: str) -> str:
    """lm-eval copies `--metadata` into its results file, so a URL that could hold a secret is refused."""
    if any(mark in url for mark in "@?#"):
        raise UserError(f"The judge's URL must hold no password or query. Put the key in {key_variable}.")
    try:
        parts = urlsplit(url)
        is_valid = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid or not url.isprintable():
        raise UserError("The judge's URL is not valid. It looks like http://localhost:8000/v1.")
    return url.rstrip("/").removesuffix("/chat/completions")
