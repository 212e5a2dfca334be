"""`mkb_hf` inside lm-eval: whatever the options, the dump is right and complete, or refused."""

import json
import os
import socket
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import lm_eval
import pytest
import torch
from dump_cases import assert_same_dump, contents, largest_error, random_suite, tiny_lm
from lm_eval.api.instance import Instance
from lm_eval.api.model import CachingLM
from lm_eval.api.registry import get_model
from lm_eval.models.huggingface import HFLM
from parallel_dump import run_tasks
from scripted import evaluate, task_manager

from mkb_tasks.core.requests import ItemRequest
from mkb_tasks.data.suites import load_suite
from mkb_tasks.model.hf.backend import MkbHF
from probes.dump import Dump
from probes.errors import UserError

TASKS = ["mkb_atlas_statement_en", "mkb_atlas_statement_km"]
SHORT = {"max_gen_toks": 2}


def atlas(limit):
    return load_suite("atlas_statement").select(["en", "km"], limit)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"apply_chat_template": True},
        {"apply_chat_template": True, "system_instruction": "Be brief."},
        {"cache_requests": True},
        {"gen_kwargs": SHORT | {"do_sample": True, "temperature": 1.0}},
    ],
    ids=["plain", "chat", "system instruction", "cached requests", "sampling"],
)
def test_each_item_is_dumped_once_from_its_canonical_prompt(options, tmp_path, computed):
    lm = tiny_lm(tmp_path)
    evaluate(lm, TASKS, limit=3, **{"gen_kwargs": SHORT} | options)
    assert sum(computed) == 6
    assert largest_error(lm, tmp_path, atlas(3), chat="apply_chat_template" in options) < 1e-4


def test_predict_only_and_an_automatic_batch_size_from_strings(tiny_llama, tmp_path):
    manager = task_manager()
    lm_eval.simple_evaluate(
        "mkb_hf",
        f"pretrained={tiny_llama},dump={tmp_path},layers=1+last,pooling=mean,token=hf_secret",
        tasks=TASKS,
        task_manager=manager,
        limit=2,
        gen_kwargs=dict(SHORT),
        batch_size="auto",
        device="cuda:0",
        predict_only=True,
    )
    dump = Dump.open(tmp_path)
    assert (dump.layers, dump.poolings, dump.model["name"]) == ([1, 3], ["last", "mean"], tiny_llama)
    assert largest_error(MkbHF(tiny_llama), tmp_path, atlas(2), chat=False) < 1e-4
    assert not any(b"hf_secret" in content for content in contents(tmp_path).values())


def test_samples_are_dumped_under_their_own_ids(tmp_path):
    lm, suite = tiny_lm(tmp_path), atlas(None)
    evaluate(lm, TASKS, gen_kwargs=SHORT, samples=dict.fromkeys(TASKS, (9, 4, 30)))
    chosen = replace(suite, items={code: [some[n] for n in (4, 9, 30)] for code, some in suite.items.items()})
    assert list(Dump.open(tmp_path).items("km")["id"]) == [item.id for item in chosen.items["km"]]
    assert largest_error(lm, tmp_path, chosen, chat=False) < 1e-4


def test_every_task_is_dumped_before_any_is_answered(tmp_path, monkeypatch, computed):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr("mkb_tasks.model.hf.backend.generate", interrupt)
    monkeypatch.setattr("mkb_tasks.model.hf.backend.loglikelihood", interrupt)
    tasks = [
        TASKS[0],
        "mkb_choice_atlas_statement_en",
        "mkb_choice_atlas_statement_km",
        "mkb_choice_atlas_entity_th",
    ]
    with pytest.raises(KeyboardInterrupt):
        evaluate(tiny_lm(tmp_path), tasks, limit=2)
    assert sum(computed) == 6
    assert Dump.open(tmp_path, "atlas_statement").languages == ["en", "km"]
    assert Dump.open(tmp_path, "atlas_entity").languages == ["th"]


@pytest.mark.parametrize(("method", "rest"), [("generate_until", SHORT), ("loglikelihood", " Yes")])
def test_other_tasks_pass_through_and_repeats_are_dumped_once(method, rest, tmp_path, computed, monkeypatch):
    lm, suite, stock, seen = tiny_lm(tmp_path), random_suite(2).select(["en"]), getattr(HFLM, method), []
    ours = ItemRequest(method, {}, ("Which city?", rest), 0, ("ours", 0, 1), to_dump=[suite], chat=False)
    other = Instance(method, {}, ("What is true?", rest), 0, ("other", 0, 1))
    requests = [other, ours, ours, other, ours]
    expected = stock(lm, requests)
    monkeypatch.setattr(
        HFLM, method, lambda self, some, **named: seen.extend(some) or stock(self, some, **named)
    )
    answers = getattr(lm, method)(requests)
    assert answers == (
        expected if method == "generate_until" else [pytest.approx(one, rel=1e-4) for one in expected]
    )
    assert seen == [other, other]
    assert computed == [2]


def test_a_run_of_other_tasks_writes_nothing(tmp_path):
    tiny_lm(tmp_path / "out").generate_until([Instance("generate_until", {}, ("Why?", SHORT), 0)])
    assert not (tmp_path / "out").exists()


def test_use_cache_is_refused_only_with_a_dump(tmp_path):
    CachingLM(tiny_lm(None), str(tmp_path / "cache.db"))
    with pytest.raises(UserError, match=r"--use_cache.*incomplete"):
        CachingLM(tiny_lm(tmp_path), str(tmp_path / "cache.db"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("dump=out,layers=0,8,16", "plus sign"),
        ("dump=out,pooling=max", "pooling=max is not known"),
        ("dump=out,layers=0:8", "not a choice of layers"),
        ("layers=3", "add dump=DIR"),
        ("dump=", "takes a folder"),
        ("dump=true", "takes a folder"),
    ],
)
def test_mistakes_in_the_arguments_are_refused_before_the_model_loads(arguments, message):
    task_manager()
    with pytest.raises(UserError, match=message):
        get_model("mkb_hf").create_from_arg_string(f"pretrained=/no/such/model,{arguments}")


@pytest.mark.parametrize("device", [None, "cuda", "cuda:0"])
def test_a_machine_without_a_gpu_uses_its_cpu(device, tiny_llama, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert MkbHF(tiny_llama, device=device).model.device.type == "cpu"


def test_a_file_in_place_of_the_folder_is_explained(tmp_path):
    (tmp_path / "out").write_text("mine")
    with pytest.raises(UserError, match="Cannot write to"):
        tiny_lm(tmp_path / "out").dump_suite(random_suite(), chat=True)
    assert (tmp_path / "out").read_text() == "mine"


def test_two_processes_give_the_scores_and_the_dump_of_one(tiny_llama, tmp_path):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    launcher = [
        "-m",
        "torch.distributed.run",
        "--nproc-per-node=2",
        "--master-addr=127.0.0.1",
        f"--master-port={port}",
    ]
    script = Path(__file__).parents[1] / "parallel_dump.py"
    run = subprocess.run(
        [sys.executable, *launcher, script, tiny_llama, tmp_path / "two"],
        env=os.environ | {"CUDA_VISIBLE_DEVICES": "", "OMP_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert run.returncode == 0, run.stderr[-3000:]

    alone = run_tasks(tiny_llama, tmp_path / "one")
    together = json.loads((tmp_path / "two" / "results.json").read_text())
    assert together["responses"] == alone["responses"]
    assert together["scores"] == pytest.approx(alone["scores"], rel=1e-4, abs=1e-6, nan_ok=True)
    assert_same_dump(tmp_path / "two", tmp_path / "one", tolerance=1e-5)
    assert {path.name.split(".")[2] for path in tmp_path.glob("two/states/*")} == {"rank0", "rank1"}
    assert all("chat template" in (tmp_path / "two" / f"refusal{rank}").read_text() for rank in (0, 1))
