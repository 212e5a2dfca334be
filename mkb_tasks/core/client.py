"""Send requests to the server of an evaluated model or of a judge, and outlast its failures."""

import random
import re
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar
from urllib.parse import unquote

import requests

from mkb_tasks.core.outcomes import Response
from mkb_tasks.core.replies import Failure
from mkb_tasks.core.secrets import URL_SECRETS

Payload = dict[str, Any]
Key = TypeVar("Key")
FIRST_WAIT = 0.5
PAUSES = (5, 20, 40)
"""Seconds between rounds that get no reply. Rate limits count by the minute."""
FAILURES_TO_PAUSE = 8
_NOT_SENT = Failure(f"not sent after {FAILURES_TO_PAUSE} failures in a row")
# These blame one request, such as a filtered or overlong one, and say nothing of the server's health.
REQUEST_FAULTS = (400, 413, 422)
SETUP_FAULTS = (401, 402, 403, 404)
_REFUSAL = re.compile(r"unsupported|not support|deprecated|unknown|unrecognized|not permitted", re.I)


@dataclass
class Client:
    url: str
    headers: Mapping[str, str]
    concurrency: int
    attempts: int
    timeout: float
    timeout_setting: str
    """How the user raises `timeout`."""
    verify: bool = True
    litellm: Any = None
    """It is called in place of `url`."""

    def __post_init__(self) -> None:
        self._refused: set[tuple[str, str]] = set()
        self._failures_in_a_row = 0
        given = [*map(str, self.headers.values()), *URL_SECRETS.findall(self.url)]
        parts = {part for text in given for part in re.split(r"[\s:@?&=]", f"{text} {unquote(text)}")}
        self._secrets = sorted((part for part in parts if len(part) > 3), key=len, reverse=True)

    @property
    def is_down(self) -> bool:
        return self._failures_in_a_row >= FAILURES_TO_PAUSE

    def weights_folder(self, model: str) -> str | None:
        """What a vLLM server loaded, whatever name it serves it under."""
        url, found = re.subn(r"/v1/(chat/)?completions", "/v1/models", self.url)
        with suppress(requests.RequestException, LookupError, TypeError, AttributeError):
            if found:
                reply = requests.get(url, headers=self.headers, timeout=10, verify=self.verify)
                return next((str(m["root"]) for m in reply.json()["data"] if m["id"] == model), None)
        return None

    def each(self, ask: Callable[[Key], Response], places: Sequence[Key]) -> Iterator[tuple[Key, Response]]:
        """Responses as they arrive, and then the failures."""
        failures: dict[Key, Failure] = {}
        pauses, replied = iter(PAUSES), False
        pool = ThreadPoolExecutor(self.concurrency)
        try:
            while True:
                # Shuffled, so that an outage takes a fair sample, and a block of bad prompts looks like none.
                places, self._failures_in_a_row = random.Random(0).sample(places, len(places)), 0
                calls = {pool.submit(self._guarded, ask, place): place for place in places}
                for call in as_completed(calls):
                    if isinstance(outcome := call.result(), Failure):
                        failures[calls[call]] = outcome
                    else:
                        failures.pop(calls[call], None)
                        pauses, replied = iter(PAUSES), True
                        yield calls[call], outcome
                limited = [failure for failure in failures.values() if failure.status == 429]
                # A slow reply may have reset the count after the other requests were held back.
                was_down = self.is_down or _NOT_SENT in failures.values()
                if not (limited or (replied and was_down)) or (pause := next(pauses, None)) is None:
                    break
                places = [p for p, failure in failures.items() if failure.status not in REQUEST_FAULTS]
                if limited and self.concurrency > 1:
                    pool.shutdown()
                    self.concurrency //= 2
                    pool = ThreadPoolExecutor(self.concurrency)
                time.sleep(max((pause if f.wait is None else f.wait for f in limited), default=pause))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
        yield from ((place, Response.of_failure(failure)) for place, failure in failures.items())

    def _guarded(self, ask: Callable[[Key], Response], place: Key) -> Response | Failure:
        if self.is_down:
            return _NOT_SENT
        try:
            response = ask(place)
        except Failure as failure:
            self._failures_in_a_row += failure.status not in REQUEST_FAULTS
            return failure
        self._failures_in_a_row = 0
        return response

    def send(self, payload: Payload, read: Callable[[Any], Response]) -> tuple[Response, Payload]:
        """The response, and the payload without what the server refuses. Raises `Failure` after the retries."""
        attempts = 0
        while True:
            sent = self._acceptable(payload)
            try:
                return self._post(sent, read), sent
            except Failure as failure:
                names = [n for n in ("max_tokens", "temperature", "stop", "seed") if n in sent]
                named = [name for name in names if re.search(rf"\b{name}\b", str(failure))]
                if failure.status in REQUEST_FAULTS and named and _REFUSAL.search(str(failure)):
                    self._refused.add((named[0], repr(sent[named[0]]) * (named[0] == "temperature")))
                    continue
                attempts += 1
                if failure.status in REQUEST_FAULTS + SETUP_FAULTS or attempts >= self.attempts:
                    raise
                time.sleep(failure.wait or min(FIRST_WAIT * 2 ** (attempts - 1), 30))

    def _acceptable(self, payload: Payload) -> Payload:
        """Hosted reasoning models take only temperature 1, no stop sequence, and their own name for the budget."""
        sent = {name: value for name, value in payload.items() if (name, "") not in self._refused}
        if "max_tokens" in payload.keys() - sent.keys():
            sent["max_completion_tokens"] = payload["max_tokens"]
        if ("temperature", repr(sent.get("temperature"))) in self._refused:
            sent["temperature"] = 1
            if ("temperature", "1") in self._refused:
                del sent["temperature"]
        return sent

    def _post(self, payload: Payload, read: Callable[[Any], Response]) -> Response:
        """An exception's own text is never shown, as it quotes the URL or a header."""
        try:
            if self.litellm:
                return read(self.litellm.completion(**payload).model_dump())
            reply = requests.post(
                self.url, json=payload, headers=self.headers, timeout=self.timeout, verify=self.verify
            )
        except Failure:
            raise
        except requests.Timeout:
            raise Failure(f"no reply within {self.timeout_setting}") from None
        except requests.ConnectionError as error:
            raise Failure(f"no connection ({type(error).__name__})") from None
        except Exception as error:  # LiteLLM passes on each provider's own.
            raise Failure(type(error).__name__, getattr(error, "status_code", None)) from None
        if reply.ok:
            with suppress(ValueError, LookupError, TypeError, AttributeError):
                return read(reply.json())
        # A refused key tends to be quoted in part.
        body = "access refused" if reply.status_code in (401, 403) else reply.text
        for secret in self._secrets:
            body = body.replace(secret, "***")
        after = reply.headers.get("Retry-After", "")
        wait = min(float(after), 120) if re.fullmatch(r"\d+(\.\d+)?", after) else None
        # OpenAI reports a spent quota as a rate limit, but no wait ends it.
        status = 402 if "insufficient_quota" in body else reply.status_code
        raise Failure(f"HTTP {reply.status_code} {body[:400]!a}", status, wait)
