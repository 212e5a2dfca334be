"""The x86 kernels against torch's own, and the dtype that a CPU is given."""

import json

import pytest
import torch
from generation_cases import tiny_lm
from tiny_models import tiny_model, tiny_tokenizer

from mkb_tasks.core import kernels
from mkb_tasks.model.hf import cpu
from mkb_tasks.model.hf.generation.slots import SlotCache
from mkb_tasks.model.hf.prefill import Forward, Prefill
from mkb_tasks.model.loading import load_for_folder
from probes.errors import UserError

on_x86 = pytest.mark.skipif(not cpu.is_on_x86(torch.nn.Identity()), reason="needs AVX2")


def decoded_logits(lm, prompts, *, paged):
    forward = Forward(lm)
    pack = Prefill(forward).run([(prompt[:-1], 1) for prompt in prompts], 1000)
    slots = SlotCache(pack.layers, rows=len(prompts) + 1, capacity=100, paged=paged)
    slots.add(pack)
    return slots.step(forward, [prompt[-1] for prompt in prompts]).float()


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("dtype", "tolerance"), [(torch.float32, 1e-5), (torch.bfloat16, 0.05)])
def test_paged_attention_equals_a_plain_pass(dtype, tolerance, seed):
    lm = tiny_lm(seed=seed, num_key_value_heads=[1, 2, 4][seed])
    prompts = [tuple(torch.randint(3, 300, (length,)).tolist()) for length in (2, 32, 33, 64, 99)]
    expected = torch.stack([lm.model(torch.tensor([prompt])).logits[0, -1] for prompt in prompts])
    lm.model.to(dtype)
    assert (decoded_logits(lm, prompts, paged=True) - expected).norm() < tolerance * expected.norm()
    assert lm.model.config._attn_implementation == "sdpa"


def test_large_scores_lose_nothing_to_half_precision():
    lm = tiny_lm("qwen2")
    for layer in lm.model.model.layers:
        for projection in (layer.self_attn.q_proj, layer.self_attn.k_proj):
            projection.bias.data[3::4] = 70  # as in Qwen2.5, on the pairs that rotate slowest
    lm.model.to(torch.bfloat16)
    prompts = [tuple(torch.randint(3, 300, (40,)).tolist()) for _ in range(8)]
    paged, plain = (decoded_logits(lm, prompts, paged=paged) for paged in (True, False))
    assert (paged - plain).norm() < 0.02 * plain.norm()


def test_another_caller_gets_plain_attention_meanwhile():
    model, tokens = tiny_lm().model, torch.tensor([[0, 5, 6, 7]])
    expected = model(tokens, attention_mask=tokens > 0).logits
    with cpu.paged_attention(model):
        assert torch.equal(model(tokens, attention_mask=tokens > 0).logits, expected)


@on_x86
def test_prepacked_layers_agree_and_leave_nothing_behind():
    model, tokens = tiny_lm("qwen2").model, torch.tensor([[5, 6, 7]])
    for name, weight in model.named_parameters():
        if name.endswith("bias"):
            torch.nn.init.normal_(weight)
    expected = model(tokens).logits
    with pytest.raises(KeyboardInterrupt), cpu.prepacked(model):
        assert "forward" in vars(model.lm_head)
        assert model(tokens).logits.requires_grad
        with torch.no_grad():
            torch.testing.assert_close(model(tokens).logits, expected, atol=1e-4, rtol=0)
        raise KeyboardInterrupt
    assert not any("forward" in vars(module) for module in model.modules())


def test_weights_are_not_copied_without_room(monkeypatch):
    monkeypatch.setattr(cpu, "cache_allowance", lambda device: 1000)
    with cpu.prepacked(model := tiny_lm().model):
        assert "forward" not in vars(model.lm_head)


@pytest.fixture
def loaded_dtype(tmp_path, monkeypatch):
    def load(*, native=True, saved=torch.bfloat16, **arguments):
        monkeypatch.setattr(kernels, "has_native_bfloat16", lambda: native)
        tokenizer = tiny_tokenizer()
        tokenizer.save_pretrained(tmp_path / "model")
        tiny_model(tokenizer).to(saved).save_pretrained(tmp_path / "model")
        arguments["device"] = "cpu"
        return load_for_folder(tmp_path / "out", "mkb_hf", str(tmp_path / "model"), arguments)[0].model.dtype

    return load


@pytest.mark.parametrize(
    ("native", "saved", "expected"),
    [
        (True, torch.bfloat16, torch.bfloat16),
        (False, torch.bfloat16, torch.float32),
        (True, torch.float16, torch.float32),
        (True, torch.float32, torch.float32),
    ],
)
def test_a_cpu_keeps_the_checkpoints_dtype_only_where_it_is_fast(native, saved, expected, loaded_dtype):
    assert loaded_dtype(native=native, saved=saved) == expected


def begin(folder):
    (folder / "generations").mkdir(parents=True)
    (folder / "generations" / "rank-00000.jsonl").touch()


@pytest.mark.parametrize("first", [{"native": False}, {"dtype": "float32"}, {"native": True}])
def test_a_folder_resumes_in_the_dtype_that_it_was_begun_in(first, loaded_dtype, tmp_path):
    begun = loaded_dtype(**first)
    begin(tmp_path / "out")
    assert loaded_dtype(native=True) == loaded_dtype(native=False) == begun
    assert loaded_dtype(dtype="float16") == torch.float16


def test_a_run_that_stored_nothing_settles_nothing(loaded_dtype):
    loaded_dtype(dtype="float16")
    assert loaded_dtype() == torch.bfloat16


def test_a_folder_of_the_first_release_resumes_in_float32(loaded_dtype, tmp_path):
    begin(tmp_path / "out")
    assert loaded_dtype() == loaded_dtype() == torch.float32
    record = tmp_path / "out" / "mkb_dtypes.json"
    record.write_text(json.dumps(json.loads(record.read_text()) | {"format": 2}))
    with pytest.raises(UserError, match="format version 2"):
        loaded_dtype()
