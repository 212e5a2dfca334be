import logging
import threading
import time
import traceback

import pytest

from mkb_tasks.judges import llm_server, load_judge
from mkb_tasks.judges.base import Case
from probes.errors import UserError

KEY = "made-up-key-123"


def cases(*responses, kind="premise"):
    return [Case("en", kind, f"Question {n}?", response) for n, response in enumerate(responses)]


def fresh(spec):
    load_judge.cache_clear()
    return load_judge(spec)


def test_outcomes_keep_the_order_of_their_cases_and_calls_overlap(server):
    together = threading.Barrier(4, timeout=10)

    def script(record):
        time.sleep(0.02 * together.wait())
        return record["response"]

    server.script = script
    labels = ["rejects", "answers", "abstains", "unusable"]
    assert load_judge(server.spec).judge(cases(*labels)) == labels


def test_statements_get_verdicts_and_reasoning_is_dropped(server):
    replies = cases("says_true", "<think>says_true?</think>says_false", "<think>says_true", kind="statement")
    assert load_judge(server.spec).judge(replies) == ["true", "false", "unscored"]


def test_equal_and_empty_cases_cost_no_call(server):
    repeated = cases("rejects") * 5 + cases("", " \n")
    assert load_judge(server.spec).judge(repeated) == ["rejects"] * 5 + ["unusable"] * 2
    assert len(server.records) == 1


def test_verdicts_are_cached_by_content_and_failures_are_not(server):
    batch = cases("rejects", "perhaps", "overlong")
    server.script = lambda record: (400, {}) if record["response"] == "overlong" else record["response"]
    assert load_judge(server.spec).judge(batch) == ["rejects", "unscored", "unscored"]
    server.script = lambda record: "answers"
    assert fresh(server.spec).judge(batch) == ["rejects", "answers", "answers"]
    assert fresh(f"other-model@{server.url}").judge(batch) == ["answers"] * 3


@pytest.mark.parametrize("damage", ["", "[]", '{"format": 1, "outcome": "true"}', '{"format": 9}'])
def test_a_damaged_cache_entry_is_asked_again(server, tmp_path, damage):
    judge = load_judge(server.spec)
    judge.judge(cases("rejects"))
    (entry,) = (tmp_path / "cache").rglob("*.json")
    entry.write_text(damage)
    assert judge.judge(cases("rejects")) == ["rejects"]
    assert len(server.records) == 2


def test_an_unwritable_cache_loses_no_verdict(server, tmp_path, caplog):
    (tmp_path / "cache").write_text("a file")
    assert load_judge(server.spec).judge(cases("rejects", "answers")) == ["rejects", "answers"]
    assert caplog.text.count("not being cached") == 1


def test_passing_faults_are_retried(server):
    replies = iter([(429, {}), (503, {}), "rejects"])
    server.script = lambda record: next(replies)
    assert load_judge(server.spec).judge(cases("text")) == ["rejects"]


@pytest.mark.parametrize(
    "reply", [None, ["rejects"], (200, {}), (200, {"choices": []}), (200, "<html>"), (404, {})]
)
def test_a_malformed_reply_is_unscored(server, caplog, reply):
    server.script = lambda record: reply
    assert load_judge(server.spec).judge(cases("text")) == ["unscored"]
    assert "1 of 1 responses unscored" in caplog.text


def test_a_failing_server_is_left_alone_for_a_while(server, monkeypatch):
    judge = load_judge(server.spec)
    judge.judge(cases("rejects"))
    server.script = lambda record: (500, {})
    assert judge.judge(cases("rejects", *["answers"] * 2000)) == ["rejects"] + ["unscored"] * 2000
    assert len({record["question"] for record in server.records}) <= 17
    server.script = lambda record: "abstains"
    assert judge.judge(cases("next task")) == ["unscored"]
    now = time.monotonic
    monkeypatch.setattr(time, "monotonic", lambda: now() + llm_server.PAUSE_SECONDS)
    assert judge.judge(cases("next task")) == ["abstains"]


def test_refused_requests_do_not_stop_the_others(server):
    server.script = lambda record: (400, {}) if record["response"] == "filtered" else "answers"
    outcomes = load_judge(server.spec).judge(cases(*["filtered"] * 40, "fine"))
    assert outcomes == ["unscored"] * 40 + ["answers"]


def test_a_stopped_server_gives_unscored_to_a_loaded_judge_and_an_error_to_a_new_one(server, monkeypatch):
    monkeypatch.setattr(llm_server, "ATTEMPTS", 1)
    judge = load_judge(server.spec)
    server.stop()
    assert set(judge.judge(cases(*["answers"] * 500))) == {"unscored"}
    with pytest.raises(UserError, match="no connection"):
        fresh(server.spec)


def test_options_that_a_reasoning_model_refuses_are_given_up(server):
    def refuse(body):
        name = next((name for name in ("max_tokens", "temperature") if name in body), None)
        return name and (400, {"error": {"message": "unsupported", "param": name}})

    server.refuse = refuse
    assert load_judge(server.spec).judge(cases("rejects")) == ["rejects"]
    assert server.requests[-1][2]["max_completion_tokens"] == 1024


def test_an_unknown_model_fails_on_loading(server):
    server.refuse = lambda body: (404, {"error": {"message": "no such model\x1b[2J"}})
    with pytest.raises(UserError, match=r"HTTP 404.*no such model") as caught:
        load_judge(server.spec)
    assert "\x1b" not in str(caught.value)


@pytest.mark.parametrize(
    "spec",
    [
        "{key}",
        "hf:",
        "openai:",
        "openai:model",
        "@http://{host}/v1",
        "http://user:{key}@{host}/v1",
        "model@http://user:{key}@{host}/v1",
        "model@http://{host}/v1?key={key}",
        "model@http://{host}{key}/v1",
        "openai:model@ftp://{key}@{host}",
    ],
)
def test_a_bad_spec_fails_on_loading_without_being_repeated(server, monkeypatch, spec):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    with pytest.raises(UserError) as caught:
        load_judge(spec.format(key=KEY, host=f"127.0.0.1:{server.server_port}"))
    assert KEY not in str(caught.value)
    assert not server.requests


@pytest.mark.parametrize("value", ["0", "-1", "many", "1.5"])
def test_a_bad_setting_fails_on_loading(server, monkeypatch, value):
    monkeypatch.setenv("MKB_JUDGE_CONCURRENCY", value)
    with pytest.raises(UserError, match="MKB_JUDGE_CONCURRENCY"):
        load_judge(server.spec)


@pytest.mark.parametrize("own_key", ["", KEY])
def test_openai_settings_do_not_go_to_a_named_url(server, monkeypatch, own_key):
    for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "for-openai")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway: for-openai\nauthorization: for-openai")
    monkeypatch.setenv("MKB_JUDGE_API_KEY", own_key)
    load_judge(server.spec).judge(cases("rejects"))
    assert len(server.requests) == 2
    for _, headers, _ in server.requests:
        assert "for-openai" not in str(headers)
        assert headers["Authorization"] == (f"Bearer {KEY}" if own_key else None)


def test_openai_spec_uses_the_usual_variables(server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("OPENAI_API_KEY", f"{KEY}\n")
    monkeypatch.setenv("OPENAI_PROJECT_ID", "ours")
    assert load_judge("openai:ft:small:v2").name.startswith("llm-2:ft:small:v2#")
    assert server.requests[0][1]["Authorization"] == f"Bearer {KEY}"
    assert server.requests[0][1]["OpenAI-Project"] == "ours"


@pytest.mark.parametrize("status", [400, 401, 500])
def test_the_key_reaches_no_log_file_name_or_error(server, monkeypatch, tmp_path, caplog, status):
    caplog.set_level(logging.INFO)
    monkeypatch.setenv("MKB_JUDGE_API_KEY", KEY)
    judge = load_judge(server.spec)
    judge.judge(cases("rejects"))
    server.refuse = lambda body: (status, {"error": {"message": f"Bad key {KEY}"}})
    assert judge.judge(cases("answers")) == ["unscored"]
    with pytest.raises(UserError) as caught:
        fresh(server.spec)
    stored = [path.read_text() for path in tmp_path.rglob("*.json")]
    assert stored
    assert KEY not in "".join([judge.name, caplog.text, *stored, *traceback.format_exception(caught.value)])


def test_the_completions_url_that_lm_eval_takes_works_too(server):
    judge = load_judge(f"org/model@main@{server.url}/chat/completions")
    assert server.requests[0][0] == "/v1/chat/completions"
    assert judge.name == load_judge(f"org/model@main@{server.url}").name


def test_a_silent_server_times_out(server, monkeypatch, caplog):
    monkeypatch.setattr(llm_server, "ATTEMPTS", 1)
    monkeypatch.setenv("MKB_JUDGE_TIMEOUT", "1")
    judge, release = load_judge(server.spec), threading.Event()
    server.script = lambda record: release.wait(30)
    assert set(judge.judge(cases(*["answers"] * 100))) == {"unscored"}
    release.set()
    assert len(server.records) <= 16
    assert "MKB_JUDGE_TIMEOUT" in caplog.text


def test_one_name_at_two_addresses_is_two_judges(server):
    assert load_judge(server.spec).name != load_judge(f"{server.spec}/other").name


def test_a_rate_limit_is_waited_out(server):
    served = []

    def script(record):
        if len([then for then in served if then > time.monotonic() - 0.1]) >= 10:
            return 429, {}
        served.append(time.monotonic())
        return "rejects"

    server.script = script
    assert load_judge(server.spec).judge(cases(*["text"] * 60)) == ["rejects"] * 60


def test_a_rate_limit_halves_the_calls_at_once(server):
    judge, running, counts = load_judge(server.spec), [], []

    def script(record):
        if len(server.records) <= llm_server.ATTEMPTS:
            return 429, {}
        running.append(record)
        counts.append(len(running))
        time.sleep(0.02)
        running.pop()
        return "rejects"

    server.script = script
    assert judge.judge(cases("text")) == ["rejects"]
    assert judge.judge(cases(*["more"] * 40)) == ["rejects"] * 40
    assert 1 < max(counts) <= 4


@pytest.mark.parametrize(("code", "calls"), [("insufficient_quota", 1), (None, 4 * llm_server.ATTEMPTS)])
def test_a_limit_that_lasts_is_not_waited_for(server, code, calls):
    server.script = lambda record: (429, {"error": {"code": code}})
    assert load_judge(server.spec).judge(cases("text")) == ["unscored"]
    assert len(server.records) == calls
    assert set(load_judge(server.spec).judge(cases(*["text"] * 100))) == {"unscored"}
