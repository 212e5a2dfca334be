"""The default judge's network: mDeBERTa-v3-base over windows of a response, each beside the question.

transformers' own forward pass scores all 512 relative positions for every row, and takes half as long again.
"""

import math
from collections.abc import Mapping, Sequence

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

LAYERS, HEADS, WIDTH = 12, 12, 768
PAD, START, SEPARATOR, CONTINUED = 0, 1, 2, 250101
RESPONSE_TOKENS, OVERLAP, QUESTION_TOKENS = 224, 24, 96
LONGEST = RESPONSE_TOKENS + QUESTION_TOKENS + 5
_BUCKETS, _FARTHEST = 256, 511


def windows(tokenizer: Tokenizer, question: str, response: str) -> list[list[int]]:
    """Overlapping pieces of about equal length that cover the response. A mark shows where it goes on."""
    asked, said = (tokenizer.encode(text, add_special_tokens=False).ids for text in (question, response))
    if len(asked) > QUESTION_TOKENS:
        asked = asked[: QUESTION_TOKENS // 3] + asked[-2 * QUESTION_TOKENS // 3 :]
    count = max(1, math.ceil((len(said) - OVERLAP) / (RESPONSE_TOKENS - OVERLAP)))
    step = math.ceil((len(said) - OVERLAP) / count)
    return [
        [
            START,
            *[CONTINUED] * (n > 0),
            *said[n * step : (n + 1) * step + OVERLAP],
            *[CONTINUED] * (n < count - 1),
            SEPARATOR,
            *asked,
            SEPARATOR,
        ]
        for n in range(count)
    ]


def pool_windows(outputs: Tensor) -> Tensor:
    """[window, stance + 1] to [stance]. The last column is a window's own say in the result."""
    return outputs[:, -1].softmax(0) @ outputs[:, :-1]


class Encoder:
    def __init__(
        self, base: Mapping[str, Tensor], ours: Mapping[str, Tensor], device: torch.device, dtype: torch.dtype
    ) -> None:
        """`ours` holds the head, and low-rank changes to `base` as `NAME.up` and `NAME.down`."""
        self.device, self.dtype = device, dtype
        # The embeddings are two thirds of the weights and are only looked up, so they stay where they are.
        self._embeddings = base["deberta.embeddings.word_embeddings.weight"]
        weights = {
            name.removeprefix("deberta.").removeprefix("encoder."): tensor.float()
            for name, tensor in {**base, **ours}.items()
            if tensor is not self._embeddings
        }
        self._positions = [tensor.to(device, dtype) for tensor in _position_keys_and_queries(weights)]
        for name in [name.removesuffix(".up") for name in weights if name.endswith(".up")]:
            change = weights.pop(f"{name}.up") @ weights.pop(f"{name}.down")
            weights[f"{name}.weight"] = weights[f"{name}.weight"] + change
        self.weights = {name: tensor.to(device, dtype) for name, tensor in weights.items()}

    def __call__(self, rows: Sequence[Sequence[int]]) -> Tensor:
        """[row, stance + 1]"""
        states, mask = self.embed(rows)
        return self.head(self.layers(states, mask, range(LAYERS)))

    def embed(self, rows: Sequence[Sequence[int]]) -> tuple[Tensor, Tensor]:
        """States [row, token, width], and which tokens are not padding."""
        tokens = torch.nn.utils.rnn.pad_sequence([torch.tensor(row) for row in rows], True, PAD)
        states = self._embeddings[tokens].to(self.device, self.dtype)
        return self._norm("embeddings", states), (tokens != PAD).to(self.device)

    def layers(self, states: Tensor, mask: Tensor, numbers: range) -> Tensor:
        padding = torch.zeros_like(mask, dtype=self.dtype).masked_fill(~mask, -math.inf)[:, None]
        for number in numbers:
            name = f"layer.{number}"
            # The head reads only the first token.
            kept = 1 if number == LAYERS - 1 else states.shape[1]
            attended = self._attend(number, states, padding, kept)
            attended = self.linear(f"{name}.attention.output.dense", attended)
            states = self._norm(f"{name}.attention.output", states[:, :kept] + attended)
            inner = functional.gelu(self.linear(f"{name}.intermediate.dense", states))
            states = self._norm(f"{name}.output", states + self.linear(f"{name}.output.dense", inner))
        return states

    def head(self, states: Tensor) -> Tensor:
        return self.linear("classifier", functional.gelu(self.linear("pooler.dense", states[:, 0]))).float()

    def linear(self, name: str, inputs: Tensor) -> Tensor:
        return functional.linear(inputs, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"])

    def _norm(self, name: str, states: Tensor) -> Tensor:
        scale, shift = (self.weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(states, (WIDTH,), scale, shift, 1e-7)

    def _attend(self, number: int, states: Tensor, padding: Tensor, kept: int) -> Tensor:
        """DeBERTa's disentangled attention, from the first `kept` tokens."""
        rows, length, _ = states.shape
        queries, keys, values = (
            self.linear(f"layer.{number}.attention.self.{part}_proj", states)
            .view(rows, length, HEADS, -1)
            .permute(2, 0, 1, 3)
            .contiguous()
            for part in ("query", "key", "value")
        )  # [head, row, token, feature]
        position_keys, position_queries = self._positions[number][:, :, LONGEST - length : LONGEST + length]
        scores = (
            queries[:, :, :kept] @ keys.mT
            + _by_distance(queries, position_keys)[:, :, :kept]
            + _by_distance(keys, position_queries).mT[:, :, :kept]
        )
        shares = torch.add(padding, scores, alpha=(3 * WIDTH / HEADS) ** -0.5).softmax(-1)
        return (shares @ values).permute(1, 2, 0, 3).flatten(2)


def _by_distance(vectors: Tensor, positions: Tensor) -> Tensor:
    """[head, row, i, j]: vector i times `positions[j - i + length]`, by shifting each row of one product."""
    heads, rows, length, _ = vectors.shape
    products = (vectors.flatten(1, 2) @ positions.mT).view(heads, rows, -1)
    return products[..., length:].unflatten(-1, (length, 2 * length - 1))[..., :length]


def _position_keys_and_queries(weights: Mapping[str, Tensor]) -> list[Tensor]:
    """For each layer, [2, head, distance, feature]. They come from the base weights, so training keeps them."""
    distances, near = torch.arange(-LONGEST, LONGEST), _BUCKETS // 2
    far = (torch.log(distances.abs() / near) / math.log(_FARTHEST / near) * (near - 1)).ceil() + near
    buckets = torch.where(distances.abs() <= near, distances, far * distances.sign()).long()
    table = functional.layer_norm(
        weights["rel_embeddings.weight"],
        (WIDTH,),
        weights["LayerNorm.weight"],
        weights["LayerNorm.bias"],
        1e-7,
    )

    def project(name: str, sign: int) -> Tensor:
        projected = functional.linear(table, weights[f"{name}.weight"], weights[f"{name}.bias"])
        return projected[_BUCKETS + sign * buckets].view(2 * LONGEST, HEADS, -1).transpose(0, 1)

    names = (f"layer.{number}.attention.self" for number in range(LAYERS))
    return [torch.stack([project(f"{n}.key_proj", -1), project(f"{n}.query_proj", 1)]) for n in names]
