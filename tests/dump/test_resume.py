"""A dump is never lost, mixed or silently incomplete."""

import errno
import json
import os
import shutil
import subprocess
import sys
import threading
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch
from dump_cases import (
    assert_same_dump,
    contents,
    largest_error,
    new_tokenizer,
    random_suite,
    suite_of,
    tiny_lm,
)
from peft import LoraConfig, get_peft_model
from tiny_models import CHAT_TEMPLATE, save_tiny_model
from transformers import AutoModelForCausalLM

from mkb_tasks.model import dumping
from mkb_tasks.model.hf.backend import MkbHF
from mkb_tasks.model.hf.states import StateReader
from mkb_tasks.model.tuned_items import RECORD_FILE, text_digest
from probes.dump import Dump, shard_writer
from probes.errors import UserError

SUITE = random_suite(8)


@pytest.fixture
def small_shards(monkeypatch):
    monkeypatch.setattr(dumping, "BATCH_ITEMS", 2)
    monkeypatch.setattr(shard_writer, "SHARD_SECONDS", 0)


@pytest.fixture
def interrupt(monkeypatch):
    """Press Ctrl-C once, after so many batches."""

    def after(batches):
        stream, calls = StateReader.stream, iter(range(10**6))

        def interrupted(self, prompts):
            if next(calls) == batches:
                raise KeyboardInterrupt
            return stream(self, prompts)

        monkeypatch.setattr(StateReader, "stream", interrupted)
        return pytest.raises(KeyboardInterrupt)

    return after


def test_fifty_seeded_kills(tmp_path):
    script = Path(__file__).parents[1] / "kill_dump.py"
    run = subprocess.run([sys.executable, script, tmp_path], capture_output=True, text=True, timeout=600)
    assert run.returncode == 0, run.stderr[-3000:]
    trials = json.loads(run.stdout)
    assert len(trials) == 50
    assert max(trial["batches_lost"] for trial in trials) == 1
    assert {trial["left"] for trial in trials} == {"as before", "unfinished", "finished"}
    assert any(trial["torn_file"] for trial in trials)


def test_ctrl_c_keeps_what_was_written(tmp_path, small_shards, computed, interrupt):
    lm = tiny_lm(tmp_path / "out")
    with interrupt(5):
        lm.dump_suite(SUITE, chat=True)
    lm.dump_suite(SUITE, chat=True)
    assert sum(computed) == 24
    tiny_lm(tmp_path / "whole").dump_suite(SUITE, chat=True)
    assert_same_dump(tmp_path / "out", tmp_path / "whole")


@pytest.mark.parametrize("batches", [1, 3], ids=["between languages", "between suites"])
def test_a_run_that_stopped_halfway_is_unfinished_in_every_suite(batches, tmp_path, interrupt):
    lm = tiny_lm(tmp_path)
    with interrupt(batches):
        lm.dump_suites([SUITE, random_suite(name="other")], chat=True)
    assert Dump.suites(tmp_path) == ["other", "quiz"]
    for suite in ("other", "quiz"):
        with pytest.raises(UserError, match=f"{suite} in .* is unfinished"):
            Dump.open(tmp_path, suite)
    lm.dump_suite(SUITE, chat=True)
    assert Dump.open(tmp_path, "quiz").languages == ["en", "th", "km"]
    with pytest.raises(UserError, match="unfinished"):
        Dump.open(tmp_path, "other")


def test_a_run_that_was_too_large_need_not_be_finished(tmp_path, small_shards, interrupt):
    lm = tiny_lm(tmp_path)
    with interrupt(3):
        lm.dump_suite(SUITE, chat=True)
    lm.dump_suite(SUITE.select(["en", "km"], 3), chat=True)
    assert Dump.open(tmp_path).languages == ["en", "km"]
    assert largest_error(lm, tmp_path, SUITE.select(["en", "km"], 3), chat=True) < 1e-4


def test_shards_are_written_by_the_clock(tmp_path, monkeypatch):
    monkeypatch.setattr(dumping, "BATCH_ITEMS", 1)
    clock = iter(range(0, 10**6, 8))
    monkeypatch.setattr(shard_writer, "time", SimpleNamespace(monotonic=lambda: next(clock)))
    tiny_lm(tmp_path).dump_suite(SUITE.select(["en"]), chat=True)
    assert len(list(tmp_path.glob("states/*"))) == 4  # eight batches of eight seconds each


def test_a_slow_batch_is_stored_in_parts(tmp_path, monkeypatch):
    clock = iter(range(0, 10**6, 10))
    monkeypatch.setattr(dumping, "monotonic", lambda: next(clock))
    monkeypatch.setattr(shard_writer, "SHARD_SECONDS", 0)
    lm = tiny_lm(tmp_path)
    lm.dump_suite(SUITE.select(["en"]), chat=True)
    assert len(list(tmp_path.glob("states/*"))) == 3  # eight items of ten seconds each
    assert largest_error(lm, tmp_path, SUITE.select(["en"]), chat=True) < 1e-4


def test_a_slow_model_gets_small_batches(tmp_path, monkeypatch, computed):
    lm = tiny_lm(tmp_path)
    monkeypatch.setattr(lm.model, "num_parameters", lambda: 7e10)
    lm.dump_suite(suite_of({"en": [f"{n:03}" for n in range(6)]}), chat=True)
    assert computed == [2, 2, 2]


@pytest.mark.parametrize("failing_write", [0, 4, 13, 16], ids=["manifest", "shard", "items", "commit"])
def test_a_full_disk_is_explained_and_resumed(failing_write, tmp_path, small_shards, computed, monkeypatch):
    lm, writes = tiny_lm(tmp_path / "out"), iter(range(10**6))

    def fsync(_):
        if next(writes) == failing_write:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(UserError, match=r"Cannot write to .*No space left.*resumes"):
        lm.dump_suite(SUITE, chat=True)
    assert not list(tmp_path.rglob("*.partial"))
    lm.dump_suite(SUITE, chat=True)
    assert sum(computed) <= 24 + 2
    tiny_lm(tmp_path / "whole").dump_suite(SUITE, chat=True)
    assert_same_dump(tmp_path / "out", tmp_path / "whole")


def test_the_size_is_estimated_and_checked_first(tmp_path, monkeypatch, computed):
    suite = random_suite(100)
    tiny_lm(tmp_path / "whole").dump_suite(suite, chat=True)
    size = sum(map(len, contents(tmp_path / "whole").values()))
    computed.clear()
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=size - 1))
    with pytest.raises(UserError, match=r"300 items need 0\.\d MB.*layers="):
        tiny_lm(tmp_path / "out").dump_suite(suite, chat=True)
    assert not computed
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1.5 * size))
    tiny_lm(tmp_path / "out").dump_suite(suite, chat=True)


def test_only_what_is_new_is_computed(tmp_path, computed):
    lm = tiny_lm(tmp_path / "out")
    for languages, limit, new in [
        (["en"], 4, 4),
        (["en", "th"], 6, 8),
        (None, 8, 12),
        (None, 2, 0),
        (None, 8, 0),
    ]:
        computed.clear()
        lm.dump_suite(SUITE.select(languages, limit), chat=True)
        assert sum(computed) == new
    tiny_lm(tmp_path / "whole").dump_suite(SUITE, chat=True)
    assert_same_dump(tmp_path / "out", tmp_path / "whole", tolerance=1e-5)
    assert len(list(tmp_path.glob("out/items/*"))) == 3


def test_equal_texts_have_equal_states_whichever_run_computed_them(tmp_path):
    lm, suite = tiny_lm(tmp_path), suite_of({"en": ["Which city?", "What is true or false?", "Which city?"]})
    lm.dump_suite(suite.select(limit=2), chat=True)
    lm.dump_suite(suite, chat=True)
    states = Dump.open(tmp_path).states("en", 3).tolist()
    assert states[0] == states[2] != states[1]


def test_languages_line_up_once_they_hold_the_same_items(tmp_path):
    lm = tiny_lm(tmp_path)
    lm.dump_suites([SUITE.select(["en"]), replace(SUITE, items={"km": SUITE.items["km"][5:]})], chat=True)
    assert not Dump.open(tmp_path).parallel
    assert "en 8, km 3" in Dump.open(tmp_path).notices[0]
    lm.dump_suite(SUITE.select(["km"], 5), chat=True)
    assert Dump.open(tmp_path).parallel
    assert largest_error(lm, tmp_path, SUITE.select(["en", "km"]), chat=True) < 1e-4


def assert_refused(folder, computed, message, lm, suite=SUITE, *, chat=True):
    before = contents(folder)
    computed.clear()
    with pytest.raises(UserError, match=message):
        lm.dump_suite(suite, chat=chat)
    assert not computed
    assert contents(folder) == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"seed": 1}, "weights differ"),
        ({"architecture": "qwen2"}, "weights differ.*model_type: 'llama' in the dump, 'qwen2' now"),
        ({"config": {"rms_norm_eps": 0.1}}, "rms_norm_eps: 1e-06 in the dump, 0.1 now"),
        ({"mixed_precision_dtype": "bfloat16"}, "dtype: 'float32' in the dump, 'float32 with bfloat16"),
        ({"layers": "1+2"}, r"layers: \[0, 1, 2, 3\] in the dump, \[1, 2\] now"),
        ({"pooling": "mean"}, "poolings"),
    ],
)
def test_another_model_or_setting_is_refused(arguments, message, tmp_path, computed):
    tiny_lm(tmp_path).dump_suite(SUITE.select(["en"]), chat=True)
    assert_refused(tmp_path, computed, message, tiny_lm(tmp_path, **arguments))


def test_another_template_or_tokenizer_is_refused(tmp_path, computed):
    tiny_lm(tmp_path).dump_suite(SUITE.select(["en"]), chat=True)
    assert_refused(
        tmp_path, computed, "chat template: '.*' in the dump, none now", tiny_lm(tmp_path), chat=False
    )
    rude = tiny_lm(tmp_path, tokenizer=new_tokenizer(CHAT_TEMPLATE.replace("helpful", "rude")))
    assert_refused(tmp_path, computed, "chat template.*helpful.*rude", rude)
    spaced = tiny_lm(tmp_path)
    spaced.tokenizer.backend_tokenizer.pre_tokenizer = spaced.tokenizer.backend_tokenizer.pre_tokenizer[1]
    assert_refused(tmp_path, computed, "tokenizer", spaced)


def test_weights_decide_and_paths_do_not(tmp_path, computed):
    model, out = save_tiny_model(tmp_path / "model"), tmp_path / "out"
    MkbHF(model, dump=out).dump_suite(SUITE.select(["en"]), chat=True)
    MkbHF(str(shutil.copytree(model, tmp_path / "moved")), dump=out).dump_suite(
        SUITE.select(["th"]), chat=True
    )
    assert Dump.open(out).languages == ["en", "th"]
    assert_refused(
        out, computed, "take this model: dtype: 'float32'", MkbHF(model, dtype="bfloat16", dump=out)
    )
    save_tiny_model(tmp_path / "model", seed=1)
    assert_refused(
        out, computed, "weights differ .though the model has the same name", MkbHF(model, dump=out)
    )


def test_an_adapter_resumes_though_its_embeddings_grow_at_each_load(tmp_path):
    model = save_tiny_model(tmp_path / "model", vocab_size=len(new_tokenizer()) - 1)
    adapted = get_peft_model(AutoModelForCausalLM.from_pretrained(model), LoraConfig(task_type="CAUSAL_LM"))
    adapted.save_pretrained(tmp_path / "adapter")
    for seed, language in enumerate(["th", "km"]):
        torch.manual_seed(seed)
        lm = MkbHF(model, peft=str(tmp_path / "adapter"), dump=tmp_path / "out")
        assert torch.initial_seed() == seed
        lm.dump_suite(SUITE.select([language]), chat=False)
    assert Dump.open(tmp_path / "out").languages == ["th", "km"]


def edited(suite, language="en", **changes):
    items = list(suite.items[language])
    items[3] = replace(items[3], **changes)
    return replace(suite, items={language: items})


@pytest.mark.parametrize(
    ("suite", "message"),
    [
        (edited(SUITE, text="New?"), "quiz in en: text of item '3': .* in the dump, 'New\\?' now"),
        (edited(SUITE, unknown=False), "label of item '3': True in the dump, False now"),
        (edited(SUITE, group="other"), "group of item '3'"),
        (edited(SUITE, "km", id="2"), "2 items have the id '2'"),
        (edited(SUITE, "km", unknown=False), "item '3' has another label or group in km than in en"),
        (
            replace(SUITE.select(["en"], 6), source={"fingerprint": "rows deleted"}),
            "item '6' is in the dump but",
        ),
        (replace(SUITE, kind="entity"), "kind: premise in the dump, entity now"),
    ],
)
def test_changed_items_are_refused(suite, message, tmp_path, computed):
    lm = tiny_lm(tmp_path)
    lm.dump_suite(SUITE.select(["en"]), chat=True)
    assert_refused(tmp_path, computed, message, lm, suite)


def test_a_text_that_changed_during_an_interruption_is_refused(tmp_path, computed, interrupt):
    lm = tiny_lm(tmp_path)
    with interrupt(1):
        lm.dump_suite(SUITE, chat=True)
    assert_refused(tmp_path, computed, "the text of item '3' has changed", lm, edited(SUITE, text="New?"))


def test_a_second_run_is_refused_while_the_first_writes(tmp_path, monkeypatch):
    first, second, stream = tiny_lm(tmp_path), tiny_lm(tmp_path), StateReader.stream
    writing, refused = threading.Event(), threading.Event()

    def paused(self, prompts):
        writing.set()
        refused.wait(30)
        return stream(self, prompts)

    monkeypatch.setattr(StateReader, "stream", paused)
    thread = threading.Thread(target=lambda: first.dump_suite(SUITE, chat=True))
    thread.start()
    writing.wait(30)
    with pytest.raises(UserError, match="Another run is writing"):
        second.dump_suite(random_suite(name="other"), chat=True)
    refused.set()
    thread.join()
    assert Dump.suites(tmp_path) == ["quiz"]
    assert largest_error(first, tmp_path, SUITE, chat=True) < 1e-4


def test_a_damaged_shard_is_named_and_only_it_is_computed_again(tmp_path, small_shards, computed):
    lm = tiny_lm(tmp_path)
    lm.dump_suite(SUITE, chat=True)
    shard = min(tmp_path.glob("states/*.th.*"))
    shard.write_bytes(shard.read_bytes()[:-1] + b"\x01")
    assert_refused(tmp_path, computed, f"{shard.name} is damaged", lm)
    shard.unlink()
    lm.dump_suite(SUITE.select(["en"]), chat=True)
    assert computed == [2]
    assert largest_error(lm, tmp_path, SUITE, chat=True) < 1e-4


def test_a_lost_manifest_costs_no_states(tmp_path, computed):
    lm = tiny_lm(tmp_path)
    lm.dump_suite(SUITE, chat=True)
    before = contents(tmp_path)
    (tmp_path / "mkb_dump.json").unlink()
    assert_refused(tmp_path, computed, "belongs to a dump of another model", tiny_lm(tmp_path, seed=1))
    lm.dump_suite(SUITE, chat=True)
    assert not computed
    assert contents(tmp_path) == before


def test_a_suite_of_any_name_stays_inside_the_folder(tmp_path):
    names = ["../../up", "คำถาม" * 40, "សំណួរ" * 40]
    tiny_lm(tmp_path / "a" / "out").dump_suites([random_suite(2, name=name) for name in names], chat=True)
    assert all(Dump.open(tmp_path, name).suite == name for name in names)
    assert all(path.is_relative_to(tmp_path / "a" / "out") for path in contents(tmp_path))


def test_the_items_that_a_model_was_tuned_on_are_recorded(tmp_path):
    model = save_tiny_model(tmp_path / "model")
    Path(model, RECORD_FILE).write_text(json.dumps({"format": 1, "tuned_texts": [text_digest("c")]}))
    MkbHF(model, dump=tmp_path / "out").dump_suite(suite_of({"en": list("abcd")}), chat=True)
    shutil.rmtree(model)
    assert Dump.open(tmp_path / "out").tuned_on == {"g1"}
