"""Generation against lm-eval's own `vllm`, and whole commands."""

import os
import signal
import subprocess
import sys
import time

import pytest
from lm_eval.api.instance import Instance
from lm_eval.models.huggingface import HFLM
from lm_eval.models.vllm_causallms import VLLM
from tiny_models import CHAT_TEMPLATE

from mkb_tasks import load
from mkb_tasks.core.requests import ItemRequest

PROMPTS = [f"Which country is the city {n} in?" + " user" * n for n in range(10)]


def requests(prompts=PROMPTS, **settings):
    generation = {"until": ["e"], "do_sample": False, "max_gen_toks": 12} | settings
    return [ItemRequest("generate_until", {}, (prompt, generation), 0, chat=False) for prompt in prompts]


def count_requests(lm, monkeypatch):
    counts, stream = [], lm.model.stream
    monkeypatch.setattr(
        lm.model, "stream", lambda asked, lora: counts.append(len(asked)) or stream(asked, lora)
    )
    return counts


@pytest.mark.parametrize("replicas", [1, 2])
def test_answers_are_lm_evals_own_and_know_their_cut(start, llama, replicas):
    lm, plain = start(llama, apart=replicas > 1, data_parallel_size=replicas), HFLM(llama, device="cpu")
    responses = lm.generate_until(requests())
    assert responses == VLLM.generate_until(lm, requests()) == plain.generate_until(requests())
    assert {response.cut for response in responses} == {True, False}
    longer = lm.generate_until(requests(max_gen_toks=40))
    assert all(short.cut or short == long for short, long in zip(responses, longer, strict=True))
    choices = [Instance("loglikelihood", {}, (prompt, " True"), 0) for prompt in PROMPTS]
    expected = [value for value, _ in plain.loglikelihood(choices)]
    assert [value for value, _ in lm.loglikelihood(choices)] == pytest.approx(expected, abs=1e-3)


def test_the_journal_serves_only_the_same_request_to_the_same_weights(
    start, save_model, tmp_path, monkeypatch
):
    lm = start(save_model(), journal=tmp_path)
    counts = count_requests(lm, monkeypatch)
    first, again = lm.generate_until(requests(PROMPTS[:4])), lm.generate_until(requests())
    assert [(text, text.cut) for text in first] == [(text, text.cut) for text in again[:4]]
    lm.generate_until(requests(max_gen_toks=5))
    sampled = requests(PROMPTS[:1] * 3, do_sample=True, temperature=2.0, until=[])
    assert len(set(draws := lm.generate_until(sampled))) == 3
    assert lm.generate_until(sampled) == draws
    assert counts == [4, 6, 10, 3]
    other = start(save_model(seed=1), journal=tmp_path)
    counts = count_requests(other, monkeypatch)
    assert other.generate_until(requests()) != again
    assert counts == [10]


def test_a_template_is_rendered_as_for_transformers(start, save_model):
    switch = "{% if enable_thinking is defined and not enable_thinking %}/nothink{% endif %}"
    model, chat = save_model(chat_template=CHAT_TEMPLATE + switch), [{"role": "user", "content": "Hi"}]
    assert not start(model).apply_chat_template(chat).endswith("/nothink")
    assert start(model, enable_thinking=False).apply_chat_template(chat).endswith("/nothink")


def test_a_killed_run_resumes_and_its_scores_join_its_dump(llama, tmp_path, engine_arguments):
    command = [
        sys.executable,
        "-c",
        "from mkb_tasks.cli.app import main; raise SystemExit(main())",
        "run",
        llama,
    ]
    command += [
        "--backend",
        "vllm",
        "--model-args",
        f"{engine_arguments},max_num_seqs=2",
        "--out",
        str(tmp_path),
    ]
    command += [
        "--suite",
        "atlas_statement",
        "--languages",
        "en",
        "--limit",
        "40",
        "--gen-kwargs",
        "max_gen_toks=48",
    ]
    journal = tmp_path / "generations" / "rank-00000.jsonl"
    with subprocess.Popen(command, start_new_session=True) as process:
        while not (journal.exists() and journal.read_bytes().count(b"\n") > 5):
            assert process.poll() is None
            time.sleep(0.05)
        os.killpg(process.pid, signal.SIGKILL)
    kept = journal.read_bytes()
    assert kept.count(b"\n") < 80
    subprocess.run(command, check=True)
    assert journal.read_bytes().startswith(kept)
    assert journal.read_bytes().count(b"\n") == 80
    (run,) = load(tmp_path)
    assert run.model.weights == run.dumps["atlas_statement"].model["weights"]
    assert run.tasks and not any(run.notices.values())
