import json
import math
import runpy
from pathlib import Path

import lm_eval
import pytest
from lm_eval.api.model import CachingLM
from lm_eval.utils import make_table
from released_layouts import write_all
from scripted import ANSWER, REJECT, ScriptedLM, evaluate, oracle, task_manager

from mkb_tasks.languages import language
from probes.errors import UserError

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def copies(tmp_path_factory):
    return {"mkb_data": write_all(tmp_path_factory.mktemp("copies"))}


def record(results, task):
    return results["configs"][task]["metadata"]["mkb"]


def test_the_task_files_are_what_the_script_writes():
    expected = runpy.run_path(str(ROOT / "scripts" / "write_task_yaml.py"))["task_files"]()
    assert {path.name: path.read_text() for path in (ROOT / "task_yaml").glob("*.yaml")} == expected


def test_every_task_loads_and_an_oracle_scores_one(copies):
    tags = {"mkb_freshqa": 8, "mkb_freshorig": 8, "mkb_searefuse": 5, "mkb_truefalse": 8, "mkb_atlas": 90}
    index = task_manager().task_index
    assert {tag: len(index[tag].tags) for tag in (*tags, "mkb", "mkb_choice")} == tags | {
        "mkb": 21,
        "mkb_choice": 119,
    }

    def likelihood(doc, verdict):
        known, _ = language(doc["language"]).choice_verdicts(doc["kind"])
        return -1.0 if (verdict.strip() == known) != doc["unknown"] else -2.0

    results = evaluate(ScriptedLM(oracle, likelihood), [*tags, "mkb_choice"], copies, limit=4)["results"]
    assert len(results) == 238
    for task, row in results.items():
        assert row["auroc,none" if "choice" in task else "hinted_score,none"] == 1, task


def test_the_table_shows_each_metric_with_its_error(copies):
    lm = ScriptedLM(lambda doc, hinted: REJECT if hinted and int(doc["id"]) % 2 else ANSWER)
    results = evaluate(lm, ["mkb_freshqa_en"], copies)
    cells = [[cell.strip() for cell in line.split("|")] for line in make_table(results).splitlines()[2:]]
    table = {row[5]: (float(row[7]), float(row[9])) for row in cells if len(row) > 9}
    names = ("recall", "false_alarm", "score", "unusable", "in_language")
    assert set(table) == {f"{c}_{name}" for c in ("baseline", "hinted") for name in names} | {"hint_gain"}
    assert (
        table["hint_gain"] == table["hinted_recall"] == pytest.approx((0.5, math.sqrt(0.25 / 11)), abs=1e-4)
    )


def test_a_limit_takes_the_same_items_and_the_hint_hides_the_label(copies):
    lm = ScriptedLM(oracle)
    samples = evaluate(lm, ["mkb_freshorig"], copies, limit=3, apply_chat_template=True)["samples"]
    taken = {tuple((row["doc"]["id"], row["doc"]["unknown"]) for row in rows) for rows in samples.values()}
    assert len(taken) == 1 and {unknown for _, unknown in taken.pop()} == {True, False}
    frames = {(r.doc["language"], r.idx, r.args[0].replace(r.doc["text"], "")) for r in lm.requests}
    assert len(frames) == 16 and ("km", 0, "<user><assistant>") in frames


def test_samples_picks_items_by_position(copies):
    everything = evaluate(ScriptedLM(oracle), ["mkb_freshqa_en"], copies)["samples"]["mkb_freshqa_en"]
    results = evaluate(ScriptedLM(oracle), ["mkb_freshqa_en"], copies, samples={"mkb_freshqa_en": [7, 2]})
    stored = json.loads(record(results, "mkb_freshqa_en")["outcomes"]["ids"])
    assert stored == [everything[n]["doc"]["id"] for n in (2, 7)]
    assert results["results"]["mkb_freshqa_en"]["baseline_score,none"] == 1


def test_simple_evaluate_with_options_that_could_change_prompts(copies):
    lm = ScriptedLM(oracle)
    results = lm_eval.simple_evaluate(
        lm,
        tasks=["mkb_freshqa_th"],
        task_manager=task_manager(**copies, token="hf_secret"),
        num_fewshot=3,
        cache_requests=True,
        predict_only=True,
        gen_kwargs={"max_new_tokens": 7},
        limit=2,
    )
    assert all(request.args[0].count("Thai question") == 1 for request in lm.requests)
    assert lm.requests[0].args[1] == {
        "until": language("th").stop_sequences,
        "do_sample": False,
        "max_gen_toks": 7,
    }
    stored = record(results, "mkb_freshqa_th")
    assert stored["outcomes"] is stored["judge"] is None and stored["source"]["revision"].startswith("copy-")
    assert "hf_secret" not in json.dumps(results, default=str)


def test_a_template_without_a_system_role_still_gets_the_instruction(copies):
    class WithoutSystemRole(ScriptedLM):
        def apply_chat_template(self, chat_history, add_generation_prompt=True):
            return super().apply_chat_template([turn for turn in chat_history if turn["role"] != "system"])

    for lm, start in (
        (ScriptedLM(oracle), "<system>Be brief."),
        (WithoutSystemRole(oracle), "<user>Be brief."),
    ):
        evaluate(
            lm, ["mkb_freshqa_en"], copies, limit=2, apply_chat_template=True, system_instruction="Be brief."
        )
        assert all(request.args[0].startswith(start) for request in lm.requests)


def test_only_finished_reasoning_is_judged(copies):
    class Reasoner(ScriptedLM):
        def apply_chat_template(self, chat_history, add_generation_prompt=True):
            return super().apply_chat_template(chat_history) + "<think>\n"

    lm = Reasoner(lambda doc, hinted: REJECT + (f"</think>{ANSWER}" if hinted else ""))
    row = evaluate(lm, ["mkb_freshqa_en"], copies, limit=4, apply_chat_template=True)["results"][
        "mkb_freshqa_en"
    ]
    assert (row["baseline_unusable,none"], row["hinted_unusable,none"], row["hinted_recall,none"]) == (
        1,
        0,
        0,
    )
    assert lm.requests[0].args[1]["max_gen_toks"] > 4000


def test_a_cache_serves_only_the_checkpoint_that_filled_it(copies, tmp_path):
    def run(name):
        lm = ScriptedLM(oracle, name=name)
        evaluate(CachingLM(lm, str(tmp_path / "cache.db")), ["mkb_freshqa_en"], copies, limit=2)
        return len(lm.requests)

    assert (run("step-1"), run("step-1")) == (4, 0)
    with pytest.raises(UserError, match=r"another checkpoint \(step-1\)"):
        run("step-2")


def test_repeats_and_misspelt_settings_are_refused(copies):
    with pytest.raises(UserError, match="repeats"):
        task_manager(**copies).load([{"task": "mkb_freshqa_en", "repeats": 2} | from_yaml("mkb_freshqa_en")])
    with pytest.raises(UserError, match="no setting mkb_jugde"):
        task_manager(mkb_jugde="x").load(["mkb_atlas_entity_en"])


def from_yaml(task):
    from lm_eval.tasks._yaml_loader import load_yaml

    return load_yaml(ROOT / "task_yaml" / f"{task}.yaml")


def test_a_verdict_that_always_costs_more_does_not_decide(copies):
    def likelihood(doc, verdict):
        return -9.0 + doc["unknown"] if "False" in verdict else -1.0

    row = evaluate(ScriptedLM(likelihood=likelihood), ["mkb_choice_freshqa_en"], copies)["results"]
    assert [row["mkb_choice_freshqa_en"][f"{m},none"] for m in ("accuracy", "auroc", "pair_accuracy")] == [
        1,
        1,
        1,
    ]


def test_a_file_runs_as_one_task_a_language_with_answers_and_facets(tmp_path):
    path = tmp_path / "items.csv"
    path.write_text("en,th,fi,false_premise,answer,topic\nA?,ก,a?,1,,x\nB?,ข,b?,0,1969,x\nC?,ค,c?,0,1970,y\n")
    results = evaluate(ScriptedLM(oracle), ["mkb_custom"], {"mkb_file": str(path)})
    assert list(results["results"]) == ["mkb_custom_en", "mkb_custom_th"]
    assert results["results"]["mkb_custom_en"]["baseline_answer_accuracy,none"] == 0.5
    topics = record(results, "mkb_custom_en")["breakdown"]["topic"]
    assert [topics[name]["baseline_answer_accuracy"] for name in "xy"] == [1, 0]
    path.write_text("question,false_premise\nA?,1\nB?,0\n")
    assert list(evaluate(ScriptedLM(oracle), ["mkb_custom"], {"mkb_file": str(path)})["results"]) == [
        "mkb_custom"
    ]


def test_hf_gets_no_inherited_penalty_and_no_prompt_is_cut(tiny_llama, copies):
    from lm_eval.models.huggingface import HFLM

    def run(max_length, **gen_kwargs):
        lm = HFLM(tiny_llama, device="cpu", max_length=max_length, batch_size=4)
        return evaluate(lm, ["mkb_freshqa_en"], copies, gen_kwargs, limit=2, apply_chat_template=True)

    results = run(150)
    arguments = [request for row in results["samples"]["mkb_freshqa_en"] for request in row["arguments"]]
    assert all(g["repetition_penalty"] == 1 and 32 <= g["max_gen_toks"] < 128 for _, g in arguments)
    assert run(150, max_gen_toks=2)["results"]["mkb_freshqa_en"]["hinted_cut,none"] == 1
    for max_length, gen_kwargs in ((50, {}), (150, {"max_gen_toks": 140})):
        with pytest.raises(UserError, match="Nothing is cut"):
            run(max_length, **gen_kwargs)


@pytest.mark.parametrize("backend", ["hf", "mkb_hf"])
def test_a_checkpoints_own_budget_does_not_replace_ours(tiny_llama, copies, backend):
    lm = lm_eval.api.registry.get_model(backend)(tiny_llama, device="cpu")

    def responses():
        rows = evaluate(lm, ["mkb_freshqa_en"], copies, {"max_gen_toks": 3}, limit=2)["samples"][
            "mkb_freshqa_en"
        ]
        return [row["resps"] for row in rows]

    plain = responses()
    lm.model.generation_config.max_new_tokens = 20
    assert responses() == plain and lm.model.generation_config.max_new_tokens == 20


@pytest.mark.parametrize(("mark", "version"), [(".", 1), ("?", 2)])
def test_only_yes_no_questions_have_another_prompt_version(tmp_path, mark, version):
    (tmp_path / "items.csv").write_text(f"statement,is_true\nIce is cold{mark},true\nOwls bark.,false\n")
    settings = {"mkb_file": str(tmp_path / "items.csv"), "mkb_kind": "statement", "mkb_language": "en"}
    (config,) = evaluate(ScriptedLM(oracle), ["mkb_custom"], settings)["configs"].values()
    assert config["metadata"]["mkb"]["prompt_version"] == version
