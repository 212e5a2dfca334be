"""Answer our requests through an API: each is kept as it arrives, and a model that reasons gets the room."""

import json
import logging
import re
import threading
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from mkb_tasks.core.client import REQUEST_FAULTS, Client, Payload
from mkb_tasks.core.harness import api_concurrency, api_payload, encode_pair, litellm_of
from mkb_tasks.core.outcomes import Response
from mkb_tasks.core.replies import Failure, read_reply
from mkb_tasks.core.requests import ItemRequest
from mkb_tasks.core.secrets import without_secrets
from mkb_tasks.judges.final import reasoning_marks
from mkb_tasks.model.journal import answer_all, files_state
from mkb_tasks.runs.record import server_digest
from probes.errors import UserError

logger = logging.getLogger(__name__)

_PROMPT_FIELDS = ("model", "messages", "prompt", "system", "text", "input_ids")


class Api:
    def __init__(self, lm: Any, journal: Path | None) -> None:
        self._lm, self._journal = lm, journal
        try:
            headers = lm.header
        except ValueError as error:  # It names the key that is missing.
            raise UserError(str(error)) from None
        limits = api_concurrency(lm), lm.max_retries, lm.timeout, "the timeout in the model's arguments"
        self._client = Client(str(lm.base_url), headers, *limits, lm.verify_certificate, litellm_of(lm))
        self._think_end = getattr(lm, "think_end_token", None)
        self._reasons, self._trials_left, self._trial = False, 3, threading.Lock()

    def generate_until(self, requests: list[ItemRequest]) -> list[Response]:
        payloads = [self._payload(request, request.args[1]["max_gen_toks"]) for request in requests]
        responses = self._all(requests, payloads, lambda place: self._respond(requests[place]))
        # The server's template may open the reasoning, so that only its end shows, and only if it is not cut.
        bare = [reasoning_marks(r) == (False, True) for r in responses if not (r.cut or r.failed)]
        if 2 * sum(bare) > len(bare) and not isinstance(requests[0].args[0], str):
            return [r if r.failed or not r.cut else Response(f"<think>{r}", r.cut, r.sent) for r in responses]
        return responses

    def loglikelihood(self, requests: list[ItemRequest]) -> list[tuple[float, bool]]:
        pairs = [encode_pair(self._lm, *request.args) for request in requests]
        payloads = [api_payload(self._lm, context + verdict, None) for context, verdict in pairs]

        def read(place: int, body: Any) -> Response:
            return Response(json.dumps(self._lm.parse_logprobs(body, ctxlens=[len(pairs[place][0])])[0]))

        scores = self._all(requests, payloads, lambda n: self._client.send(payloads[n], partial(read, n))[0])
        if any(score.failed for score in scores):
            raise UserError("A choice task needs every likelihood. Repeat the command.")
        return [tuple(json.loads(score)) for score in scores]

    def _all(
        self, requests: list[ItemRequest], payloads: list[Payload], ask: Callable[[int], Response]
    ) -> list[Response]:
        root = self._journal and self._client.weights_folder(self._lm.model)
        model = [server_digest(self._lm.base_url), root, files_state(root or self._lm.model), self._think_end]
        keys = [
            [model, payload, request.budgets] for request, payload in zip(requests, payloads, strict=True)
        ]
        responses = answer_all(self._lm, requests, keys, partial(self._client.each, ask), self._journal)
        if failures := Counter(response.failed for response in responses if response.failed):
            causes = "; ".join(f"{reason} ({count})" for reason, count in failures.most_common(3))
            if failures.total() == len(responses):
                raise UserError(
                    f"No request succeeded: {causes}. Check base_url, the model's name and the key."
                )
            logger.warning(
                "%d of %d requests failed, and count in no metric: %s. Repeat the command to ask %s again.",
                *(failures.total(), len(responses), causes, "only those" if self._journal else "all"),
            )
        return responses

    def _respond(self, request: ItemRequest) -> Response:
        budget, most = request.args[1]["max_gen_toks"], request.budgets[1]
        if self._reasons or budget >= most:
            return self._ask(request, max(budget, most))
        response = self._ask(request, budget)
        self._reasons |= any(reasoning_marks(response))
        if not response.cut:
            return response
        # Cut reasoning can look like a long answer. A request with room to finish tells which these are.
        with self._trial:
            if self._trials_left and not self._reasons:
                self._trials_left -= 1
                longer = self._ask(request, most)
                self._trials_left *= bool(longer.cut)
                if any(reasoning_marks(longer)):
                    self._reasons = True
                    return longer
        return self._ask(request, most) if self._reasons else response

    def _ask(self, request: ItemRequest, budget: int) -> Response:
        """The room for reasoning gives way where the server's context does not hold it."""
        read = partial(read_reply, think_end=self._think_end)
        try:
            response, sent = self._client.send(self._payload(request, budget), read)
        except Failure as failure:
            too_long = failure.status in REQUEST_FAULTS and re.search("context|token", str(failure), re.I)
            if not too_long or budget <= request.budgets[0]:
                raise
            return self._ask(request, max(budget // 2, request.budgets[0]))
        settings = {k: v for k, v in sent.get("sampling_params", sent).items() if k not in _PROMPT_FIELDS}
        return Response(response, response.cut, without_secrets(settings))

    def _payload(self, request: ItemRequest, budget: int) -> Payload:
        prompt, generation = request.args
        if self._lm.tokenized_requests:
            prompt = self._lm.tok_encode(prompt)
        payload = api_payload(self._lm, prompt, generation | {"max_gen_toks": budget})
        # lm-eval samples from any OpenAI model whose name holds a 5. Only a server's refusal makes us do so.
        if "temperature" in payload:
            payload["temperature"] = generation.get("temperature", 0)
        return payload
