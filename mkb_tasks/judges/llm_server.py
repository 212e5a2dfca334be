"""A judge model behind an OpenAI-compatible endpoint."""

import json
import os
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import Any
from urllib.parse import urlsplit

import openai

from mkb_tasks.judges import final_answer
from mkb_tasks.judges.llm import REASONING_TOKENS, Failure, count_setting
from probes.errors import UserError
from probes.identity import digest

OPENAI_URL = "https://api.openai.com/v1"
RETRIES = 4
FAILURES_TO_GIVE_UP = 8
PAUSE_SECONDS = 300
PATIENCE_SECONDS = 90
"""A rate limit is waited out while the server has replied this recently. Limits count by the minute at most."""
REPLIES_A_SLOT = 50
# These statuses blame one request, such as a filtered or overlong one, and say nothing of the server's health.
REQUEST_FAULTS = (400, 413, 422)


class ServerBackend:
    """Asks concurrently, with the client's retries. Slows down at a rate limit, and pauses after a run of failures."""

    def __init__(self, model: str, *, url: str | None) -> None:
        """Without `url`, the server and key are OPENAI_BASE_URL and OPENAI_API_KEY; with it, neither is used."""
        self._key_variable = "MKB_JUDGE_API_KEY" if url else "OPENAI_API_KEY"
        self._key = _read_key(self._key_variable, required=url is None)
        self._url = _checked_url(url or os.environ.get("OPENAI_BASE_URL") or OPENAI_URL, self._key_variable)
        self._client = openai.OpenAI(
            base_url=self._url,
            api_key=self._key or "none",
            max_retries=RETRIES,
            timeout=count_setting("MKB_JUDGE_TIMEOUT", 60),
        )
        self._headers = _headers_for_other_host(self._client, self._key) if url else {}
        self._workers = count_setting("MKB_JUDGE_CONCURRENCY", 8)
        self._options: dict[str, Any] = {
            "model": model,
            "temperature": 0,
            "max_tokens": count_setting("MKB_JUDGE_MAX_TOKENS", REASONING_TOKENS),
        }
        self._lock = threading.Condition()
        self._failures_in_a_row = self._busy = 0
        self._slots = float(self._workers)
        self._paused_until = self._last_reply = 0.0
        self._greet()
        # Two servers may hold different weights under one name.
        self.name = model if self._url == OPENAI_URL else f"{model}#{digest(self._url, digits=8)}"
        self.identity = json.dumps([self._url, self._options])

    def ask(self, prompts: Sequence[str]) -> Iterator[tuple[str, str | Failure]]:
        pool, self._last_reply = ThreadPoolExecutor(self._workers), time.monotonic()
        try:
            calls = {pool.submit(self._reply, prompt): prompt for prompt in prompts}
            for call in as_completed(calls):
                yield calls[call], call.result()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _greet(self) -> None:
        """Prove the address, key and model, and give up the options that hosted reasoning models refuse."""
        while True:
            try:
                self._complete("Reply with the word OK and nothing else.")
                return
            except Exception as error:
                refused = getattr(error, "param", None)
                if refused not in ("temperature", "max_tokens") or refused not in self._options:
                    raise UserError(
                        f"The judge at {urlsplit(self._url).netloc} does not work: {self._describe(error)}. "
                        f"Check the model's name, the URL (it usually ends in /v1) and {self._key_variable}."
                    ) from None
                value = self._options.pop(refused)
                if refused == "max_tokens":
                    self._options["max_completion_tokens"] = value

    def _complete(self, prompt: str) -> str:
        completion = self._client.chat.completions.create(
            messages=[{"role": "user", "content": prompt}], extra_headers=self._headers, **self._options
        )
        return final_answer(completion.choices[0].message.content or "", language="en")

    def _reply(self, prompt: str) -> str | Failure:
        if time.monotonic() < self._paused_until:
            return Failure(f"not sent, after {FAILURES_TO_GIVE_UP} failed calls in a row")
        try:
            reply = self._complete_in_turn(prompt)
        except Exception as error:  # A malformed body raises almost anything, and the run must survive it.
            if getattr(error, "status_code", None) not in REQUEST_FAULTS:
                self._count_failure()
            return Failure(self._describe(error))
        with self._lock:
            self._failures_in_a_row, self._last_reply = 0, time.monotonic()
            self._slots = min(self._slots + 1 / REPLIES_A_SLOT, self._workers)
        return reply

    def _complete_in_turn(self, prompt: str) -> str:
        while True:
            with self._lock:
                self._lock.wait_for(lambda: self._busy + 1 <= self._slots)
                self._busy += 1
            try:
                return self._complete(prompt)
            except openai.RateLimitError as error:
                if (
                    error.code == "insufficient_quota"
                    or time.monotonic() > self._last_reply + PATIENCE_SECONDS
                ):
                    raise
                self._slots = max(self._slots / 2, 1)
                time.sleep(1)
            finally:
                with self._lock:
                    self._busy -= 1
                    self._lock.notify_all()

    def _count_failure(self) -> None:
        with self._lock:
            self._failures_in_a_row += 1
            if self._failures_in_a_row >= FAILURES_TO_GIVE_UP:
                self._paused_until = time.monotonic() + PAUSE_SECONDS

    def _describe(self, error: Exception) -> str:
        if isinstance(error, openai.AuthenticationError | openai.PermissionDeniedError):
            return f"HTTP {error.status_code}, access refused"  # The body tends to quote part of the key.
        if isinstance(error, openai.APIStatusError):
            body = error.response.text.replace(self._key, "***") if self._key else error.response.text
            return f"HTTP {error.status_code} {body[:200]!a}"
        if isinstance(error, openai.APITimeoutError):
            return "no reply within MKB_JUDGE_TIMEOUT"
        if isinstance(error, openai.APIConnectionError):
            return "no connection"
        return "the reply was not a chat completion"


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


def _headers_for_other_host(client: openai.OpenAI, key: str) -> dict[str, Any]:
    """Take back what the client adds from OPENAI_* variables: the organisation, project and custom headers."""
    kept = ("accept", "content-type", "user-agent", "authorization")
    omitted = {name: openai.Omit() for name in client.default_headers if name.lower() not in kept}
    return {**omitted, "Authorization": f"Bearer {key}" if key else openai.Omit()}
