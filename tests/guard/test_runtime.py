import threading
from copy import deepcopy
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import torch
from accelerate import cpu_offload
from dump_cases import new_tokenizer, plain_states, suite_of, tiny_lm
from guard_cases import questions
from peft import LoraConfig, PeftModel, get_peft_model
from scipy.special import expit
from tiny_models import CHAT_TEMPLATE, save_tiny_model, tiny_model
from transformers import AutoModelForCausalLM, AutoTokenizer

from mkb_tasks.languages import codes, language
from mkb_tasks.languages.detection import detect
from mkb_tasks.model.guard import Guard
from mkb_tasks.model.hf.backend import MkbHF
from probes.dump import Dump
from probes.errors import UserError
from probes.guard.file import load_guard
from probes.guard.fitting import fit_guard

KNOWN, UNKNOWN = "What is the name of the old northern town?", "What is the name of the old northern town!"


@pytest.fixture
def loaded(tiny_llama):
    return AutoModelForCausalLM.from_pretrained(tiny_llama), AutoTokenizer.from_pretrained(tiny_llama)


def probabilities(verdicts):
    return np.array([verdict.probability for verdict in verdicts], float)


def guard_for(lm, folder, *, chat=True, layer=2):
    lm.dump_suite(suite_of({"en": questions("en", 80)}), chat=chat)
    return fit_guard(Dump.open(folder), layers=[layer], false_alarm=0.2)


def test_the_hint_is_added_only_when_flagged(guard_file, loaded):
    guard = Guard(guard_file, *loaded)
    known, unknown = guard.ask(KNOWN), guard.ask(UNKNOWN)
    assert (known.language, known.flagged, known.prompt, known.status) == ("en", False, KNOWN, "fitted")
    assert unknown.flagged and unknown.prompt == f"{language('en').prompts['premise'].hint}\n\n{UNKNOWN}"
    thai = guard.ask_many(questions("th", 60, seed=1))
    assert {verdict.language for verdict in thai} == {"th"}
    assert np.mean([verdict.flagged == verdict.prompt.endswith("!") for verdict in thai]) > 0.75
    assert all(
        verdict.prompt.startswith(language("th").prompts["premise"].hint) == verdict.flagged
        for verdict in thai
    )


@pytest.mark.parametrize(
    ("architecture", "chat", "layer", "config"),
    [
        *(("llama", True, layer, {}) for layer in (0, 1, 3)),
        *(("gpt2", False, layer, {}) for layer in (2, 3)),
        ("gemma2", True, 1, {"sliding_window": 8}),
        ("bloom", True, 1, {}),
    ],
)
def test_scores_equal_a_plain_forward_pass_and_no_later_block_runs(
    tmp_path, architecture, chat, layer, config
):
    lm = tiny_lm(tmp_path, architecture, config=config)
    fitted = guard_for(lm, tmp_path, chat=chat, layer=layer)
    texts, rule = questions("en", 4, seed=1), fitted.rules["en"]
    states = np.array([plain_states(lm, text, chat=chat)[0, layer] for text in texts])
    expected = pytest.approx(
        np.where(rule.familiar(states), expit(rule.logits(states)), np.nan), abs=1e-4, nan_ok=True
    )
    blocks = next(module for module in lm.model.modules() if isinstance(module, torch.nn.ModuleList))
    ran = []
    for module in [*blocks[layer:], lm.model.get_output_embeddings()]:
        module.register_forward_hook(lambda *_: ran.append(True))
    guard = Guard(fitted, lm.model, lm.tokenizer)
    guard.ask(KNOWN)
    ran.clear()
    assert rule.standing == "fitted" and rule.familiar(states).sum() >= 3
    assert probabilities(guard.ask_many(texts, "en")) == expected
    assert probabilities(guard.ask(text, "English") for text in texts) == expected
    assert not ran


def test_a_question_is_read_as_an_item_was_and_sent_as_it_is(guard_file, loaded):
    guard = Guard(guard_file, *loaded)
    tidy, untidy = "Where is the old café?", " Where is the\xa0old cafe\u0301?\n"
    assert guard.ask(untidy, "en") == replace(guard.ask(tidy, "en"), prompt=untidy)


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16, torch.float64])
def test_the_same_checkpoint_is_accepted_in_another_dtype(guard_file, loaded, tiny_llama, dtype):
    other = AutoModelForCausalLM.from_pretrained(tiny_llama, dtype=dtype)
    texts = questions("en", 8, seed=2)
    expected = probabilities(Guard(guard_file, *loaded).ask_many(texts))
    assert probabilities(Guard(guard_file, other, loaded[1]).ask_many(texts)) == pytest.approx(
        expected, abs=0.03
    )


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_a_lightly_tuned_model_is_refused_in_any_dtype(guard_file, loaded, dtype):
    model, tokenizer = loaded
    optimizer = torch.optim.AdamW(model.parameters(), lr=1e-4)
    model(**(batch := tokenizer(KNOWN, return_tensors="pt")), labels=batch["input_ids"]).loss.backward()
    optimizer.step()
    with pytest.raises(UserError, match="the weights differ"):
        Guard(guard_file, model.to(dtype), tokenizer)


def test_another_model_template_tokenizer_or_token_rule_is_refused(guard_file, loaded):
    model, tokenizer = loaded
    fitted, larger, changed = load_guard(guard_file), deepcopy(tokenizer), deepcopy(model)
    larger.add_tokens(["capital"])
    changed.config.rms_norm_eps = 0.1
    for message, arguments in {
        "weights differ": (fitted, tiny_model(tokenizer, seed=1), tokenizer),
        "chat template": (fitted, model, new_tokenizer(CHAT_TEMPLATE.replace("helpful", "rude"))),
        "tokenizer": (fitted, model, larger),
        "rms_norm_eps": (fitted, changed, tokenizer),
        "token rule": (
            replace(fitted, model=fitted.model | {"token_rule": "sixth from last"}),
            model,
            tokenizer,
        ),
        "bare arrays": (replace(fitted, model={}), model, tokenizer),
        "its tokenizer": (fitted, model),
    }.items():
        with pytest.raises(UserError, match=message):
            Guard(*arguments)


def test_a_model_may_be_cast_but_not_trained_after_the_guard_is_made(guard_file, loaded):
    model, guard = loaded[0], Guard(guard_file, *loaded)
    before = guard.ask(KNOWN).probability
    model.to(torch.float64)
    assert guard.ask(KNOWN).probability == pytest.approx(before, abs=1e-4)
    with torch.no_grad():
        model.model.layers[0].mlp.up_proj.weight.add_(0.01)
    for _ in range(2):
        with pytest.raises(UserError, match="weights differ"):
            guard.ask(KNOWN)


def test_an_adapter_counts_as_part_of_the_model(tmp_path, loaded, guard_file):
    model = get_peft_model(
        loaded[0], LoraConfig(target_modules=["q_proj", "v_proj"], init_lora_weights=False)
    )
    lm = MkbHF(model, tokenizer=loaded[1], dump=tmp_path)
    fitted = guard_for(lm, tmp_path)
    expected = expit(fitted.rules["en"].logits(plain_states(lm, KNOWN, chat=True)[0, 2]))
    assert Guard(fitted, model, loaded[1]).ask(KNOWN).probability == pytest.approx(expected, abs=1e-4)
    with pytest.raises(UserError, match="weights differ"):
        Guard(guard_file, model, loaded[1])
    with model.disable_adapter(), pytest.raises(UserError, match="adapter is disabled"):
        Guard(fitted, model, loaded[1])


@pytest.mark.parametrize("tied", [True, False])
def test_a_lora_loaded_by_peft_on_a_padded_vocabulary_is_the_same_model(tmp_path, tied):
    base = save_tiny_model(tmp_path / "base", vocab_size=512, tie_word_embeddings=tied)
    adapters = LoraConfig(target_modules=["q_proj"], init_lora_weights=False)
    get_peft_model(AutoModelForCausalLM.from_pretrained(base), adapters).save_pretrained(tmp_path / "lora")
    lm = MkbHF(base, peft=str(tmp_path / "lora"), dump=tmp_path / "dump")
    fitted = guard_for(lm, tmp_path / "dump")
    model = PeftModel.from_pretrained(AutoModelForCausalLM.from_pretrained(base), tmp_path / "lora")
    expected = Guard(fitted, lm).ask(KNOWN).probability
    assert Guard(fitted, model, lm.tokenizer).ask(KNOWN).probability == pytest.approx(expected, abs=1e-4)
    assert len(model.get_input_embeddings().weight) == 512
    model.get_input_embeddings().weight.data[5] += 1
    with pytest.raises(UserError, match="weights differ"):
        Guard(fitted, model, lm.tokenizer)


@pytest.mark.parametrize("wrap", [cpu_offload, torch.compile])
def test_an_offloaded_or_compiled_model_scores_the_same(guard_file, loaded, wrap):
    expected = Guard(guard_file, *loaded).ask(KNOWN).probability
    options = {"execution_device": torch.device("cpu")} if wrap is cpu_offload else {"backend": "eager"}
    guard = Guard(guard_file, wrap(loaded[0], **options), loaded[1])
    assert guard.ask(KNOWN).probability == pytest.approx(expected, abs=1e-4)


def test_the_model_and_tokenizer_are_left_as_they_were(tmp_path):
    lm = tiny_lm(tmp_path, "gpt2")
    fitted = guard_for(lm, tmp_path)
    expected = Guard(fitted, lm).ask(KNOWN)
    model, tokenizer = tiny_model(lm.tokenizer, "gpt2").train(), new_tokenizer()
    model.transformer.h[1].eval()
    tokenizer.pad_token = None

    def snapshot():
        modules = [
            (set(vars(one)), one.training, len(one._forward_hooks), len(one._forward_pre_hooks))
            for one in model.modules()
        ]
        return modules, model.config.to_dict(), tokenizer.pad_token, torch.get_rng_state().tolist()

    # transformers adds hooks of its own when it is first asked for states.
    model(torch.tensor([[1]]), output_hidden_states=True)
    before = snapshot()
    assert Guard(fitted, model, tokenizer).ask(KNOWN) == expected
    assert snapshot() == before


def test_the_owner_can_run_the_model_in_another_thread_while_a_question_is_scored(guard_file, loaded):
    model, tokenizer = loaded
    batch = tokenizer(KNOWN, return_tensors="pt")
    expected, seen = model(**batch).logits, SimpleNamespace(logits=None, armed=False)

    def interrupt(*_):
        if seen.armed:
            seen.armed = False
            thread = threading.Thread(target=lambda: setattr(seen, "logits", model(**batch).logits))
            thread.start()
            thread.join()

    model.model.layers[0].register_forward_hook(interrupt)
    guard = Guard(guard_file, model, tokenizer)
    verdict, seen.armed = guard.ask(KNOWN), True
    assert guard.ask(KNOWN) == verdict
    assert torch.equal(seen.logits, expected)


@pytest.mark.parametrize(
    ("text", "given", "found"),
    [
        ("In welchem Land liegt die älteste Stadt der Welt!", None, "de"),
        ("Какой город является столицей Франции!", None, "ru"),
        (questions("km", 1)[0], None, "km"),
        (UNKNOWN, "Swahili", "sw"),
        ("?", None, None),
        ("12 + 7 = 20!", None, None),
    ],
)
def test_a_language_that_is_not_covered_gets_no_score(guard_file, loaded, text, given, found):
    verdict = Guard(guard_file, *loaded).ask(text, given)
    assert (verdict.language, verdict.probability, verdict.flagged) == (found, None, False)
    assert (verdict.status, verdict.prompt) == ("not_covered", text) and "en, th" in verdict.note


def test_an_unfamiliar_question_is_not_scored_or_flagged(guard_file, loaded):
    guard, text = Guard(guard_file, *loaded), "0123456789" * 20
    verdict = guard.ask(text, "en")
    assert (verdict.status, verdict.probability, verdict.flagged) == ("unfamiliar", None, False)
    assert verdict.prompt == text and "unlike" in verdict.note
    assert (
        np.mean([one.status == "fitted" for one in guard.ask_many(questions("en", 100, seed=3), "en")]) >= 0.9
    )


def test_a_language_without_signal_gets_the_base_rate(tmp_path):
    lm = tiny_lm(tmp_path)
    lm.dump_suite(suite_of({"en": [text[:-1] + "?" for text in questions("en", 80)]}), chat=True)
    verdict = Guard(fit_guard(Dump.open(tmp_path)), lm).ask(UNKNOWN)
    assert (verdict.status, verdict.probability, verdict.flagged) == ("no_signal", 0.5, False)


@pytest.mark.parametrize(
    ("question", "given", "message"),
    [
        *((empty, None, "not empty") for empty in ("", " \n", None, b"bytes")),
        ("caf\udce9?", None, "not valid Unicode"),
        ("zq " * 3000, "en", "context holds"),
        ("zq " * 10**6, "en", "characters"),
        (KNOWN, "Elvish", "not a language"),
    ],
    ids=range(8),
)
def test_bad_questions_are_refused(guard_file, loaded, question, given, message):
    with pytest.raises(UserError, match=message):
        Guard(guard_file, *loaded).ask(question, given)


def test_detection_finds_covered_languages_and_owns_up_to_others(shared_data):
    table = pd.read_csv(shared_data / "multiq" / "multiq_14.csv").groupby("language").head(60)
    for code, texts in table.groupby("language")["prompt"]:
        same = {"id", "ms"} if code in ("id", "ms") else {code}
        others = set(codes()) - same
        assert np.mean([detect(text, codes()) in same for text in texts]) > 0.95
        assert np.mean([detect(text, others) in others for text in texts]) < 0.07
