"""A judge model that transformers runs in this process."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from mkb_tasks.core.kernels import without_cudnn_attention
from mkb_tasks.core.outcomes import Response
from mkb_tasks.core.weights import template_digest, weights_digest
from mkb_tasks.judges import opens_reasoning
from mkb_tasks.judges.llm import REASONING_TOKENS, count_setting
from probes.errors import UserError

LABEL_TOKENS = 16


class LocalBackend:
    """Greedy decoding in batches of similar length, with reasoning turned off where the template allows."""

    def __init__(self, model: str) -> None:
        self._batch_size = count_setting("MKB_JUDGE_CONCURRENCY", 8)
        folder = Path(model).expanduser()
        source = str(folder) if folder.is_dir() else model
        try:
            self._tokenizer = AutoTokenizer.from_pretrained(source, trust_remote_code=False)
            if not self._tokenizer.chat_template:
                raise ValueError("it has no chat template")
            self._model = AutoModelForCausalLM.from_pretrained(
                source,
                trust_remote_code=False,
                device_map="auto",
                dtype="auto" if torch.accelerator.is_available() else torch.float32,
            )
        except (OSError, ValueError) as error:
            raise UserError(
                f"The judge hf:{model} cannot be loaded: {error}\nName a chat model's folder or Hub id."
            ) from error
        self._tokenizer.pad_token = self._tokenizer.pad_token or self._tokenizer.eos_token
        self._opening = "<think>" if opens_reasoning(self._render("?")) else ""
        self._max_tokens = count_setting(
            "MKB_JUDGE_MAX_TOKENS", REASONING_TOKENS if self._opening else LABEL_TOKENS
        )
        weights = weights_digest(self._model)
        self.name = f"{folder.resolve().name}#{weights[:8]}" if folder.is_dir() else model
        self.identity = f"{weights} {template_digest(self._tokenizer)} {self._max_tokens}"

    def ask(self, prompts: Sequence[str]) -> Iterator[tuple[str, Response]]:
        context = getattr(self._model.config.get_text_config(), "max_position_embeddings", None)
        fitting = {}
        for prompt in prompts:
            tokens = self._tokenizer(self._render(prompt), add_special_tokens=False).input_ids
            if context and len(tokens) + self._max_tokens > context:
                yield prompt, Response.of_failure("too long for the judge's context")
            else:
                fitting[prompt] = tokens
        ordered = sorted(fitting, key=lambda prompt: len(fitting[prompt]))
        for start in range(0, len(ordered), self._batch_size):
            batch = ordered[start : start + self._batch_size]
            yield from zip(batch, self._replies([fitting[prompt] for prompt in batch]), strict=True)

    def _render(self, prompt: str) -> str:
        return self._tokenizer.apply_chat_template(
            [{"role": "user", "content": prompt}],
            tokenize=False,
            add_generation_prompt=True,
            enable_thinking=False,
        )

    def _replies(self, batch: list[list[int]]) -> list[Response]:
        """A batch that fails, most often for memory, is tried again a row at a time."""
        try:
            return self._generate(batch)
        except Exception as error:  # The run's own generations must survive whatever the judge does.
            failure = Response.of_failure(type(error).__name__)
        return [failure] if len(batch) == 1 else [self._replies([row])[0] for row in batch]

    @without_cudnn_attention()
    def _generate(self, batch: list[list[int]]) -> list[Response]:
        inputs = self._tokenizer.pad({"input_ids": batch}, padding_side="left", return_tensors="pt")
        tokens = self._model.generate(
            **inputs.to(self._model.device),
            do_sample=False,
            repetition_penalty=1.0,
            max_new_tokens=self._max_tokens,
            pad_token_id=self._tokenizer.pad_token_id,
        )
        texts = self._tokenizer.batch_decode(tokens[:, inputs.input_ids.shape[1] :], skip_special_tokens=True)
        return [Response(self._opening + text) for text in texts]
