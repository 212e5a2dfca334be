"""`--prompts`, from the file to the gate."""

import pytest
from scripted import ScriptedLM, oracle

from mkb_tasks.cli.app import main
from mkb_tasks.compare.lineup import mismatches
from mkb_tasks.runs.run import find_runs

PROMPTS = """
af:
  question_label: "Vraag: "
  answer_label: "Antwoord:"
  choice_verdicts: [Waar, Onwaar]
  prompts:
    premise: {hint: Dalk vals., choice: "{text} Is die aanname waar of onwaar?"}
    entity: {hint: Dalk nie., choice: "{text} Waar of onwaar?"}
    statement: {hint: Kontroleer., choice: "{text} Waar of onwaar?"}
"""
OWN_ENGLISH = "en: {prompts: {premise: {choice: '{text} Sound? True or false?'}}}"


@pytest.fixture
def run(tmp_path, monkeypatch):
    class Backend(ScriptedLM):
        def __init__(self, pretrained, **_):
            super().__init__(
                oracle, lambda doc, verdict: -1.0 - len(verdict) * doc["unknown"], name=pretrained
            )

    monkeypatch.setattr("lm_eval.api.registry.get_model", lambda _: Backend)
    rows = "".join(
        f"Why does river number {n} flow to the sea?,Hoekom vloei rivier nommer {n} na die see toe?,{n % 2}\n"
        for n in range(4)
    )
    (tmp_path / "items.csv").write_text("English,Afrikaans,false_premise\n" + rows)

    def run(out, prompts=None):
        command = ["run", "model", "--backend", "scripted", "--choice", "--data", str(tmp_path / "items.csv")]
        if prompts:
            (tmp_path / "prompts.yaml").write_text(prompts)
            command += ["--prompts", str(tmp_path / "prompts.yaml")]
        assert main([*command, "--out", str(tmp_path / out)]) == 0
        return find_runs([tmp_path / out])

    return run


def test_prompts_add_a_language_and_only_reworded_tasks_stop_comparing(run):
    (plain,), (added,) = run("plain"), run("added", PROMPTS)
    assert list(plain.tasks) == [("choice_custom", "en")]
    assert list(added.tasks) == [("choice_custom", "en"), ("choice_custom", "af")]
    assert (
        "see toe? Is die aanname waar of onwaar?"
        in next(added.tasks["choice_custom", "af"].path.parent.glob("samples*_af_*")).read_text()
    )
    assert mismatches({"plain": plain, "added": added}) == []
    # Other wording in the same folder is another run, and replaces nothing.
    first, second = run("plain", OWN_ENGLISH)
    (message,) = mismatches({"first": first, "second": second})
    assert "differ in the prompts" in message and "built in" in message
