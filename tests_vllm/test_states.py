"""Dumps from vLLM, against one plain pass of transformers for each item."""

from copy import copy

import pytest
import torch
from dump_cases import all_states, contents, largest_error, random_suite, suite_of
from tiny_models import FEW_EXPERTS, tiny_model, tiny_tokenizer
from transformers import Gemma3Config, Gemma3ForConditionalGeneration
from vllm.config import CompilationConfig, set_current_vllm_config

from mkb_tasks.model.hf.backend import MkbHF
from mkb_tasks.model.vllm import recorder
from probes.dump import Dump
from probes.errors import UserError

SHARED = "Which country is the city in? " * 12
# The shared opening fills blocks of the prefix cache, and is longer than a chunk.
LONG = suite_of({"en": [SHARED + "user " * n + "?" for n in range(12)], "de": [SHARED * 2, "a", SHARED] * 4})
CHUNKED = {"enable_prefix_caching": True, "block_size": 32, "max_num_batched_tokens": 48, "max_num_seqs": 8}

LINEAR = {
    "layer_types": ["linear_attention", "full_attention", "linear_attention"],
    **{f"linear_{part}_head_dim": 128 for part in ("key", "value")},
    **{f"linear_num_{part}_heads": 4 for part in ("key", "value")},
}
EXPERTS = FEW_EXPERTS | {"moe_intermediate_size": 64, "shared_expert_intermediate_size": 64}
SETTINGS = {
    **dict.fromkeys(["gpt_oss", "mixtral", "olmoe", "qwen2_moe"], EXPERTS),
    "qwen3_moe": EXPERTS | {"shared_expert_intermediate_size": 0},
    **dict.fromkeys(["qwen3_next", "qwen3_5_moe_text"], EXPERTS | LINEAR | {"num_experts_per_tok": 4}),
    "qwen3_5_text": LINEAR,
    "glm4_moe": EXPERTS | {"n_routed_experts": 4},
    "gemma4_text": {
        "global_head_dim": 32,
        "vocab_size_per_layer_input": 400,
        "hidden_size_per_layer_input": 16,
    },
    "granitemoehybrid": {
        "layer_types": ["attention"] * 3,
        "num_local_experts": 0,
        "residual_multiplier": 0.3,
    },
}


def transformers_model(model, **arguments):
    return MkbHF(str(model), dtype="float32", device="cpu", attn_implementation="eager", **arguments)


def dump_error(lm, model, folder, suite, **arguments):
    lm.dump_suites([suite], chat=True)
    # vLLM runs some families with transformers' classes, which then ask for its configuration.
    config = copy(lm.model.llm_engine.vllm_config)
    config.compilation_config = CompilationConfig(mode=0)
    with set_current_vllm_config(config):
        error = largest_error(transformers_model(model, **arguments), folder, suite, chat=True)
    print(f"largest relative error: {error:.1e}")
    return error


@pytest.mark.parametrize("family", sorted(recorder.READABLE_TYPES))
def test_every_listed_family_matches_transformers(start, save_model, tmp_path, family):
    if family.startswith("qwen3_5"):
        pytest.importorskip("vllm.model_executor.models.qwen3_5")  # It needs torchvision.
    model = save_model(family, **SETTINGS.get(family, {}))
    # vLLM's linear attention takes only bfloat16.
    linear = "linear_key_head_dim" in SETTINGS.get(family, {})
    lm = start(model, dump=tmp_path, pooling="mean", dtype="bfloat16" if linear else "float32")
    assert dump_error(lm, model, tmp_path, random_suite(4)) < (0.1 if linear else 1e-4)


def test_a_family_that_vllm_leaves_to_transformers_is_read(start, save_model, tmp_path):
    model = save_model("qwen2")
    lm = start(model, dump=tmp_path, model_impl="transformers", enforce_eager=False)
    assert dump_error(lm, model, tmp_path, random_suite(4)) < 1e-4


def test_the_text_model_inside_a_multimodal_one_is_read(start, tmp_path):
    pytest.importorskip("vllm.model_executor.models.gemma3_mm")  # It needs torchvision.
    tokenizer, model = tiny_tokenizer(), tmp_path / "model"
    text = tiny_model(tokenizer, "gemma3_text", hidden_size=128, head_dim=32).config
    vision = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 3, "num_attention_heads": 1}
    config = Gemma3Config(text_config=text.to_dict(), vision_config=vision, mm_tokens_per_image=4)
    Gemma3ForConditionalGeneration(config).save_pretrained(model)
    tokenizer.save_pretrained(model)
    lm = start(model, dump=tmp_path / "dump", language_model_only=True)
    assert dump_error(lm, model, tmp_path / "dump", random_suite(4)) < 1e-4


# SmolLM2's nine attention heads cannot be halved.
@pytest.mark.parametrize(
    ("name", "workers"), [("HuggingFaceTB/SmolLM2-135M-Instruct", 1), ("ibm-granite/granite-4.0-350m", 2)]
)
def test_real_models_match_transformers(start, tmp_path, name, workers):
    opening = "Auf einer Karte aus dem Jahr 1850, die im Museum hängt, sind viele Städte verzeichnet. "
    suite = suite_of({"de": [opening + end for end in ("Wo liegt Ulm?", "Liegt Bern in Peru?", "เมือง", "A")]})
    lm = start(name, apart=workers > 1, dump=tmp_path, tensor_parallel_size=workers, **CHUNKED)
    lm.dump_suites([suite], chat=True)
    plain, dump = transformers_model(name, dump=tmp_path), Dump.open(tmp_path)
    for item, states in zip(suite.items["de"], all_states(dump, "de")[:, 0], strict=True):
        prompt = plain.apply_chat_template([{"role": "user", "content": item.text}])
        tokens = plain.tokenizer(prompt[: prompt.rindex(item.text) + len(item.text)], return_tensors="pt")
        with torch.no_grad():
            expected = torch.cat(plain.model(**tokens, output_hidden_states=True).hidden_states)[:, -1]
        error = ((torch.tensor(states) - expected).norm(dim=-1) / expected.norm(dim=-1)).max()
        print(f"largest relative error: {error:.1e}")
        assert error < 1e-4
    plain.dump_suites([suite], chat=True)  # It refuses any other identity.


@pytest.mark.parametrize("pooling", ["last", "mean"])
def test_cached_prefixes_and_chunks_change_no_state(start, llama, tmp_path, pooling):
    lm = start(llama, dump=tmp_path, pooling=pooling, disable_log_stats=False, **CHUNKED)
    assert dump_error(lm, llama, tmp_path, LONG) < 1e-4
    hits = sum(metric.value for metric in lm.model.get_metrics() if metric.name == "vllm:prefix_cache_hits")
    assert (hits > 0) == (pooling == "last")


def test_a_compiled_model_is_read_and_stays_compiled(start, llama, tmp_path):
    lm = start(llama, dump=tmp_path, enforce_eager=False, layers="0+2")
    lm.model.generate("Which country")
    assert lm.model.apply_model(lambda model: model.model.compiled) == [True]
    assert dump_error(lm, llama, tmp_path, random_suite()) < 1e-4
    assert Dump.open(tmp_path).layers == [0, 2]
    assert lm.model.apply_model(lambda model: model.model.do_not_compile) == [False]


@pytest.mark.parametrize("parallel", ["tensor_parallel_size", "data_parallel_size"])
def test_two_workers_give_the_same_states_and_identity(start, llama, tmp_path, parallel):
    lm = start(llama, apart=True, dump=tmp_path, pooling="mean", **CHUNKED, **{parallel: 2})
    assert dump_error(lm, llama, tmp_path, LONG) < 1e-4
    transformers_model(llama, dump=tmp_path, pooling="mean").dump_suites([LONG], chat=True)


def test_a_lora_is_applied_and_is_part_of_the_identity(start, llama, tmp_path):
    peft = pytest.importorskip("peft")
    for seed in (0, 1):
        torch.manual_seed(seed)
        config = peft.LoraConfig(r=8, target_modules=["q_proj", "down_proj"], init_lora_weights=False)
        peft.get_peft_model(transformers_model(llama).model, config).save_pretrained(tmp_path / "lora")
        # vLLM's LoRA kernels take only half precision.
        lm = start(llama, dump=tmp_path / "dump", lora_local_path=str(tmp_path / "lora"), dtype="float16")
        if seed == 0:
            assert (
                dump_error(lm, llama, tmp_path / "dump", random_suite(), peft=str(tmp_path / "lora")) < 1e-2
            )
            assert (
                largest_error(transformers_model(llama), tmp_path / "dump", random_suite(), chat=True) > 0.1
            )
    with pytest.raises(UserError, match="the weights differ"):
        lm.dump_suites([random_suite()], chat=True)


def test_either_backend_adds_to_a_dump_but_other_weights_do_not(start, save_model, tmp_path):
    model, suite = save_model(tie_word_embeddings=True), random_suite(8)
    transformers_model(model, dump=tmp_path).dump_suites([random_suite(4, name="first")], chat=True)
    assert dump_error(start(model, dump=tmp_path), model, tmp_path, suite) < 1e-4
    before = contents(tmp_path)
    sizes = {"hidden_size": 128, "head_dim": 32, "tie_word_embeddings": True}
    tiny_model(tiny_tokenizer(), seed=1, **sizes).save_pretrained(model)
    with pytest.raises(UserError, match="though the model has the same name"):
        start(model, dump=tmp_path).dump_suites([suite], chat=True)
    assert contents(tmp_path) == before


def test_a_misread_family_is_refused_before_anything_is_stored(start, save_model, tmp_path, monkeypatch):
    monkeypatch.setattr(recorder, "WHOLE_STATE_TYPES", set())
    lm = start(save_model("granitemoehybrid", **SETTINGS["granitemoehybrid"]), dump=tmp_path / "dump")
    with pytest.raises(UserError, match="hides or alters"):
        lm.dump_suites([random_suite()], chat=True)
    assert not (tmp_path / "dump").exists()


def test_what_cannot_be_dumped_is_refused(start, save_model, llama, tmp_path):
    with pytest.raises(UserError, match="cannot read the layers of gpt_neox"):
        start(save_model("gpt_neox"), dump=tmp_path)
    with pytest.raises(UserError, match="with pipeline_parallel_size"):
        start(llama, dump=tmp_path, pipeline_parallel_size=2)
    with pytest.raises(UserError, match="load_format=dummy"):
        start(llama, dump=tmp_path, load_format="dummy").dump_suites([LONG], chat=True)
    with pytest.raises(UserError, match="takes 64 tokens"):
        start(llama, dump=tmp_path, max_model_len=64).dump_suites([suite_of({"en": ["1" * 64]})], chat=False)
