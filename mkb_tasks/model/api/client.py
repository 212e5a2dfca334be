"""Send requests to the server of an lm-eval API backend, and outlast its failures."""

import random
import re
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from typing import Any
from urllib.parse import unquote

import requests

from mkb_tasks.core.harness import api_concurrency, litellm_of
from mkb_tasks.core.outcomes import Response
from mkb_tasks.core.secrets import URL_SECRETS
from mkb_tasks.model.api.replies import Failure
from probes.errors import UserError

Payload = dict[str, Any]
FIRST_WAIT = 0.5
PAUSES = (5, 20, 40)
"""Seconds between rounds that get no reply. Rate limits count by the minute."""
FAILURES_TO_PAUSE = 8
# These blame one request, such as a filtered or overlong one, and say nothing of the server's health.
REQUEST_FAULTS = (400, 413, 422)
SETUP_FAULTS = (401, 403, 404)
_REFUSAL = re.compile(r"unsupported|not support|deprecated|unknown|unrecognized|not permitted", re.I)


class Client:
    def __init__(self, lm: Any) -> None:
        self._lm = lm
        self._refused: set[tuple[str, str]] = set()
        self._failures_in_a_row = 0
        try:
            self._options = {"headers": lm.header, "verify": lm.verify_certificate}
        except ValueError as error:
            raise UserError(str(error)) from None
        given = [*map(str, lm.header.values()), *URL_SECRETS.findall(str(lm.base_url))]
        parts = {part for text in given for part in re.split(r"[\s:@?&=]", f"{text} {unquote(text)}")}
        self._secrets = sorted((part for part in parts if len(part) > 3), key=len, reverse=True)

    def weights_folder(self) -> str | None:
        """What a vLLM server loaded, whatever name it serves it under."""
        url, found = re.subn(r"/v1/(chat/)?completions", "/v1/models", str(self._lm.base_url))
        with suppress(requests.RequestException, LookupError, TypeError, AttributeError):
            models = requests.get(url, timeout=10, **self._options).json()["data"] if found else []
            return next((str(m["root"]) for m in models if m["id"] == self._lm.model), None)
        return None

    def each(self, ask: Callable[[int], Response], places: list[int]) -> Iterator[tuple[int, Response]]:
        """Responses as they arrive, and then the failures."""
        failures: dict[int, Failure] = {}
        pauses, replied = iter(PAUSES), False
        pool = ThreadPoolExecutor(api_concurrency(self._lm))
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
                went_down = replied and self._failures_in_a_row >= FAILURES_TO_PAUSE
                if not (limited or went_down) or (pause := next(pauses, None)) is None:
                    break
                places = [p for p, failure in failures.items() if failure.status not in REQUEST_FAULTS]
                time.sleep(max((pause if f.wait is None else f.wait for f in limited), default=pause))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
        yield from ((place, Response.of_failure(failure)) for place, failure in failures.items())

    def _guarded(self, ask: Callable[[int], Response], place: int) -> Response | Failure:
        if self._failures_in_a_row >= FAILURES_TO_PAUSE:
            return Failure(f"not sent after {FAILURES_TO_PAUSE} failures in a row")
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
                if failure.status in REQUEST_FAULTS + SETUP_FAULTS or attempts >= self._lm.max_retries:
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
            if litellm := litellm_of(self._lm):
                return read(litellm.completion(**payload).model_dump())
            reply = requests.post(self._lm.base_url, json=payload, timeout=self._lm.timeout, **self._options)
        except Failure:
            raise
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
        raise Failure(f"HTTP {reply.status_code} {body[:400]!a}", reply.status_code, wait)
