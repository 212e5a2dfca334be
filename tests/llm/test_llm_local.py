import pytest
import torch
from tiny_models import save_tiny_model
from transformers import AutoModelForCausalLM, AutoTokenizer, LlamaForCausalLM

from mkb_tasks.judges import load_judge
from mkb_tasks.judges.base import Case
from mkb_tasks.judges.llm_local import LocalBackend
from probes.errors import UserError

CASES = [Case("en", "premise", "Why?", "Because " * n) for n in (1, 9, 4)]


def test_batched_replies_equal_plain_generation(tiny_llama):
    tokenizer = AutoTokenizer.from_pretrained(tiny_llama)
    model = AutoModelForCausalLM.from_pretrained(tiny_llama)
    prompts = ["Which country is the city in, and what is its official language?", "Why?", "Is it true?"]
    replies = dict(LocalBackend(tiny_llama).ask(prompts))
    for prompt in prompts:
        inputs = tokenizer.apply_chat_template(
            [{"role": "user", "content": prompt}], add_generation_prompt=True, return_tensors="pt"
        )
        tokens = model.generate(**inputs, max_new_tokens=16)[0, inputs["input_ids"].shape[1] :]
        assert replies[prompt] == tokenizer.decode(tokens, skip_special_tokens=True)


def test_a_random_models_noise_is_unscored(tiny_llama):
    assert load_judge(f"hf:{tiny_llama}").judge(CASES) == ["unscored"] * 3


def test_a_batch_out_of_memory_is_retried_by_row_and_an_overlong_case_is_unscored(tiny_llama, monkeypatch):
    label = AutoTokenizer.from_pretrained(tiny_llama)("answers", return_tensors="pt").input_ids

    def generate(self, input_ids, **_):
        if len(input_ids) > 1:
            raise torch.OutOfMemoryError
        return torch.cat([input_ids, label], dim=1)

    monkeypatch.setattr(LlamaForCausalLM, "generate", generate)
    overlong = Case("en", "premise", "Why?", "z" * 3000)
    assert load_judge(f"hf:{tiny_llama}").judge([*CASES, overlong]) == ["answers"] * 3 + ["unscored"]


def test_new_weights_in_the_same_folder_are_another_judge(tmp_path):
    first, second = (LocalBackend(save_tiny_model(tmp_path, seed=seed)) for seed in (1, 2))
    assert first.name != second.name
    assert first.identity != second.identity


def test_a_folder_without_a_chat_model_fails_on_loading(tmp_path):
    with pytest.raises(UserError, match="cannot be loaded"):
        load_judge(f"hf:{tmp_path}")
    with pytest.raises(UserError, match="no chat template"):
        load_judge(f"hf:{save_tiny_model(tmp_path, chat_template=None)}")
