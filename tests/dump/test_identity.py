import random

import pytest
import torch
from dump_cases import new_tokenizer
from peft import LoraConfig, get_peft_model
from tiny_models import tiny_model

from mkb_tasks.core.weights import hub_commit, model_settings, signs_digest, template_digest, weights_digest


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_the_smallest_change_to_any_one_weight_changes_the_digest(dtype):
    model, rng = tiny_model(new_tokenizer()).to(dtype), random.Random(0)
    original = weights_digest(model)
    for weight in [*model.parameters()] * 2:
        raw = weight.data.view(-1).view(torch.uint8)
        at, bit = rng.randrange(len(raw)), 1 << rng.randrange(8)
        raw[at] ^= bit
        assert weights_digest(model) != original
        raw[at] ^= bit
    assert weights_digest(model) == original


@pytest.mark.parametrize("change", [torch.neg, torch.fliplr, torch.flipud])
def test_rearranged_weights_change_the_digest(change):
    model = tiny_model(new_tokenizer())
    original, weight = weights_digest(model), model.get_input_embeddings().weight
    weight.data = change(weight.data)
    assert weights_digest(model) != original


def test_weights_kept_in_buffers_count_as_in_a_quantised_model():
    model = tiny_model(new_tokenizer())
    model.model.norm.register_buffer("qweight", torch.zeros(5, dtype=torch.int32))
    original = weights_digest(model)
    model.model.norm.qweight[2] = 1
    assert weights_digest(model) != original


def test_the_scale_of_an_adapter_counts():
    def adapted(alpha):
        adapter = LoraConfig(task_type="CAUSAL_LM", init_lora_weights=False, lora_alpha=alpha)
        return weights_digest(get_peft_model(tiny_model(new_tokenizer()), adapter))

    assert adapted(8) == adapted(8) != adapted(16)


def test_settings_hold_no_free_text():
    settings = model_settings(tiny_model(new_tokenizer(), access_key="hunter2").config)
    assert settings["hidden_act"] == "silu"
    assert "hunter2" not in str(settings)


def test_a_tokenizer_without_a_template_has_no_digest():
    tokenizer = new_tokenizer()
    assert template_digest(tokenizer) != template_digest(new_tokenizer("other"))
    tokenizer.chat_template = None
    assert template_digest(tokenizer) is None


def test_signs_survive_every_cast_but_not_a_small_change_to_one_tensor():
    model = tiny_model(new_tokenizer())
    weight = model.model.layers[1].mlp.up_proj.weight
    weight.data[0, :2] = torch.tensor([-1e-30, 1e-30])
    original = signs_digest(model)
    for dtype in (torch.float64, torch.bfloat16, torch.float16, torch.float32):
        assert signs_digest(model.to(dtype)) == original
    weight.data += 1e-3 * torch.randn_like(weight)
    assert signs_digest(model) != original


def test_the_commit_of_a_hub_model_comes_from_the_cache(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    commit, repository = "12ab" * 10, tmp_path / "models--example--model"
    for path in (repository / "refs" / "main", repository / "snapshots" / commit / "config.json"):
        path.parent.mkdir(parents=True)
        path.write_text(commit)
    assert hub_commit("example/model", "main") == commit
    assert hub_commit(str(tmp_path), "main") is None
    assert hub_commit(str(tmp_path / "since deleted"), "main") is None
