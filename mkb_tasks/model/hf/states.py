"""Hidden states of prompts, equal to those of a plain forward pass over each one."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import torch
from lm_eval.models.huggingface import HFLM

from mkb_tasks.model.hf.capture import Capture
from mkb_tasks.model.hf.memory import Sizes, with_oom_retries
from mkb_tasks.model.hf.prefill import Prefill, plain_forward
from mkb_tasks.model.hf.trial import fast_path
from mkb_tasks.model.layers import Layers, choose_layers, choose_poolings
from mkb_tasks.model.prompt import Prompt
from probes.errors import UserError

Results = Iterator[tuple[Prompt, torch.Tensor]]
"""Each prompt with its states, as [pooling, layer, width]."""
SAMPLE = [Prompt((40, 41, 42), 1)]


class StateReader:
    """Packs prompts into a tree of shared prefixes if the model allows it, or else batches them plainly."""

    def __init__(self, lm: HFLM, *, layers: Layers = None, pooling: str = "last") -> None:
        if lm.backend != "causal":
            raise UserError(
                "Hidden states are dumped from decoder-only models, and this is an encoder-decoder."
            )
        self._lm = lm
        self._sizes = Sizes.for_device(lm.device)
        self.poolings = choose_poolings(pooling)
        self._sample = self._forward(SAMPLE)
        self.layers = choose_layers(layers, len(self._sample))
        shapes = {self._sample[layer].shape[2:] for layer in self.layers}
        if len(shapes) > 1 or len(next(iter(shapes))) != 1:
            raise UserError(
                f"The model's layers do not all have one state of one width: {sorted(map(list, shapes))}. "
                "Choose layers that do with layers=."
            )
        self.width: int = shapes.pop()[0]
        self.fast = fast_path(lm)

    def read(self, prompts: Sequence[Prompt]) -> torch.Tensor:
        """[prompt, pooling, layer, width] on the CPU, in the model's dtype."""
        found = dict(self.stream(prompts))
        return torch.stack([found[prompt] for prompt in prompts])

    def stream(self, prompts: Sequence[Prompt]) -> Results:
        """Yields states as they are computed, in no particular order."""
        left = dict.fromkeys(prompts)
        packable = [prompt for prompt in left if self.fast.takes(len(prompt.tokens))]
        for prompt, states in with_oom_retries(
            self._packed, sorted(packable, key=lambda p: tuple(p.tokens)), self._sizes
        ):
            del left[prompt]
            yield prompt, states
        yield from with_oom_retries(self._plain, sorted(left, key=lambda p: len(p.tokens)), self._sizes)

    def _packed(self, prompts: list[Prompt], sizes: Sizes) -> Results:
        """Stops early at a value that is not finite, which may have come from a neighbouring prompt."""
        self._sizes = sizes
        capture = Capture(self._lm, self.layers)
        prefill, start = Prefill(capture), 0
        while start < len(prompts):
            candidates = prompts[start : start + sizes.pack_tokens]
            count = len(
                prefill.run(((tuple(p.tokens), self._kept(p)) for p in candidates), sizes.pack_tokens).paths
            )
            pooled = self._pool(candidates[:count], torch.stack(capture.states, dim=1))
            if not pooled.sum(dtype=torch.float32).isfinite():
                return
            yield from zip(candidates[:count], pooled, strict=True)
            start += count

    def _plain(self, prompts: list[Prompt], sizes: Sizes) -> Results:
        """A batch has prompts of one length, so it needs no padding, whatever the model does with padding."""
        self._sizes = sizes
        for length, group in groupby(prompts, key=lambda prompt: len(prompt.tokens)):
            same, rows = list(group), max(1, 2 * sizes.pack_tokens // length)
            for start in range(0, len(same), rows):
                batch = same[start : start + rows]
                yield from self._pool_rows(batch, self._forward(batch))

    def _forward(self, batch: list[Prompt]) -> Sequence[torch.Tensor]:
        """[prompt, token, width] for every layer."""
        return plain_forward(self._lm, [prompt.tokens for prompt in batch]).hidden_states

    def _pool_rows(self, batch: list[Prompt], hidden: Sequence[torch.Tensor]) -> Results:
        # Counted from the end, as some adapters put virtual tokens in front.
        rows = [row for row, prompt in enumerate(batch) for _ in range(self._kept(prompt))]
        columns = [column for prompt in batch for column in range(-self._kept(prompt), 0)]
        kept = [hidden[layer][rows, columns].to(self._lm.device) for layer in self.layers]
        return zip(batch, self._pool(batch, torch.stack(kept, dim=1)), strict=True)

    def _kept(self, prompt: Prompt) -> int:
        return prompt.text_tokens if "mean" in self.poolings else 1

    def _pool(self, prompts: list[Prompt], kept: torch.Tensor) -> torch.Tensor:
        """From [kept token, layer, width], prompt after prompt, to [prompt, pooling, layer, width]."""
        if "mean" in self.poolings:
            texts = kept.float().split([prompt.text_tokens for prompt in prompts])
            pooled = torch.stack([torch.stack([text[-1], text.mean(dim=0)]) for text in texts])
        else:
            pooled = kept[:, None]
        return pooled.to("cpu", self._lm.model.dtype)
