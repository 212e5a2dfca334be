import gc
import random
from types import SimpleNamespace
from unittest.mock import Mock

import lm_eval
import numpy as np
import pytest
import torch
from peft import LoraConfig, get_peft_model
from tiny_models import tiny_model, tiny_tokenizer
from transformers import AutoModelForCausalLM, AutoTokenizer, Trainer, TrainingArguments

import mkb_tasks
from mkb_tasks.core.weights import weights_digest
from probes.errors import UserError

CHOICE = {"suite": "choice_atlas_statement", "languages": ["en"], "limit": 8}
AUROC = "eval_mkb/choice_atlas_statement/en/auroc"


def auroc(runs):
    return runs.scores.query("language == 'en' and metric == 'auroc'").value.item()


def test_a_model_in_memory_scores_as_its_folder_does_in_lm_eval(tiny_llama):
    task = "mkb_choice_atlas_statement_en"
    stock = lm_eval.simple_evaluate(
        "hf", {"pretrained": str(tiny_llama)}, [task], limit=8, device="cpu", apply_chat_template=True
    )
    model, tokenizer = (auto.from_pretrained(tiny_llama) for auto in (AutoModelForCausalLM, AutoTokenizer))
    figures = stock["results"][task]
    assert auroc(mkb_tasks.evaluate(model, tokenizer, **CHOICE)) == pytest.approx(figures["auroc,none"])

    # What lm-eval's W&B logger reads
    assert figures["auroc_stderr,none"] > 0
    assert not [key for key in figures if "stderr_stderr" in key]
    listed = {entry["metric"] for entry in stock["configs"][task]["metric_list"]}
    assert {"auroc"} <= listed <= set(stock["samples"][task][0])


def test_responses_last_as_long_as_the_run_and_the_tokenizer_is_left_alone():
    tokenizer = tiny_tokenizer()
    model, tokenizer.pad_token = tiny_model(tokenizer), None
    runs = mkb_tasks.evaluate(model, tokenizer, suite="atlas_premise", languages="English", limit=2)
    gc.collect()
    assert (len(runs.responses), tokenizer.pad_token) == (4, None)
    folder = runs[0].folder.parent
    del runs
    gc.collect()
    assert not folder.exists()


def train(folder, callback=None, adapter=False, **arguments):
    tokenizer = tiny_tokenizer()
    model = tiny_model(tokenizer, attention_dropout=0.3)
    if adapter:
        model = get_peft_model(model, LoraConfig(r=2, lora_dropout=0.3, task_type="CAUSAL_LM"))
    rows = [{"input_ids": ids, "labels": ids} for ids in torch.arange(96).view(12, 8).tolist()]
    defaults = {"max_steps": 4, "per_device_train_batch_size": 2, "logging_steps": 1, "save_strategy": "no"}
    arguments = TrainingArguments(folder, use_cpu=True, learning_rate=0.01, **defaults | arguments)
    trainer = Trainer(model, arguments, train_dataset=rows, eval_dataset=rows, processing_class=tokenizer)
    if callback:
        trainer.add_callback(callback)
    trainer.train()
    return trainer, (random.random(), np.random.rand(), torch.rand(1))


def logged(trainer, key):
    return [(row["step"], row[key]) for row in trainer.state.log_history if key in row]


@pytest.mark.parametrize("adapter", [False, True])
def test_the_callback_leaves_training_as_it_was(tmp_path, adapter):
    alone, draws = train(tmp_path, adapter=adapter, gradient_checkpointing=True)
    callback = mkb_tasks.BoundaryCallback(**CHOICE, every=3, out=tmp_path / "scores")
    watched, later_draws = train(tmp_path, callback, adapter, gradient_checkpointing=True)
    assert draws == later_draws
    assert logged(alone, "loss") == logged(watched, "loss")
    torch.testing.assert_close(alone.model.state_dict(), watched.model.state_dict(), rtol=0, atol=0)
    assert [m.training for m in alone.model.modules()] == [m.training for m in watched.model.modules()]

    last = auroc(mkb_tasks.evaluate(watched.model, watched.processing_class, **CHOICE))
    assert [step for step, _ in logged(watched, AUROC)] == [3, 4]
    assert logged(watched, AUROC)[-1][1] == last
    assert sorted(run.step for run in mkb_tasks.load(tmp_path / "scores")) == [3, 4]


def test_the_callback_can_choose_the_best_checkpoint(tmp_path):
    steps = {"eval_strategy": "steps", "eval_steps": 2, "save_strategy": "steps", "save_steps": 2}
    trainer, _ = train(tmp_path, mkb_tasks.BoundaryCallback(**CHOICE), metric_for_best_model=AUROC, **steps)
    assert [step for step, _ in logged(trainer, AUROC)] == [2, 4]
    assert trainer.state.best_metric == max(value for _, value in logged(trainer, AUROC))


@pytest.mark.parametrize("slip", [{"suite": "atlsa"}, {"languages": "xx"}, {"limit": 0}, {"limt": 3}])
def test_a_slip_is_refused_before_training(slip):
    with pytest.raises(UserError):
        mkb_tasks.BoundaryCallback(**CHOICE | slip)


def test_the_callback_names_each_metric_as_lm_eval_does_and_digests_the_weights_once(tmp_path, monkeypatch):
    monkeypatch.setattr("mkb_tasks.tasks.callback.weights_digest", digests := Mock(wraps=weights_digest))
    judge = SimpleNamespace(name="credulous", can_fail=False, judge=lambda cases: ["answers"] * len(cases))
    monkeypatch.setattr("mkb_tasks.tasks.generative.load_judge", lambda _: judge)
    trainer, _ = train(tmp_path, mkb_tasks.BoundaryCallback("atlas_statement", "en", 2, every=2))
    for name, value in {"en/baseline_score": 0.5, "mean/hinted_recall": 0, "en/hint_gain": 0}.items():
        assert logged(trainer, f"eval_mkb/atlas_statement/{name}") == [(2, value), (4, value)]
    assert digests.call_count == 1  # The epoch ends at the step that was just scored.
