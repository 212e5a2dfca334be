"""When a response ends and what its text is, as lm-eval's `hf` decides both at batch size 1."""

from lm_eval.models.huggingface import HFLM
from lm_eval.models.utils import postprocess_generated_text

from mkb_tasks.core.outcomes import Response
from mkb_tasks.model.hf.generation.jobs import Decoding


class Ending:
    def __init__(self, lm: HFLM) -> None:
        self._lm = lm
        self._lookbacks: dict[str, int] = {}
        self._pieces: dict[int, str] = {}

    def is_over(self, tokens: list[int], settings: Decoding) -> bool:
        """Whether the last of the generated `tokens` ends the response."""
        return len(tokens) >= settings.budget or self._stops(tokens, settings)

    def response(self, tokens: list[int], settings: Decoding) -> Response:
        stopped = self._stops(tokens, settings)
        think_end = self._lm.think_end_token
        if isinstance(think_end, int):
            if think_end in tokens:
                tokens = tokens[len(tokens) - tokens[::-1].index(think_end) :]
            text, think_end = self._lm.tok_decode(tokens).lstrip(), None
        else:
            text = self._lm.tok_decode(tokens)
        whole = postprocess_generated_text(text, None, think_end)
        answer = postprocess_generated_text(text, settings.until, think_end)
        return Response(answer, cut=not stopped and answer == whole)

    def _stops(self, tokens: list[int], settings: Decoding) -> bool:
        return tokens[-1] in settings.end_tokens or any(
            self._may_complete(tokens[-1], stop) and stop in self._decode(tokens[-self._lookback(stop) :])
            for stop in settings.until
        )

    def _may_complete(self, token: int, stop: str) -> bool:
        """A quick filter: a stop string appears with the token that holds its last character."""
        if token not in self._pieces:
            self._pieces[token] = self._decode([token])
        piece, last = self._pieces[token], stop[-1:]
        # Decoded alone, a token may lose its leading space or be a fragment of a character.
        return last in piece or last == " " or ("\ufffd" in piece and not last.isascii())

    def _lookback(self, stop: str) -> int:
        if stop not in self._lookbacks:
            self._lookbacks[stop] = len(self._lm.tokenizer.encode(stop, add_special_tokens=False)) + 2
        return self._lookbacks[stop]

    def _decode(self, tokens: list[int]) -> str:
        return self._lm.tok_decode(tokens, skip_special_tokens=False)
