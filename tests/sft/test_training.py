import csv
import json
from pathlib import Path

import pytest
import torch
from filelock import FileLock
from lm_eval.api.instance import Instance
from lm_eval.models.huggingface import HFLM
from peft import PeftModel
from safetensors.torch import load_file
from tiny_models import save_tiny_model
from transformers import AutoModelForCausalLM, AutoTokenizer

from mkb_tasks.cli.app import main
from mkb_tasks.data.suites import load_suite
from mkb_tasks.model.tuned_items import text_digest, tuned_texts
from mkb_tasks.sft.folder import LOCK_FILE
from mkb_tasks.sft.pairs import pairs_from_suite
from probes.dump import Dump


def weights(folder):
    return load_file(f"{folder}/model.safetensors")


def record(folder):
    return json.loads((folder / "mkb_sft.json").read_text())


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_accumulated_steps_equal_a_plain_loop_with_loss_on_the_translation(
    sft_command, tiny_llama, pairs_file, tmp_path
):
    options = "--method", "full", "--batch-size", "8", "--device-batch-size", "3"
    assert main(sft_command(tmp_path, *options)) == 0

    tokenizer = AutoTokenizer.from_pretrained(tiny_llama)
    model = AutoModelForCausalLM.from_pretrained(tiny_llama)
    optimizer = torch.optim.AdamW(model.parameters(), weight_decay=0)
    losses = []
    for rate in (0.003, 0.0015):
        terms = []
        for row in csv.DictReader(pairs_file.read_text().splitlines()):
            turn = {"role": "user", "content": f"Translate from Malay into English.\n\n{row['ms']}"}
            prompt = tokenizer.apply_chat_template([turn], add_generation_prompt=True)["input_ids"]
            answer = [*tokenizer(row["en"]).input_ids, tokenizer.eos_token_id]
            logits = model(torch.tensor([prompt + answer])).logits[0, len(prompt) - 1 : -1]
            terms.append(torch.nn.functional.cross_entropy(logits, torch.tensor(answer), reduction="none"))
        loss = torch.cat(terms).mean()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.param_groups[0]["lr"] = rate
        optimizer.step()
        optimizer.zero_grad()
        losses.append(loss.item())
    assert record(tmp_path)["progress"]["losses"] == pytest.approx(losses, abs=1e-4)
    torch.testing.assert_close(weights(tmp_path), model.state_dict(), atol=1e-4, rtol=0)


def test_lora_output_loads_in_lm_eval_and_equals_base_plus_adapter(sft_command, tiny_llama, tmp_path):
    assert main(sft_command(tmp_path)) == 0
    adapter = json.loads((tmp_path / "adapter" / "adapter_config.json").read_text())
    assert (adapter["r"], adapter["lora_alpha"]) == (32, 64)
    request = [Instance("loglikelihood", {}, ("Berapa dua?", " What is two?"), 0)]
    adapted = PeftModel.from_pretrained(
        AutoModelForCausalLM.from_pretrained(tiny_llama), tmp_path / "adapter"
    )
    before, after, expected = (
        HFLM(model, tokenizer=tokenizer, device="cpu").loglikelihood(request)[0][0]
        for model, tokenizer in [(tiny_llama, None), (str(tmp_path), None), (adapted, tiny_llama)]
    )
    assert after == pytest.approx(expected, abs=1e-3)
    assert after > before + 1
    assert tuned_texts(tmp_path / "adapter") == tuned_texts(tmp_path) != frozenset()


def test_a_bfloat16_model_keeps_a_change_too_small_for_bfloat16(sft_command, tiny_llama, tmp_path):
    AutoModelForCausalLM.from_pretrained(tiny_llama, dtype=torch.bfloat16).save_pretrained(tmp_path / "base")
    AutoTokenizer.from_pretrained(tiny_llama).save_pretrained(tmp_path / "base")
    assert main(sft_command(tmp_path / "out", "--learning-rate", "1e-5", model=tmp_path / "base")) == 0
    name = "model.layers.0.mlp.up_proj.weight"
    tuned = AutoModelForCausalLM.from_pretrained(tmp_path / "out").state_dict()[name]
    assert (tuned != weights(tmp_path / "base")[name]).float().mean() > 0.9


@pytest.mark.parametrize(("method", "step"), [("lora", 1), ("full", 2), ("lora", 4)])
@pytest.mark.filterwarnings("ignore:fan_in_fan_out")
def test_a_resumed_job_ends_with_the_same_weights_and_no_pickle(
    sft_command, stop_after, tmp_path, capsys, method, step
):
    # GPT-2 has dropout and tied weights; here it has no chat template either.
    model = save_tiny_model(tmp_path / "base", "gpt2", chat_template=None)
    whole, stopped = (
        sft_command(tmp_path / name, "--method", method, model=model) for name in ("whole", "out")
    )
    assert main(whole) == 0
    stop_after(step, stopped)
    assert {path.suffix for path in contents(tmp_path / "out")} <= {".json", ".safetensors", ".lock"}
    assert len(list(tmp_path.glob("out/mkb_checkpoints/*"))) == 1
    capsys.readouterr()
    assert main(stopped) == 0
    assert capsys.readouterr().out.count("Step ") == 4 - min(step, 3)
    torch.testing.assert_close(weights(tmp_path / "out"), weights(tmp_path / "whole"), atol=0, rtol=0)
    assert record(tmp_path / "out")["progress"] == record(tmp_path / "whole")["progress"]
    assert not {path.suffix for path in contents(tmp_path / "out")} & {".bin", ".pt", ".pth"}
    assert not (tmp_path / "out" / "mkb_checkpoints").exists()


def test_activation_checkpointing_changes_no_weight(sft_command, tmp_path):
    assert main(sft_command(tmp_path / "plain")) == 0
    assert main([*sft_command(tmp_path / "lean"), "--activation-checkpointing"]) == 0
    torch.testing.assert_close(weights(tmp_path / "lean"), weights(tmp_path / "plain"))


def test_items_of_a_suite_that_were_tuned_on_are_marked_in_the_dump(tiny_llama, tmp_path):
    tuned, suite = str(tmp_path / "tuned"), ["--suite", "atlas_premise"]
    job = ["--source", "ms", "--target", "en", "--limit", "8", "--batch-size", "8", "--epochs", "1"]
    assert main(["sft", tiny_llama, *suite, *job, "--out", tuned]) == 0
    assert (
        main(["dump", tuned, *suite, "--languages", "de", "--limit", "60", "--out", str(tmp_path / "after")])
        == 0
    )
    atlas = load_suite("atlas_premise")
    trained = {source for source, _ in pairs_from_suite(atlas, source="ms", target="en", limit=8).texts}
    groups = {item.group for item in atlas.items["ms"] if item.text in trained}
    assert Dump.open(tmp_path / "after" / "dump").tuned_on == groups


def test_another_job_is_refused_and_nothing_is_touched(sft_command, stop_after, tmp_path, capsys):
    base, out = save_tiny_model(tmp_path / "base"), tmp_path / "out"
    stop_after(2, sft_command(out, model=base))
    before = contents(out)
    for option, value, named in [
        ("--seed", "1", "seed"),
        ("--limit", "6", "pairs"),
        ("--method", "full", "method"),
    ]:
        assert main(sft_command(out, option, value, model=base)) == 2
        assert f"differs in: {named}" in capsys.readouterr().err
    assert main(sft_command(tmp_path / "next", model=out)) == 2
    assert "unfinished" in capsys.readouterr().err
    with FileLock(out / LOCK_FILE):
        assert main(sft_command(out, model=base)) == 2
    assert "is running" in capsys.readouterr().err
    assert main(sft_command(out, model=save_tiny_model(tmp_path / "base", seed=1))) == 2
    assert "differs in: base_model" in capsys.readouterr().err
    assert contents(out) == before


def test_a_damaged_checkpoint_is_reported(sft_command, stop_after, tmp_path, capsys):
    stop_after(2, sft_command(tmp_path))
    (state,) = tmp_path.rglob("*.safetensors")
    state.write_bytes(state.read_bytes()[:-100])
    assert main(sft_command(tmp_path)) == 2
    assert "cannot be read" in capsys.readouterr().err


def test_a_finished_job_is_left_alone_and_its_texts_pass_to_the_next(sft_command, tmp_path):
    assert main(sft_command(tmp_path / "first")) == 0
    before = contents(tmp_path)
    assert main(sft_command(tmp_path / "first")) == 0
    assert contents(tmp_path) == before
    assert main(sft_command(tmp_path / "second", "--limit", "4", model=tmp_path / "first")) == 0
    assert len(tuned_texts(tmp_path / "second")) == 16
    assert text_digest("what is  ONE?") in tuned_texts(tmp_path / "second")


def test_the_models_own_folder_is_no_output(sft_command, tmp_path):
    base = save_tiny_model(tmp_path)
    before = contents(tmp_path)
    assert main(sft_command(base, model=base)) == 2
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("option", "value", "message"),
    [
        ("--batch-size", "512", "8 usable pairs are too few for a global batch of 512"),
        ("--learning-rate", "nan", "--learning-rate"),
        ("--epochs", "0", "--epochs"),
        ("--limit", "0", "--limit"),
        ("--suite", "atlas_premise", "either"),
        ("--hold-out", "0.2", "goes with --suite"),
    ],
)
def test_bad_settings_are_refused_before_anything_is_written(
    sft_command, tmp_path, capsys, option, value, message
):
    assert main(sft_command(tmp_path / "out", option, value)) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_a_diverged_job_writes_no_model(sft_command, tmp_path, capsys):
    assert main(sft_command(tmp_path, "--learning-rate", "1e30")) == 2
    assert "lower --learning-rate" in capsys.readouterr().err
    assert not (tmp_path / "config.json").exists()


def test_overlong_pairs_are_left_out_not_cut(sft_command, tmp_path, capsys):
    base = save_tiny_model(tmp_path / "base", max_position_embeddings=110)
    assert main(sft_command(tmp_path / "out", "--batch-size", "2", "--epochs", "1", model=base)) == 0
    assert "pairs of more than 110 tokens" in capsys.readouterr().out


@pytest.fixture
def qwen_base(tmp_path):
    """It ships a ChatML template, but ends its texts with another token."""
    base = save_tiny_model(tmp_path / "base")
    tokenizer = AutoTokenizer.from_pretrained(base)
    tokenizer.add_special_tokens({"eos_token": "<|endoftext|>"})
    tokenizer.save_pretrained(base)
    model = AutoModelForCausalLM.from_pretrained(base)
    model.resize_token_embeddings(len(tokenizer), mean_resizing=False)
    model.generation_config.eos_token_id = tokenizer.eos_token_id
    model.save_pretrained(base)
    return base


def test_a_base_checkpoint_is_tuned_as_it_is_run_without_its_template(
    sft_command, stop_after, qwen_base, tmp_path
):
    stop_after(2, sft_command(tmp_path / "out", model=qwen_base))
    assert main(sft_command(tmp_path / "out", model=qwen_base)) == 0
    assert AutoTokenizer.from_pretrained(tmp_path / "out").chat_template is None
    (Path(qwen_base) / "chat_template.jinja").unlink()
    assert main(sft_command(tmp_path / "bare", model=qwen_base)) == 0
    torch.testing.assert_close(weights(tmp_path / "out"), weights(tmp_path / "bare"), atol=0, rtol=0)


@pytest.mark.parametrize("version", [1, 2])
def test_a_job_that_began_in_the_template_resumes_in_it(
    sft_command, stop_after, qwen_base, tmp_path, monkeypatch, version
):
    whole, stopped = (sft_command(tmp_path / name, model=qwen_base) for name in ("whole", "out"))
    with monkeypatch.context() as earlier:
        earlier.setattr("mkb_tasks.sft.base_model.is_base_checkpoint", lambda *_: False)
        assert main(whole) == 0
        stop_after(2, stopped)
    stored = record(tmp_path / "out") | {"format": version}
    if version == 1:
        stored["job"]["template"] = stored["job"].pop("chat_template")
    (tmp_path / "out" / "mkb_sft.json").write_text(json.dumps(stored))
    assert main(stopped) == 0
    torch.testing.assert_close(weights(tmp_path / "out"), weights(tmp_path / "whole"), atol=0, rtol=0)
