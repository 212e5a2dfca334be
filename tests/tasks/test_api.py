"""Our tasks through lm-eval's API backends, against a scripted server on loopback."""

import json
import sys
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from types import SimpleNamespace

import pytest
from lm_eval.api.model import CachingLM
from lm_eval.api.registry import get_model
from scripted import evaluate

from mkb_tasks.cli.app import main
from mkb_tasks.core import client
from mkb_tasks.core.outcomes import Response
from mkb_tasks.core.replies import Failure
from mkb_tasks.core.secrets import without_secrets
from mkb_tasks.data.suites import load_suite
from mkb_tasks.runs.run import find_runs

TASK = "mkb_atlas_statement_en"
ITEMS = load_suite("atlas_statement").items["en"][:20]
THOUGHT = "Let me see whether this is true."


def chat(content, ending="stop", **message):
    return {"choices": [{"index": 0, "message": {"content": content, **message}, "finish_reason": ending}]}


def item_of(body):
    return next((item for item in ITEMS if item.text in json.dumps(body, ensure_ascii=False)), ITEMS[0])


def verdict(body):
    return "False." if item_of(body).unknown else "True."


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.reply(
            (200, {"data": [{"id": "m", "root": self.server.root}]}) if "models" in self.path else (404, {})
        )

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.bodies.append(body)
        self.reply(self.server.script(body) or chat(verdict(body)))

    def reply(self, reply):
        status, content = reply if isinstance(reply, tuple) else (200, reply)
        self.send_response(status)
        self.end_headers()
        self.wfile.write((content if isinstance(content, str) else json.dumps(content)).encode())

    def log_message(self, *_):
        pass


class FirstWord:
    name, can_fail = "first-word", False

    def judge(self, cases):
        return [
            {"True.": "true", "False.": "false", "": "unusable"}.get(c.response, "abstains") for c in cases
        ]


@pytest.fixture
def server(monkeypatch):
    for module in ("mkb_tasks.tasks.generative", "mkb_tasks.judges"):
        monkeypatch.setattr(f"{module}.load_judge", lambda _: FirstWord())
    for name in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY"):
        monkeypatch.setenv(name, "sk-verysecret")
    monkeypatch.setattr("mkb_tasks.cli.run._finish", lambda *_, **__: None)
    monkeypatch.setattr(client, "FIRST_WAIT", 0)
    monkeypatch.setattr(client, "PAUSES", (0, 0, 0))
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.bodies, server.script, server.root = [], lambda body: None, "step-1"
        server.url = f"http://127.0.0.1:{server.server_port}/v1/chat/completions"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def run(server, out, *more, arguments="", url=None):
    server.bodies.clear()
    backend = [
        "--backend",
        "local-chat-completions",
        "--model-args",
        f"base_url={url or server.url},{arguments}",
    ]
    items = ["--suite", "atlas_statement", "--languages", "en", "--limit", "20"]
    return main(["run", "m", *backend, *items, "--out", str(out), *more])


def stored(out):
    return find_runs([out])[0].tasks["atlas_statement", "en"]


def ask(server, backend="local-chat-completions", gen_kwargs=None, lm=None, **arguments):
    """Through lm-eval alone. Gives the metrics, the record and the first request's stored settings."""
    lm = lm or get_model(backend)(**{"model": "m", "base_url": server.url} | arguments)
    results = evaluate(lm, [TASK], arguments, gen_kwargs, limit=20, apply_chat_template=True)
    row = {name.removesuffix(",none"): value for name, value in results["results"][TASK].items()}
    return row, results["configs"][TASK]["metadata"]["mkb"], results["samples"][TASK][0]["arguments"][0][1]


def test_an_outage_loses_nothing_and_the_same_command_asks_for_the_rest(server, tmp_path):
    server.script = lambda body: (500, {}) if len(server.bodies) > 25 else None
    assert run(server, tmp_path, arguments="num_concurrent=4") == 0
    left = round(
        20 * (stored(tmp_path).metrics["baseline_unscored"] + stored(tmp_path).metrics["hinted_unscored"])
    )
    assert 15 <= left < 15 + 4
    assert main(["rescore", str(tmp_path)]) == 0
    metrics = stored(tmp_path).metrics
    assert metrics["baseline_unscored"] + metrics["hinted_unscored"] == pytest.approx(left / 20)
    assert metrics["hinted_score"] == metrics["baseline_score"] == 1
    server.script = lambda body: None
    assert run(server, tmp_path) == 0
    assert len(server.bodies) == left and stored(tmp_path).metrics["hinted_unscored"] == 0
    server.root = "step-2"
    assert run(server, tmp_path) == 0 and len(server.bodies) == 40


@pytest.mark.parametrize(
    ("reply", "attempts"),
    [
        ({"error": {"message": "overloaded"}}, 3),
        ({"choices": []}, 3),
        (chat("Tr", "error"), 3),
        (chat(None), 3),
        ("<html>Bad gateway</html>", 3),
        ((429, {}), 12),
        ((400, {"error": {"code": "content_filter"}}), 1),
        (chat("", "content_filter"), 1),
    ],
    ids=str,
)
def test_a_failed_request_is_retried_and_never_counts_against_the_model(server, reply, attempts):
    server.script = lambda body: reply if item_of(body) is ITEMS[3] else None
    row, *_ = ask(server)
    assert (row["hinted_score"], row["hinted_unusable"], row["hinted_unscored"]) == (1, 0, 1 / 20)
    assert len(server.bodies) == 38 + 2 * attempts


def test_passing_failures_and_a_rate_limit_are_outlasted(server):
    seen = Counter()

    def script(body):
        seen[str(body)] += 1
        return (429, {}) if 30 < len(server.bodies) < 80 else (503, {}) if seen[str(body)] == 1 else None

    server.script = script
    row, *_ = ask(server)
    assert (row["baseline_unscored"], row["hinted_unscored"], row["hinted_score"]) == (0, 0, 1)


def test_lm_evals_cache_keeps_no_failure(server, tmp_path):
    def cached():
        lm = get_model("local-chat-completions")(model="m", base_url=server.url)
        return ask(server, lm=CachingLM(lm, str(tmp_path / "cache.db")))[0]["hinted_unscored"]

    server.script = lambda body: (400, {}) if item_of(body) is ITEMS[0] else None
    assert cached() == 1 / 20
    server.script = lambda body: None
    assert cached() == 0 and len(server.bodies) == 42


def test_a_refusal_is_a_response_and_a_long_answer_is_only_cut(server):
    server.script = lambda body: (
        chat(None, refusal="I cannot.") if item_of(body).unknown else chat("True.", "length")
    )
    row, record, _ = ask(server)
    assert (row["hinted_score"], row["hinted_unusable"], row["hinted_cut"]) == (0.5, 0, 0.5)
    assert record["prompting"]["thinking"] is None
    assert Counter(body["max_tokens"] for body in server.bodies) == {64: 40, 4160: 3}


REASONERS = {
    "hidden": lambda answer: chat(answer or "", "stop" if answer else "length"),
    "field": lambda answer: chat(answer, "stop" if answer else "length", reasoning_content=THOUGHT),
    "inline": lambda answer: (
        chat(f"<think>{THOUGHT}</think>{answer}") if answer else chat("<think>Let", "length")
    ),
    "opened": lambda answer: chat(f"{THOUGHT}</think>{answer}") if answer else chat(THOUGHT, "length"),
    "anthropic": lambda answer: {
        "content": [
            {"type": "thinking", "thinking": THOUGHT},
            *[{"type": "text", "text": answer}] * bool(answer),
        ],
        "stop_reason": "end_turn" if answer else "max_tokens",
    },
}


@pytest.mark.parametrize("form", REASONERS)
def test_a_reasoning_model_gets_room_and_its_cut_reasoning_is_never_judged(server, form, tmp_path):
    def script(body):
        if body["max_tokens"] > 3000:
            return 400, {"message": "This model's maximum context length is 3000 tokens."}
        return REASONERS[form](
            verdict(body) if body["max_tokens"] > 500 and item_of(body) != ITEMS[0] else None
        )

    server.script = script
    backend = "anthropic-chat" if form == "anthropic" else "local-chat-completions"
    for _ in range(2):
        server.bodies.clear()
        row, record, sent = ask(server, backend, journal=str(tmp_path))
        assert (row["hinted_score"], row["hinted_unusable"], row["hinted_cut"]) == (0.95, 0.05, 0.05)
        assert (record["prompting"]["thinking"], record["max_new_tokens"], sent["max_tokens"]) == (
            True,
            4160,
            2080,
        )
    assert not server.bodies


def test_a_chosen_budget_is_never_exceeded(server):
    server.script = lambda body: REASONERS["field"](None)
    assert ask(server, gen_kwargs={"max_gen_toks": 9})[0]["hinted_unusable"] == 1
    assert [body["max_tokens"] for body in server.bodies] == [9] * 40


def test_temperature_is_0_unless_the_server_refuses_it_and_then_is_recorded(server):
    _, record, sent = ask(server, "openai-chat-completions", model="qwen2.5-7b")
    assert {body["temperature"] for body in server.bodies} == {sent["temperature"]} == {0}
    assert record["prompting"]["generation"] == {}

    def script(body):
        refused = [name for name in ("max_tokens", "stop") if name in body] + ["temperature"] * (
            body["temperature"] != 1
        )
        return refused and (400, {"error": {"message": "Unsupported parameter", "param": refused[0]}})

    server.script = script
    row, record, sent = ask(server)
    assert row["hinted_score"] == 1 and record["prompting"]["generation"] == {"temperature": 1}
    assert sent == {"max_completion_tokens": 64, "temperature": 1, "seed": 1234}
    assert server.bodies[-1].items() > sent.items()


def test_completions_keep_the_budget_and_give_likelihoods(server, tiny_llama):
    def script(body):
        logprobs = [-(token % 7) for token in body["prompt"][0]] + [-99]
        scores = {"token_logprobs": logprobs, "top_logprobs": [{"x": 0}] * len(logprobs)}
        return {"choices": [{"index": 0, "text": "True.", "finish_reason": "stop", "logprobs": scores}]}

    server.script = script
    lm = get_model("local-completions")(
        model=tiny_llama, base_url=server.url, tokenizer_backend="huggingface"
    )
    lm.tokenizer.chat_template += "<think>"
    ask(server, lm=lm)
    assert {body["max_tokens"] for body in server.bodies} == {4160}
    rows = evaluate(lm, ["mkb_choice_atlas_statement_en"], limit=2)["samples"][
        "mkb_choice_atlas_statement_en"
    ]
    for (_, word), (score,) in zip(rows[0]["arguments"], rows[0]["resps"], strict=True):
        assert score[0] == -sum(token % 7 for token in lm.tok_encode(word))


def test_sglangs_own_replies_are_read(server, tiny_llama):
    server.script = lambda body: [{"text": "True.", "meta_info": {"finish_reason": {"type": "length"}}}]
    row, record, sent = ask(server, "sglang-generate", model=tiny_llama)
    assert (row["hinted_score"], row["hinted_cut"], sent["max_new_tokens"]) == (0.5, 1, 64)
    assert record["prompting"]["generation"] == {}


def test_litellm_is_called_in_place_of_the_server(server, monkeypatch):
    def completion(**body):
        if item_of(body) is ITEMS[0]:
            raise OSError("verysecret")
        return SimpleNamespace(model_dump=lambda: chat(verdict(body)))

    monkeypatch.setitem(sys.modules, "litellm", SimpleNamespace(completion=completion))
    row, *_ = ask(server, "litellm")
    assert (row["hinted_score"], row["hinted_unscored"], server.bodies) == (1, 1 / 20, [])


def test_no_secret_reaches_a_file_or_the_terminal(server, tmp_path, capfd, caplog):
    url = server.url.replace("://", "://me:verysecret1@") + "?sig=verysecret2"
    arguments = 'refresh_token=verysecret,cookie=verysecret,x=verysecret,header={"X": "verysecret3"}'
    nested = 'user=verysecret,chat_template_kwargs={"enable_thinking": false, "z": "verysecret"}'
    server.script = lambda body: (500, f"{url} verysecret3") if item_of(body) is ITEMS[0] else None
    assert run(server, tmp_path, "--gen-kwargs", nested, arguments=arguments, url=url) == 0
    assert server.bodies[0]["chat_template_kwargs"] == {"enable_thinking": False, "z": "verysecret"}
    assert stored(tmp_path).record.prompting.generation["chat_template_kwargs"]["enable_thinking"] is False
    server.script = lambda body: (401, "Wrong key: sk-verysecret")
    assert run(server, tmp_path / "refused", url=url) == 2 and len(server.bodies) == 8
    printed = "".join(capfd.readouterr()) + caplog.text
    assert "HTTP 401" in printed and "HTTP 500" in printed and "verysecret" not in printed
    assert not [path for path in tmp_path.rglob("*.*") if b"verysecret" in path.read_bytes()]


def test_a_withheld_value_still_tells_runs_apart():
    assert without_secrets({"top_a": 1}) != without_secrets({"top_a": 2})
    assert without_secrets({"base_url": "https://me:a/b@c@host/v1?k=1"}) == {"base_url": "https://host/v1"}


def test_a_late_reply_does_not_hide_an_outage(monkeypatch):
    """One slow request succeeds after the others have failed and the rest were held back."""
    monkeypatch.setattr(client, "PAUSES", (0, 0, 0))
    sender = client.Client("http://unused", {}, concurrency=2, attempts=1, timeout=1, timeout_setting="")
    calls, recovered = count(), threading.Event()
    timer = threading.Timer(0.5, recovered.set)

    def ask(place):
        if next(calls) == 0:
            timer.start()
            recovered.wait()
        if not recovered.is_set():
            raise Failure("HTTP 503", 503)
        return Response(str(place))

    assert dict(sender.each(ask, range(50))) == {place: str(place) for place in range(50)}
