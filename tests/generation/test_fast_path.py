import random

import pytest
import torch
from generation_cases import HINTS, WORDS, ours, prompts, reference, requests_for, tiny_lm
from lm_eval.models.huggingface import HFLM
from peft import IA3Config, LoraConfig, get_peft_model
from tiny_models import FAST_FAMILIES, FEW_EXPERTS, tiny_model, tiny_tokenizer
from tokenizers.processors import TemplateProcessing
from transformers import AutoModelForCausalLM, Gemma3Config

from mkb_tasks.model.hf import trial
from mkb_tasks.model.hf.generation import fast, responses
from mkb_tasks.model.hf.memory import Sizes
from mkb_tasks.model.hf.prefill import Forward
from probes.errors import UserError


@pytest.fixture(autouse=True)
def small_sizes(monkeypatch):
    """So that a few requests take several packs and refill rows."""
    monkeypatch.setattr(Sizes, "for_device", lambda device: Sizes(40, 4, 4))


@pytest.fixture
def passes(monkeypatch):
    """The (rows, tokens a row) of each forward pass, with no trial."""
    monkeypatch.setattr(responses, "fast_path", lambda lm: trial.FastPath(2048))
    shapes, call = [], Forward.__call__

    def counted(self, tokens, *arguments):
        shapes.append((len(tokens), len(tokens[0])))
        return call(self, tokens, *arguments)

    monkeypatch.setattr(Forward, "__call__", counted)
    return shapes


def assert_fast_and_equal(lm, requests, paths):
    answers = ours(lm, requests)
    assert answers == reference(lm, requests)
    assert not paths["stock"]
    return answers


@pytest.mark.parametrize("architecture", FAST_FAMILIES)
def test_every_packable_architecture_equals_lm_eval(architecture, paths):
    lm = tiny_lm(architecture, tie_word_embeddings=False, **FAST_FAMILIES[architecture])
    requests = requests_for(prompts(3), max_gen_toks=3) + requests_for(prompts(3, seed=1), max_gen_toks=6)
    assert len(set(assert_fast_and_equal(lm, requests, paths))) > 3


@pytest.mark.parametrize("paged", [True, False])
@pytest.mark.parametrize(
    ("architecture", "config"),
    [
        ("llama", {}),
        ("mistral", {"sliding_window": 7}),
        ("gemma3_text", {"sliding_window": 33, "layer_types": ["sliding_attention", "full_attention"]}),
        ("gpt_oss", {"sliding_window": 12, **FEW_EXPERTS}),
    ],
)
def test_responses_that_cross_pages_and_windows(architecture, config, paged, monkeypatch, paths):
    if not paged:  # as on a GPU
        monkeypatch.setattr(trial, "is_on_x86", lambda model: False)
    lm = tiny_lm(architecture, tie_word_embeddings=False, eos_token_id=None, **config)
    requests = requests_for(prompts(3), max_gen_toks=70) + requests_for(prompts(4, seed=1), max_gen_toks=45)
    assert_fast_and_equal(lm, requests, paths)


def test_a_multimodal_wrapper_equals_lm_eval(paths):
    tokenizer = tiny_tokenizer()
    text = tiny_model(tokenizer, "gemma3_text").config
    vision = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    config = Gemma3Config(text_config=text, vision_config=vision, tie_word_embeddings=False)
    lm = HFLM(AutoModelForCausalLM.from_config(config), tokenizer=tokenizer)
    assert_fast_and_equal(lm, requests_for(prompts(6)), paths)


@pytest.mark.parametrize(
    "adapter",
    [
        LoraConfig(task_type="CAUSAL_LM", init_lora_weights=False),
        IA3Config(task_type="CAUSAL_LM", init_ia3_weights=False),
    ],
    ids=["lora", "ia3"],
)
def test_an_adapter_is_applied(adapter, paths):
    lm, requests = tiny_lm(), requests_for(prompts(6))
    without = reference(lm, requests)
    lm._model = get_peft_model(lm.model, adapter).eval()
    assert assert_fast_and_equal(lm, requests, paths) != without


def test_layers_that_accelerate_dispatches(tiny_llama, tmp_path, paths):
    places = dict.fromkeys(["model.embed_tokens", "model.norm", "model.rotary_emb", "lm_head"], "cpu")
    places |= {"model.layers.0": "cpu", "model.layers.1": "disk", "model.layers.2": "cpu"}
    model = AutoModelForCausalLM.from_pretrained(tiny_llama, device_map=places, offload_folder=tmp_path)
    assert_fast_and_equal(HFLM(model, tokenizer=tiny_tokenizer()), requests_for(prompts(4)), paths)


@pytest.mark.parametrize(
    ("dtype", "autocast"), [(torch.bfloat16, None), (torch.float16, None), (torch.float32, "bfloat16")]
)
def test_low_precision_differs_only_by_rounding(dtype, autocast, paths):
    lm = tiny_lm(lm_arguments={"mixed_precision_dtype": autocast})
    lm.model.to(dtype)
    requests = requests_for(prompts(12), max_gen_toks=3)
    assert sum(a == b for a, b in zip(ours(lm, requests), reference(lm, requests), strict=True)) >= 9
    assert not paths["stock"]


@pytest.mark.parametrize("seed", range(6))
def test_random_stops_budgets_and_end_tokens_equal_lm_eval(seed, paths):
    rng = random.Random(seed)
    think_end = [None, "e", rng.randrange(3, 300)][seed % 3]
    lm = tiny_lm(seed=seed, lm_arguments={"think_end_token": think_end})
    lm.model.set_attn_implementation(["sdpa", "eager"][seed % 2])
    lm.model.generation_config.eos_token_id = rng.sample(range(300), 10)
    texts = prompts(12, seed)
    texts += [texts[0], texts[1][:-2], "Q"]
    said = "".join(reference(lm, requests_for(texts[:6], max_gen_toks=12)))
    requests = []
    for part in (texts[:5], texts[5:10], texts[10:]):
        starts = rng.sample(range(len(said) - 3), 3)
        until = [said[start : start + rng.randint(1, 3)] for start in starts]
        requests += requests_for(part, until=until, max_gen_toks=rng.choice([1, 12, 20]))
    assert_fast_and_equal(lm, requests, paths)


def test_reasoning_is_dropped_up_to_the_last_end_token(paths):
    lm, requests = tiny_lm(), requests_for(prompts(1), max_gen_toks=12)
    prompt = lm.tok_batch_encode([requests[0].args[0]])[0]
    whole = reference(lm, requests)
    lm.think_end_token = int(lm.model.generate(prompt, max_new_tokens=4)[0, -1])
    assert assert_fast_and_equal(lm, requests, paths) != whole


@pytest.mark.parametrize("add_bos_token", [None, True, False])
def test_the_start_token_is_added_as_lm_eval_adds_it(add_bos_token, paths):
    lm = tiny_lm()
    lm.add_bos_token, lm.tokenizer.bos_token = add_bos_token, "<|im_start|>"
    lm.tokenizer.backend_tokenizer.post_processor = TemplateProcessing(
        single="<|im_start|> $A", special_tokens=[("<|im_start|>", 1)]
    )
    plain, started = assert_fast_and_equal(lm, requests_for(["Which city", "<|im_start|>Which city"]), paths)
    assert (plain == started) == (add_bos_token is not False)


def test_a_checkpoint_that_samples_by_default_is_still_fast(paths):
    lm = tiny_lm("qwen2")
    lm.model.generation_config.update(do_sample=True, top_k=20, top_p=0.8, repetition_penalty=1.1)
    lm.model.generation_config.chat_format = "chatml"
    assert_fast_and_equal(lm, requests_for(prompts(3), repetition_penalty=1.0), paths)


@pytest.mark.parametrize("path_settings", [{}, {"suppress_tokens": [0]}], ids=["fast", "stock"])
def test_cut_is_true_only_when_the_budget_ended_the_response(path_settings):
    lm = tiny_lm()
    tokens = lm.model.generate(lm.tok_batch_encode(["Which"])[0], max_new_tokens=4)[0, -4:].tolist()

    def cut(**settings):
        return ours(lm, requests_for(["Which"], **path_settings, **settings))[0].cut

    assert cut(max_gen_toks=4) is True
    assert cut(max_gen_toks=4, until=[lm.tok_decode(tokens[3:])]) is False
    assert cut(max_gen_toks=4, eos_token_id=tokens[3]) is False
    assert cut(max_gen_toks=3, eos_token_id=tokens[3]) is True


def test_shared_prefixes_and_identical_requests_are_computed_once(passes):
    lm, texts = tiny_lm(), [f"{HINTS[1]}{word} {number}" for word in WORDS[:3] for number in range(8)]
    ours(lm, requests_for(texts * 2, max_gen_toks=1))
    encoded = [lm.tok_encode(text) for text in texts]
    prefixes = {tuple(tokens[:end]) for tokens in encoded for end in range(1, len(tokens) + 1)}
    assert sum(rows * tokens for rows, tokens in passes[1:]) == len(prefixes)


def test_finished_rows_cost_nothing_and_are_refilled(passes):
    texts = [f"Which country is the official language of the city in {number}" for number in range(10)]
    lm = tiny_lm(eos_token_id=None)
    ours(lm, requests_for(texts[:1], max_gen_toks=9) + requests_for(texts[1:], max_gen_toks=3))
    decoded = [rows for rows, tokens in passes[1:] if tokens == 1 and rows > 1]
    assert decoded[:6] == [4] * 6


def test_the_cache_is_sized_by_free_memory(monkeypatch, passes, paths):
    lm, requests = tiny_lm(), requests_for([f"Which city {number}" for number in range(6)])
    row_bytes = (len(lm.tok_encode("Which city 0")) + 8) * 2 * 2 * 2 * 8 * 4
    monkeypatch.setattr(fast, "cache_allowance", lambda device: int(2.5 * row_bytes))
    assert_fast_and_equal(lm, requests, paths)
    assert max(rows for rows, _ in passes) == 2


@pytest.mark.parametrize("path_settings", [{}, {"do_sample": True, "temperature": 1.0, "top_k": 1}])
def test_batches_shrink_when_memory_runs_out(path_settings):
    lm, requests = tiny_lm(), requests_for(prompts(10), **path_settings)
    expected, calls = reference(lm, requests), []

    def fail_on_large_batches(module, arguments):
        calls.append(len(arguments[0]))
        if len(calls) > 12 and calls[-1] > 1:
            raise torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2 GiB")

    lm.model.get_input_embeddings().register_forward_pre_hook(fail_on_large_batches)
    assert ours(lm, requests) == expected
    assert max(calls[12:]) > 1


@pytest.mark.parametrize(
    ("message", "raised"), [("CUDA out of memory. Tried", UserError), ("shapes differ", RuntimeError)]
)
def test_errors_that_shrinking_cannot_cure_are_raised(message, raised, monkeypatch):
    def fail(module, arguments):
        raise RuntimeError(message)

    monkeypatch.setattr("mkb_tasks.model.hf.memory.clear_device_cache", lambda **_: None)
    lm = tiny_lm()
    lm.model.register_forward_pre_hook(fail)
    with pytest.raises(raised):
        ours(lm, requests_for(prompts(2)))


def test_one_prompts_overflow_does_not_spoil_the_others():
    lm, requests = tiny_lm(), requests_for(["Which city", "Which ~", "Which country"], max_gen_toks=3)
    with torch.no_grad():
        lm.model.get_input_embeddings().weight[lm.tok_encode("~")] = torch.inf
    assert ours(lm, requests) == reference(lm, requests)


def test_a_prompt_and_budget_past_the_context_are_refused_before_any_work(passes):
    lm = tiny_lm(lm_arguments={"max_length": 20})
    room = 20 - len(lm.tok_encode("Which city"))
    with pytest.raises(UserError, match=r"document 1 of task .* context holds 20"):
        ours(lm, requests_for(["Q", "Which city"], max_gen_toks=room + 1))
    assert not passes
    fitting = requests_for(["Which city"], max_gen_toks=room)
    assert ours(lm, fitting) == reference(lm, fitting)


@pytest.mark.parametrize(("text", "budget"), [("", 4), ("Which", 0)])
def test_an_empty_prompt_or_budget_is_refused(text, budget):
    with pytest.raises(UserError):
        ours(tiny_lm(), requests_for([text], max_gen_toks=budget))


def test_no_requests_give_no_responses(tmp_path):
    assert ours(tiny_lm(), [], tmp_path) == []


def test_the_cache_hook_gets_what_lm_eval_gives_it():
    lm, requests = tiny_lm(), requests_for(prompts(4))
    lm.cache_hook.dbdict = expected = {}
    reference(lm, requests)
    lm.cache_hook.dbdict = {}
    ours(lm, requests)
    assert lm.cache_hook.dbdict == expected != {}
