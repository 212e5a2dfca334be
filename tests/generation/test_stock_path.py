from functools import partial

import pytest
import torch
from generation_cases import ours, prompts, reference, requests_for, tiny_lm
from lm_eval.models.huggingface import HFLM
from peft import LoraConfig, PromptTuningConfig, get_peft_model
from tiny_models import tiny_tokenizer
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM, LlamaForCausalLM

from mkb_tasks.model.hf.generation import stock
from mkb_tasks.model.hf.trial import fast_path, say_slow

TEXTS = ["Which city 1", "Which city 2", "Which country is the city in? 3", "Question: is the city true 4"]


def assert_stock_and_equal(lm, requests, paths):
    assert ours(lm, requests) == reference(lm, requests)
    assert not paths["fast"]
    assert len(paths["stock"]) == len(requests)


def lm_from_config(architecture, auto_class=AutoModelForCausalLM, **sizes):
    tokenizer = tiny_tokenizer()
    tokens = {"eos_token_id": tokenizer.eos_token_id, "pad_token_id": tokenizer.pad_token_id}
    torch.manual_seed(0)
    config = AutoConfig.for_model(architecture, vocab_size=len(tokenizer), **tokens, **sizes)
    return HFLM(auto_class.from_config(config), tokenizer=tokenizer)


def slow_lm(**options):
    return tiny_lm("lfm2", layer_types=["conv", "full_attention"], **options)


def batch_rows(lm):
    rows = []
    lm.model.get_input_embeddings().register_forward_pre_hook(lambda _, inputs: rows.append(len(inputs[0])))
    return rows


@pytest.mark.parametrize("source", ["request", "checkpoint"])
@pytest.mark.parametrize(
    "option",
    [
        {"num_beams": 2},
        {"repetition_penalty": 5.0},
        {"no_repeat_ngram_size": 1},
        {"suppress_tokens": list(range(200))},
        {"bad_words_ids": [[token] for token in range(3, 200)]},
        {"forced_eos_token_id": 0},
        {"min_new_tokens": 4},
        {"exponential_decay_length_penalty": (2, 5.0)},
    ],
    ids=lambda option: next(iter(option)),
)
def test_searches_and_logits_processors(option, source, paths):
    lm = tiny_lm()
    if source == "checkpoint":
        lm.model.generation_config.update(**option)
    assert_stock_and_equal(lm, requests_for(TEXTS, **option if source == "request" else {}), paths)


def test_a_request_with_max_length(paths):
    assert_stock_and_equal(tiny_lm(), requests_for(TEXTS, max_length=30), paths)


def test_a_checkpoint_with_its_own_generate(paths):
    lm = tiny_lm()
    lm.model.generate = partial(lm.model.generate, suppress_tokens=list(range(200)))
    assert_stock_and_equal(lm, requests_for(TEXTS), paths)


def test_an_unknown_option_gets_transformers_own_error():
    with pytest.raises(ValueError, match="no_such_option"):
        ours(tiny_lm(), requests_for(TEXTS, no_such_option=3))


def test_sampling_repeats_with_the_seed_and_differs_between_repeats(paths):
    lm, requests = tiny_lm(), requests_for(TEXTS[:1], do_sample=True, temperature=1.0) * 5
    drawn = []
    for seed in (1, 1, 2):
        torch.manual_seed(seed)
        drawn.append(ours(lm, requests))
    assert len(set(drawn[0])) == 5
    assert drawn[0] == drawn[1] != drawn[2]
    assert not paths["fast"]


def test_only_sequences_that_outgrow_a_window_which_the_family_does_not_mask(paths):
    lm = tiny_lm(sliding_window=20)
    room = 20 - len(lm.tok_encode(TEXTS[0]))
    requests = requests_for(TEXTS[:1], max_gen_toks=room) + requests_for(TEXTS[1:], max_gen_toks=room + 1)
    assert ours(lm, requests) == reference(lm, requests)
    assert paths["fast"] == TEXTS[:1]


@pytest.mark.parametrize(
    ("rope", "positions"),
    [
        ({"rope_type": "dynamic", "factor": 4.0}, 16),
        ({"rope_type": "longrope", "short_factor": [1.0] * 4, "long_factor": [4.0] * 4, "factor": 4.0}, 64),
    ],
    ids=["dynamic", "longrope"],
)
def test_only_sequences_that_change_the_rotary_frequencies(rope, positions, paths):
    rope = {"rope_theta": 100.0, "original_max_position_embeddings": 16} | rope
    lm = tiny_lm(rope_parameters=rope, max_position_embeddings=positions, lm_arguments={"max_length": 64})
    requests = requests_for(TEXTS[:1], max_gen_toks=4) + requests_for(TEXTS[1:], max_gen_toks=14)
    assert ours(lm, requests) == reference(lm, requests)
    assert paths["fast"] == TEXTS[:1]


@pytest.mark.parametrize(
    "build",
    [
        partial(lm_from_config, "mamba", hidden_size=16, num_hidden_layers=2, initializer_range=0.5),
        partial(tiny_lm, "lfm2", layer_types=["conv", "full_attention"]),
        partial(lm_from_config, "bloom", hidden_size=16, n_layer=2, n_head=2, initializer_range=0.5),
        partial(tiny_lm, "gpt_neo", num_layers=2, attention_types=[[["global", "local"], 1]], window_size=64),
        partial(tiny_lm, "gemma3_text", use_bidirectional_attention=True),
        partial(
            lm_from_config,
            "t5",
            AutoModelForSeq2SeqLM,
            **{"d_model": 16, "d_ff": 16, "d_kv": 4, "num_layers": 1, "decoder_start_token_id": 0},
        ),
    ],
    ids=["recurrent", "hybrid", "alibi", "own windows", "bidirectional", "encoder-decoder"],
)
def test_other_architectures(build, paths):
    assert_stock_and_equal(build(), requests_for(TEXTS), paths)


@pytest.mark.filterwarnings("ignore:Position ids are not supported")
@pytest.mark.parametrize(
    "adapter",
    [
        PromptTuningConfig(task_type="CAUSAL_LM", num_virtual_tokens=3),
        LoraConfig(task_type="CAUSAL_LM", init_lora_weights=False, alora_invocation_tokens=[223]),
    ],
    ids=["prompt tuning", "activated lora"],
)
def test_adapters_that_read_the_whole_row(adapter, paths):
    lm = tiny_lm()
    lm._model = get_peft_model(lm.model, adapter).eval()
    assert_stock_and_equal(lm, requests_for(TEXTS), paths)


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
@pytest.mark.parametrize("fault", ["positions", "mask", "mixing"])
def test_the_trial_finds_what_a_configuration_hides(fault, dtype):
    lm = tiny_lm()
    lm.model.to(dtype)
    assert fast_path(lm).limit
    if fault == "mixing":
        lm.model.model.layers[0].mlp.register_forward_hook(lambda _, __, output: output.cumsum(1))
    else:
        dropped = {"position_ids" if fault == "positions" else "attention_mask": None}
        lm.model.model.register_forward_pre_hook(
            lambda _, args, named: (args, named | dropped if named["input_ids"].shape[1] > 1 else named),
            with_kwargs=True,
        )
    assert not fast_path(lm).limit


@pytest.mark.parametrize(
    ("build", "settings", "reason"),
    [(slow_lm, {}, "layers of the kind conv"), (tiny_lm, {"num_beams": 2}, "num_beams is set")],
)
def test_the_slow_path_says_why_once(build, settings, reason, caplog):
    say_slow.cache_clear()
    for _ in range(2):
        ours(build(), requests_for(TEXTS, **settings))
    assert caplog.text.count("slow path") == caplog.text.count(reason) == 1


def test_custom_model_code_and_attention_kernels_are_not_packed():
    class Custom(LlamaForCausalLM):
        pass

    lm = tiny_lm()
    assert fast_path(lm).limit == 2048
    assert fast_path(HFLM(Custom(lm.model.config), tokenizer=lm.tokenizer)).limit == 0
    lm.model.config._attn_implementation = "flash_attention_2"
    assert fast_path(lm).limit == 0


def test_only_prompts_whose_mask_would_be_huge(paths):
    lm = tiny_lm(max_position_embeddings=20_000, num_hidden_layers=1)
    requests = requests_for(["Which city", "1" * 8193], max_gen_toks=2)
    assert ours(lm, requests) == reference(lm, requests)
    assert paths["fast"] == ["Which city"]
    assert fast_path(lm).takes(8192) and not fast_path(lm).takes(8193)


def test_weights_sharded_across_ranks(tmp_path, paths):
    from torch.distributed.fsdp import fully_shard

    lm = tiny_lm()
    torch.distributed.init_process_group("gloo", store=torch.distributed.HashStore(), rank=0, world_size=1)
    try:
        expected = reference(lm, requests_for(TEXTS))
        fully_shard(lm.model.model.layers[0])
        assert ours(lm, requests_for(TEXTS), tmp_path) == expected
    finally:
        torch.distributed.destroy_process_group()
    assert not paths["fast"]


@pytest.mark.parametrize(("batch_size", "rows"), [(1, 20), ("auto", 20), (3, 3)])
def test_the_batch_size_is_the_users_or_a_sensible_one(batch_size, rows):
    lm = slow_lm(lm_arguments={"batch_size": batch_size})
    seen = batch_rows(lm)
    ours(lm, requests_for(prompts(20)))
    assert max(seen) == rows


def test_batches_are_sized_by_free_memory(monkeypatch):
    lm, requests, largest = slow_lm(), requests_for(["Which " + letter for letter in "BDGHJKLM"]), []
    for allowance in (1, 100_000, 200_000):
        monkeypatch.setattr(stock, "cache_allowance", lambda device, allowance=allowance: allowance)
        seen = batch_rows(lm)
        ours(lm, requests)
        largest.append(max(seen))
    assert largest == [1, 2, 4]


def test_a_row_ends_where_it_would_alone(paths):
    """In lm-eval's own batches, a row runs on past a special token that is only a stop string."""
    lm = slow_lm()
    first = lm.model.generate(lm.tok_batch_encode(TEXTS[:1])[0], max_new_tokens=2)[0, -1]
    lm.tokenizer.add_special_tokens({"eos_token": lm.tokenizer.convert_ids_to_tokens(int(first))})
    assert_stock_and_equal(lm, requests_for(TEXTS), paths)


def test_padding_is_not_penalised_as_a_repetition(paths):
    lm = tiny_lm()
    first = lm.model.generate(lm.tok_batch_encode(TEXTS[:1])[0], max_new_tokens=1)[0, -1]
    lm.tokenizer.pad_token = lm.tokenizer.convert_ids_to_tokens(int(first))
    assert_stock_and_equal(lm, requests_for(TEXTS, repetition_penalty=5.0), paths)
