"""Stored states equal those of a plain forward pass, by whichever path they were computed."""

import pytest
import torch
from dump_cases import largest_error, new_tokenizer, random_suite, suite_of, tiny_lm
from peft import LoraConfig, PromptTuningConfig, get_peft_model
from tiny_models import FAST_FAMILIES, tiny_model
from transformers import AutoModelForCausalLM, AutoModelForSeq2SeqLM, Gemma3Config, T5Config

from mkb_tasks.model.hf.backend import MkbHF
from mkb_tasks.model.hf.capture import Capture
from mkb_tasks.model.hf.memory import Sizes
from mkb_tasks.model.hf.states import StateReader
from mkb_tasks.model.layers import choose_layers
from probes.dump import Dump
from probes.errors import UserError


@pytest.fixture(autouse=True)
def small_packs(monkeypatch):
    monkeypatch.setattr(Sizes, "for_device", lambda device: Sizes(48, 4, 4))


@pytest.fixture
def plain(monkeypatch):
    """The prompts that were not packed."""
    prompts, original = [], StateReader._plain

    def noted(self, some, sizes):
        prompts.extend(some)
        return original(self, some, sizes)

    monkeypatch.setattr(StateReader, "_plain", noted)
    return prompts


def assert_dump_is_right(lm, folder, suite=None, *, chat=True):
    suite = suite or random_suite(4).select(["en", "km"])
    lm.dump_suite(suite, chat=chat)
    assert largest_error(lm, folder, suite, chat=chat) < 1e-4


@pytest.mark.parametrize("architecture", FAST_FAMILIES)
def test_every_packable_family(architecture, tmp_path, plain):
    assert_dump_is_right(tiny_lm(tmp_path, architecture, config=FAST_FAMILIES[architecture]), tmp_path)
    assert not plain


@pytest.mark.parametrize("architecture", ["qwen2", "gpt2", "gemma2"])
@pytest.mark.parametrize(("chat", "pooling"), [(True, "mean"), (False, "mean"), (False, "last")])
def test_thai_and_khmer_with_both_poolings(architecture, chat, pooling, tmp_path, plain):
    assert_dump_is_right(
        tiny_lm(tmp_path, architecture, pooling=pooling), tmp_path, random_suite(), chat=chat
    )
    assert Dump.open(tmp_path).poolings == (["last", "mean"] if pooling == "mean" else ["last"])
    assert not plain


@pytest.mark.parametrize("pack_tokens", [1, 7, 4096])
def test_the_size_of_a_pack_changes_nothing(pack_tokens, tmp_path, monkeypatch):
    monkeypatch.setattr(Sizes, "for_device", lambda device: Sizes(pack_tokens, 4, 4))
    assert_dump_is_right(tiny_lm(tmp_path), tmp_path, random_suite(30, seed=pack_tokens).select(["en"]))


LONG_ROPE = {
    "rope_type": "longrope",
    "rope_theta": 10000.0,
    "original_max_position_embeddings": 32,
    "short_factor": [1.0] * 4,
    "long_factor": [4.0] * 4,
}


@pytest.mark.parametrize("architecture", ["mistral", "gemma2", "gemma3_text"])
def test_prompts_past_a_sliding_window_are_packed(architecture, tmp_path, plain):
    assert_dump_is_right(
        tiny_lm(tmp_path, architecture, config={"sliding_window": 9}, pooling="mean"), tmp_path
    )
    assert not plain


def test_prompts_that_change_the_rotary_frequencies_take_the_plain_path(tmp_path, plain):
    config = {"rope_parameters": LONG_ROPE, "original_max_position_embeddings": 32}
    assert_dump_is_right(tiny_lm(tmp_path, "phi3", config=config, pooling="mean"), tmp_path)
    assert 0 < len(plain) < 8
    assert all(len(prompt.tokens) > 32 for prompt in plain)


@pytest.mark.parametrize(
    ("architecture", "config"),
    [
        ("mamba", {"state_size": 4}),
        ("lfm2", {"layer_types": ["conv", "full_attention", "conv"]}),
        ("bloom", {}),
    ],
)
def test_recurrent_layers_and_alibi_take_the_plain_path(architecture, config, tmp_path, plain):
    assert_dump_is_right(tiny_lm(tmp_path, architecture, config=config, pooling="mean"), tmp_path)
    assert len(plain) == 8


def test_a_known_family_that_ignores_positions_fails_its_trial(tmp_path, plain):
    lm = tiny_lm(tmp_path)
    lm.model.register_forward_pre_hook(
        lambda _, args, named: (args, named | {"position_ids": None}), with_kwargs=True
    )
    assert_dump_is_right(lm, tmp_path)
    assert len(plain) == 8


def test_a_multimodal_wrapper(tmp_path, plain):
    tokenizer = new_tokenizer()
    vision = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    config = Gemma3Config(text_config=tiny_model(tokenizer, "gemma3_text").config, vision_config=vision)
    AutoModelForCausalLM.from_config(config).save_pretrained(tmp_path / "model")
    tokenizer.save_pretrained(tmp_path / "model")
    assert_dump_is_right(MkbHF(str(tmp_path / "model"), dump=tmp_path / "out"), tmp_path / "out")
    assert Dump.open(tmp_path / "out").layers == [0, 1, 2, 3]
    assert not plain


@pytest.mark.parametrize(
    ("adapter", "packed"),
    [
        (LoraConfig(task_type="CAUSAL_LM", target_modules="all-linear", init_lora_weights=False), True),
        (PromptTuningConfig(task_type="CAUSAL_LM", num_virtual_tokens=3), False),
    ],
    ids=["lora", "prompt tuning"],
)
def test_an_adapter_is_applied_and_named(adapter, packed, tiny_llama, tmp_path, plain):
    get_peft_model(AutoModelForCausalLM.from_pretrained(tiny_llama), adapter).save_pretrained(
        tmp_path / "adapter"
    )
    out, base = tmp_path / "out", MkbHF(tiny_llama, dump=tmp_path / "out")
    assert_dump_is_right(MkbHF(tiny_llama, peft=str(tmp_path / "adapter"), dump=out, pooling="mean"), out)
    assert (not plain) == packed
    assert largest_error(base, out, random_suite(4).select(["en"]), chat=True) > 0.01
    assert Dump.open(out).model["adapter"] == str(tmp_path / "adapter")
    with pytest.raises(UserError, match=r"weights differ \(adapter: .*adapter' in the dump, none now"):
        base.dump_suite(random_suite(4), chat=True)


def test_parallelize_with_layers_spread_over_devices(tiny_llama, tmp_path, plain):
    whole = MkbHF(tiny_llama, dump=tmp_path / "out")
    whole.dump_suite(random_suite(2).select(["en"]), chat=True)
    spread = MkbHF(
        tiny_llama,
        parallelize=True,
        max_cpu_memory="120KB",
        offload_folder=tmp_path / "off",
        dump=tmp_path / "out",
    )
    assert set(spread.model.hf_device_map.values()) == {"cpu", "disk"}
    # The folder takes it, so offloaded weights have the same digest.
    assert_dump_is_right(spread, tmp_path / "out", random_suite(2))
    assert not plain


def test_states_keep_the_dtype_of_the_model(tiny_llama, tmp_path, plain):
    lm, suite = MkbHF(tiny_llama, dtype="bfloat16", dump=tmp_path), random_suite(4)
    lm.dump_suite(suite, chat=True)
    assert all(b'"dtype":"BF16"' in path.read_bytes() for path in tmp_path.glob("states/*"))
    assert largest_error(lm, tmp_path, suite, chat=True) < 0.1
    assert not plain


@pytest.mark.parametrize(
    ("layers", "numbers", "blocks"), [("0", [0], 0), ("1+2", [1, 2], 2), ("last", [3], 3)]
)
def test_nothing_runs_after_the_last_wanted_layer(layers, numbers, blocks, tmp_path, monkeypatch):
    lm, ran, stream = tiny_lm(tmp_path, layers=layers), set(), StateReader.stream

    def watched(self, prompts):
        modules = [*lm.model.model.layers, lm.model.lm_head]
        hooks = [module.register_forward_hook(lambda module, *_: ran.add(module)) for module in modules]
        states = list(stream(self, prompts))
        for hook in hooks:
            hook.remove()
        return states

    monkeypatch.setattr(StateReader, "stream", watched)
    assert_dump_is_right(lm, tmp_path, random_suite(8))
    assert Dump.open(tmp_path).layers == numbers
    assert ran == set(lm.model.model.layers[:blocks])


def test_each_shared_prefix_is_computed_once(tmp_path):
    lm, counts = tiny_lm(tmp_path), []
    lm.model.get_input_embeddings().register_forward_hook(
        lambda _, tokens, __: counts.append(tokens[0].numel())
    )
    texts = [f"Which country is the city {n:03}?" for n in range(100)]
    lm.dump_suite(suite_of({"en": texts}), chat=True)
    prompts = [lm.apply_chat_template([{"role": "user", "content": text}]) for text in texts]
    tokens = [lm.tok_encode(prompt[: prompt.rindex("?") + 1]) for prompt in prompts]
    tree = {tuple(some[:end]) for some in tokens for end in range(1, len(some) + 1)}
    assert sum(counts[4:]) == len(tree)  # after the sample and the trial


def test_packs_shrink_when_memory_runs_out(tmp_path, monkeypatch, plain):
    call, refused = Capture.__call__, []

    def limited(self, tokens, *arguments):
        if len(tokens[0]) > 20 and tokens[0][:3] != [40, 41, 42]:  # not the trial
            refused.append(len(tokens[0]))
            raise torch.OutOfMemoryError("CUDA out of memory.")
        return call(self, tokens, *arguments)

    monkeypatch.setattr(Capture, "__call__", limited)
    texts = [f"{n} Which city?" for n in range(30)]
    assert_dump_is_right(tiny_lm(tmp_path), tmp_path, suite_of({"en": texts, "de": texts}), chat=False)
    assert len(refused) == 2  # 48 to 24 to 12, and the second language starts there
    assert not plain


def test_a_state_that_is_not_finite_names_its_own_item(tmp_path):
    lm = tiny_lm(tmp_path, config={"tie_word_embeddings": False})
    lm.model.get_input_embeddings().weight.data[lm.tok_encode("z")[0]] = torch.nan
    with pytest.raises(UserError, match="en item '2' of quiz is not finite at layer 1"):
        lm.dump_suite(suite_of({"en": ["a?", "b?", "z?", "c?"]}), chat=True)
    with pytest.raises(UserError, match="unfinished"):
        Dump.open(tmp_path)


def test_an_encoder_decoder_is_refused(tmp_path):
    config = T5Config(vocab_size=400, d_model=8, d_ff=8, d_kv=4, num_layers=1, num_heads=2)
    lm = MkbHF(AutoModelForSeq2SeqLM.from_config(config), tokenizer=new_tokenizer(), dump=tmp_path)
    with pytest.raises(UserError, match="decoder-only"):
        lm.dump_suite(random_suite(), chat=False)


@pytest.mark.parametrize(
    ("layers", "numbers"),
    [
        (None, list(range(9))),
        (4, [4]),
        (-1, [8]),
        ("8+0+4+4", [0, 4, 8]),
        ("2, 3", [2, 3]),
        ("2-4+last", [2, 3, 4, 8]),
        ("0-last/4", [0, 4, 8]),
        ([5, -2], [5, 7]),
    ],
)
def test_choosing_layers(layers, numbers):
    assert choose_layers(layers, 9) == numbers


@pytest.mark.parametrize("layers", [9, -10, "", [], "4-2", "0:8:2", "0-8/0", 1.5, True, "0-99999999999"])
def test_a_bad_choice_of_layers_is_refused(layers):
    with pytest.raises(UserError, match="layer"):
        choose_layers(layers, 9)
