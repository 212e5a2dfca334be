"""Our tasks through lm-eval's `local-chat-completions`, and the LLM judge, against `transformers serve`."""

import os
import socket
import subprocess
import sys
import time
from contextlib import suppress

import pytest
from huggingface_hub import snapshot_download
from transformers import AutoModelForCausalLM, AutoTokenizer

from mkb_tasks.cli.app import main
from mkb_tasks.judges.llm_server import ServerBackend
from mkb_tasks.runs.run import find_runs

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
TASK = "mkb_atlas_premise_en"
NEW_TOKENS = 6

pytest.importorskip("fastapi")
pytest.importorskip("uvicorn")


@pytest.fixture(scope="module")
def model():
    try:
        return snapshot_download(
            MODEL, allow_patterns=["*.json", "merges.txt", "model.safetensors"], ignore_patterns="*/*"
        )
    except OSError:
        pytest.skip(f"{MODEL} cannot be downloaded")


@pytest.fixture(scope="module")
def url(model, tmp_path_factory):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} --device cpu --dtype float32".split()
    log = tmp_path_factory.mktemp("serve") / "log"
    with log.open("w") as output:
        server = subprocess.Popen(
            [sys.executable, "-m", "transformers.cli.transformers", "serve", model, *options],
            env={**os.environ, "HF_HUB_OFFLINE": "1"},
            stdout=output,
            stderr=subprocess.STDOUT,
        )
    try:
        deadline = time.monotonic() + 180
        while not is_listening(port):
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        server.kill()
        server.wait()


def is_listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=1):
        return True
    return False


def greedy_reply(model, text):
    tokenizer = AutoTokenizer.from_pretrained(model)
    turn = [{"role": "user", "content": text}]
    inputs = tokenizer.apply_chat_template(turn, add_generation_prompt=True, return_tensors="pt")
    tokens = AutoModelForCausalLM.from_pretrained(model, dtype="float32").generate(
        **inputs, max_new_tokens=NEW_TOKENS
    )
    return tokenizer.decode(tokens[0, inputs["input_ids"].shape[1] :], skip_special_tokens=True)


def test_one_server_answers_the_tasks_and_judges_them(model, url, tmp_path, monkeypatch):
    monkeypatch.setenv("MKB_JUDGE_MAX_TOKENS", str(NEW_TOKENS))
    command = [
        *(sys.executable, "-m", "lm_eval", "--model", "local-chat-completions", "--apply_chat_template"),
        *("--model_args", f"model={model},base_url={url}/chat/completions", "--tasks", TASK, "--limit", "2"),
        *("--gen_kwargs", f"max_gen_toks={NEW_TOKENS}", "--metadata", f"mkb_judge={model}@{url}"),
        *("--log_samples", "--output_path", str(tmp_path / "run")),
    ]
    finished = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert finished.returncode == 0, finished.stderr
    # A model this small often gives no label. Any other cause of an unscored response is a fault.
    for line in finished.stderr.splitlines():
        assert "responses unscored:" not in line or "unscored: the reply was not one label." in line

    task = find_runs([tmp_path / "run"])[0].tasks["atlas_premise", "en"]
    assert task.record.judge.startswith(f"llm-2:{model}#")
    first, second = task.samples().values()
    assert first.responses[0].strip() == greedy_reply(model, first.item.text).strip()
    assert all(first.responses + second.responses)

    assert main(["rescore", str(tmp_path / "run"), "--judge", "default"]) == 0
    assert find_runs([tmp_path / "run"])[0].tasks["atlas_premise", "en"].record.judge.startswith("stance")


def test_the_judge_reads_the_servers_greedy_reply(model, url, monkeypatch):
    monkeypatch.setenv("MKB_JUDGE_MAX_TOKENS", str(NEW_TOKENS))
    ((prompt, reply),) = ServerBackend(model, url=url).ask(["Name a colour."])
    assert reply == greedy_reply(model, prompt)


def test_mkb_run_takes_the_server_as_its_backend(model, url, tmp_path):
    backend = ["--backend", "local-chat-completions", "--model-args", f"base_url={url}/chat/completions"]
    items = [
        "--suite",
        "atlas_premise",
        "--languages",
        "en",
        "--limit",
        "2",
        "--gen-kwargs",
        "max_gen_toks=2",
    ]
    assert main(["run", model, *backend, *items, "--out", str(tmp_path)]) == 0
    samples = find_runs([tmp_path])[0].tasks["atlas_premise", "en"].samples().values()
    assert [all(sample.responses) for sample in samples] == [True, True]
