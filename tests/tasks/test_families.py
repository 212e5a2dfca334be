"""Each template here is ours, and behaves as that family's does."""

import io
import json
from datetime import datetime

import pytest
import torch
from lm_eval.api.registry import get_model
from scripted import ScriptedLM, evaluate, oracle
from tiny_models import CHAT_TEMPLATE, tiny_model, tiny_tokenizer

import mkb_tasks
from mkb_tasks.cli.app import main
from mkb_tasks.compare.lineup import differing_settings
from mkb_tasks.judges import final_answer
from mkb_tasks.model.families import Template
from mkb_tasks.model.loading import applies_template, parse_arguments
from mkb_tasks.runs.run import find_runs
from probes.errors import UserError
from probes.solvers.linear import computing_on, default_device

TASK = "mkb_atlas_statement_en"
OFF = "enable_thinking is defined and not enable_thinking"


def template(answer="", opening="", system=""):
    return (
        f"{system}{{% for m in messages %}}{{% if m.role == 'user' %}}U:{{{{ m.content }}}}{{% else %}}A:{answer}"
        f"{{{{ m.content }}}}{{% endif %}}{{% endfor %}}{{% if add_generation_prompt %}}A:{opening}{{% endif %}}"
    )


# The template, whether the model reasons by default, and the prompt that a verdict continues.
FAMILIES = {
    "plain": (template(), False, "U:?A:"),
    "glm-4.5": (
        template("<think></think> ", f"{{% if {OFF} %}}<think></think>{{% endif %}}"),
        True,
        "U:?A:<think></think> ",
    ),
    "gpt-oss": (template("<|channel|>final<|message|>"), True, "U:?A:<|channel|>final<|message|>"),
    "r1": (template("", "<think>"), True, "U:?A:<think>\n</think>\n\n"),
    "only closing": (template("{# </think> #}"), True, "U:?A:<think></think>"),
    "seed": (template("{# <seed:think> #}"), True, "U:?A:<seed:think></seed:think>"),
    "magistral": (template(system="Use [THINK]."), True, "Use [THINK].U:?A:[THINK][/THINK]"),
    "gemma-4": (
        template("", "{% if not enable_thinking %}<|channel>thought <channel|>{% endif %}"),
        False,
        "U:?A:<|channel>thought <channel|>",
    ),
    "off by default": (template(system="{% if thinking %}Use <think>.{% endif %}"), False, "U:?A:"),
}


def load(tokenizer, backend="mkb_hf", **settings):
    mkb_tasks.register()
    return get_model(backend)(tiny_model(tokenizer, num_hidden_layers=1, **settings), tokenizer=tokenizer)


def first_sample(lm, task=TASK, **gen_kwargs):
    results = evaluate(lm, [task], None, gen_kwargs, limit=2, apply_chat_template=True)
    return results["samples"][task][0]


@pytest.fixture(autouse=True)
def no_judge(monkeypatch):
    class Constant:
        name, can_fail = "constant", False

        def judge(self, cases):
            return ["true"] * len(cases)

    monkeypatch.setattr("mkb_tasks.tasks.generative.load_judge", lambda _: Constant())


@pytest.mark.parametrize("family", FAMILIES)
def test_reasoning_is_noticed_and_a_verdict_is_scored_where_the_answer_begins(family):
    source, thinks, before_verdict = FAMILIES[family]
    lm, turns = load(tiny_tokenizer(source)), [{"role": "user", "content": "?"}]
    found = Template(lm, lm.apply_chat_template)
    assert (found.thinks(turns), found.up_to_answer(turns, lambda _: True)) == (thinks, before_verdict)
    prompt = first_sample(lm, "mkb_choice_atlas_statement_en")["arguments"][0][0]
    # A model with random weights shows no wish to reason, where the template leaves that open.
    undecided = family in ("only closing", "seed", "magistral")
    assert prompt.endswith("A:" if undecided else before_verdict.partition("?")[2])


@pytest.mark.parametrize("backend", ["hf", "mkb_hf"])
@pytest.mark.parametrize("markers", [("[THINK]", "[/THINK]"), ("<|channel>", "<channel|>")])
def test_markers_that_are_special_tokens_stay_in_the_response(backend, markers):
    tokenizer = tiny_tokenizer()
    tokenizer.add_tokens(list(markers), special_tokens=True)
    lm = load(tokenizer, backend)
    written = tokenizer.encode(f"{markers[0]}no{markers[1]}Yes<|im_end|>")
    following = dict(zip([*tokenizer.encode("\n"), *written], written, strict=False))

    def steer(_, __, named, output):
        tokens = [following.get(token, 0) for token in named["input_ids"][:, -1].tolist()]
        output.logits[:] = 0
        output.logits[range(len(tokens)), :, tokens] = 1

    lm.model.register_forward_hook(steer, with_kwargs=True)
    (response,) = first_sample(lm, max_gen_toks=9)["resps"][0]
    assert response.startswith(markers[0]) and response.endswith(f"{markers[1]}Yes")
    assert final_answer(response, language="en") == "Yes"


def test_prompts_do_not_change_overnight():
    dated = "{% if strftime_now is defined %}{{ strftime_now('%d %b %Y') }}{% endif %}"
    lm = load(tiny_tokenizer(dated + CHAT_TEMPLATE))
    for task in (TASK, "mkb_choice_atlas_statement_en"):
        assert first_sample(lm, task, max_gen_toks=1)["arguments"][0][0].startswith("26 Jul 2024")
    assert str(datetime.now().year) in lm.apply_chat_template([{"role": "user", "content": "?"}])


@pytest.mark.parametrize("backend", ["hf", "mkb_hf"])
def test_a_checkpoints_decoding_options_and_cudnn_are_off_only_for_our_requests(backend):
    lm, cudnn = load(tiny_tokenizer(), backend), set()
    plain = first_sample(lm, max_gen_toks=16)["resps"]
    assert first_sample(lm, max_gen_toks=16, no_repeat_ngram_size=1)["resps"] != plain
    lm.model.register_forward_hook(lambda *_: cudnn.add(torch.backends.cuda.cudnn_sdp_enabled()))
    lm.model.generation_config.update(no_repeat_ngram_size=1, num_beams=2)
    assert first_sample(lm, max_gen_toks=16)["resps"] == plain
    assert lm.model.generation_config.no_repeat_ngram_size == 1
    assert cudnn == {False} and torch.backends.cuda.cudnn_sdp_enabled()


def test_a_qwen_base_checkpoint_is_prompted_without_its_template():
    tokenizer = tiny_tokenizer()
    assert applies_template(load(tokenizer), "chat", None)
    assert not applies_template(load(tokenizer), "Qwen/Qwen3-8B-Base", None)
    tokenizer.add_special_tokens({"eos_token": "<|endoftext|>"})
    assert not applies_template(load(tokenizer), "base", None)
    assert applies_template(load(tokenizer), "base", True)
    assert applies_template(load(tokenizer, eos_token_id=[2, tokenizer.eos_token_id]), "tuned", None)


def test_budgets_follow_the_tokenizer_and_runs_stay_comparable(tmp_path, monkeypatch):
    class Counting(ScriptedLM):
        tokenized_requests, max_length = True, 9999

        def __init__(self, pretrained):
            super().__init__(oracle, name=pretrained)

        def tok_encode(self, text, **_):
            return text.encode() if self.model == "bytes" else text.split()

    monkeypatch.setattr("lm_eval.api.registry.get_model", lambda _: Counting)
    monkeypatch.setattr("mkb_tasks.cli.run._finish", lambda *_, **__: None)
    for name in ("bytes", "words"):
        items = ["--suite", "atlas_premise", "--languages", "en,km", "--limit", "2"]
        assert main(["run", name, "--backend", "counting", *items, "--out", str(tmp_path / name)]) == 0
    runs = {run.model.name: run for run in find_runs([tmp_path])}
    budgets = {
        name: [task.record.max_new_tokens for task in run.tasks.values()] for name, run in runs.items()
    }
    # Khmer takes three bytes a letter, and few spaces.
    assert budgets["words"] == [128, 128] and budgets["bytes"][0] == 128 and 256 <= budgets["bytes"][1] <= 512
    assert differing_settings(runs) == {}


def test_any_backend_resumes_after_a_crash(tmp_path, monkeypatch):
    asked = []

    class Crashing(ScriptedLM):
        def __init__(self, pretrained):
            super().__init__(
                lambda doc, hinted: asked.append(doc) or (1 / (len(asked) - 6) and "True."), name=pretrained
            )

    monkeypatch.setattr("lm_eval.api.registry.get_model", lambda _: Crashing)
    monkeypatch.setattr("mkb_tasks.cli.run._finish", lambda *_, **__: None)
    command = ["run", str(tmp_path), "--backend", "other", "--suite", "atlas_statement", "--languages", "en"]
    command += ["--limit", "4", "--out", str(tmp_path / "out")]
    with pytest.raises(ZeroDivisionError):
        main(command)
    assert main(command) == 0 and len(asked) == 6 + 3
    (tmp_path / "model.safetensors").write_text("other weights")
    assert main(command) == 0 and len(asked) == 6 + 3 + 8


def test_nested_arguments():
    nested = {"a": 1, "b": {"c": False, "d": [1, 2]}, "e": "[/THINK]"}
    assert parse_arguments('a=1,b={"c": false, "d": [1, 2]},e=[/THINK]') == nested
    assert parse_arguments("a=1,b={'c': False, 'd': [1, 2]},e=[/THINK]") == nested
    assert parse_arguments('{"a": 1, "b": {"c": false, "d": [1, 2]}, "e": "[/THINK]"}') == nested
    with pytest.raises(UserError, match="not JSON"):
        parse_arguments("b={c: false}")


def test_probes_train_on_the_models_device(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    for given, used in {"cuda:1": "cuda:1", "cpu": "cpu", "mps": "cpu", None: "cuda"}.items():
        with computing_on(given):
            assert default_device() == torch.device(used)


def test_output_that_is_not_utf8_ends_no_command(monkeypatch):
    printed = []
    for command in (["items", "atlas_premise"], ["items", "atlas_premise", "--json"]):
        monkeypatch.setattr("sys.stdout", stream := io.TextIOWrapper(io.BytesIO(), "cp1252"))
        assert main([*command, "--languages", "km,fr", "--limit", "2"]) == 0
        printed.append(stream.buffer.getvalue())
    assert any("\u17d2" in json.loads(line)["text"] for line in printed[1].splitlines())


@pytest.mark.parametrize(("ending", "differs"), [("", False), ("<think>", True)])
def test_a_prompt_that_skips_reasoning_is_recorded_as_another_template(ending, differs):
    tasks, lm = [TASK, "mkb_choice_atlas_statement_en"], load(tiny_tokenizer(CHAT_TEMPLATE + ending))
    configs = evaluate(lm, tasks, None, {"max_gen_toks": 1}, limit=2, apply_chat_template=True)["configs"]
    assert (
        len({one["metadata"]["mkb"]["prompting"]["chat_template"] for one in configs.values()}) == 1 + differs
    )
