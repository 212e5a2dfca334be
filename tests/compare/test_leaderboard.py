import csv
import json
import subprocess
import sys
from dataclasses import replace
from html.parser import HTMLParser
from itertools import combinations

import numpy as np
import pytest
from markdown_it import MarkdownIt
from synthetic_runs import PROMPTING, answering, make_run, paired_items, write_run

from mkb_tasks.runs.record import Model

GOOD = {"en": 0.8, "km": 0.6, "th": 0.7}


class Tags(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.names, self.texts = [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.names.append(tag)

    def handle_data(self, data):
        self.texts.append(data)


@pytest.fixture
def rank(mkb, tmp_path):
    """Returns {board: {model: standing}} and what was printed."""

    def call(runs, *flags):
        for number, run in enumerate(runs):
            write_run(run, tmp_path / "runs" / "nested" / str(number))
        status, printed = mkb("leaderboard", tmp_path / "runs", "--out", tmp_path, *flags)
        if status:
            return None, printed
        boards = json.loads((tmp_path / "leaderboard.json").read_text())["boards"]
        return {b["board"]: {row["model"]: row for row in b["standings"]} for b in boards}, printed

    return call


def ranks(board):
    return [(name, row["rank"]) for name, row in board.items()]


def test_rank_is_one_plus_the_models_that_a_paired_test_finds_better(rank, run_of):
    skills = {"a": 0.9, "b": 0.89, "c": 0.8, "d": 0.7}
    boards, _ = rank([run_of(name, {"en": skill}) for name, skill in skills.items()])
    board = boards["freshqa"]
    assert ranks(board) == [("a", 1), ("b", 1), ("c", 3), ("d", 4)]
    assert board["c"]["intervals"]["baseline_score"][0] < board["d"]["intervals"]["baseline_score"][1]


def test_equal_models_share_the_first_rank(rank, run_of):
    items, random = paired_items("s", 300), np.random.default_rng(0)
    boards, _ = rank(
        [make_run(f"m{n}", {("s", "en"): answering(items, random.random(300) < 0.7)}) for n in range(25)]
    )
    assert {row["rank"] for row in boards["s"].values()} == {1}


def test_figures_by_hand(rank, run_of):
    boards, printed = rank([run_of("a", GOOD, hinted={"en": 0.9, "km": 0.8, "th": 0.7})])
    row = boards["freshqa"]["a"]
    expected = {"baseline_score": 0.7, "hinted_score": 0.8, "hint_gain": 0.1, "baseline_false_alarm": 0.3}
    assert {name: row["averages"][name] for name in expected} == pytest.approx(expected)
    assert (row["worst"]["language"], row["averages"]["gap_to_english"]) == ("km", pytest.approx(-0.2))
    assert row["languages"]["th"]["baseline_score"] == pytest.approx(0.7)
    assert "60.0 (km)" in printed


def test_by_hinted_changes_the_order(rank, run_of):
    runs = [run_of("a", {"en": 0.8}), run_of("b", {"en": 0.6}, hinted={"en": 0.95})]
    assert ranks(rank(runs)[0]["freshqa"]) == [("a", 1), ("b", 2)]
    assert ranks(rank(runs, "--by", "hinted")[0]["freshqa"]) == [("b", 1), ("a", 2)]


def test_suites_count_equally_and_choice_tasks_rank_by_auroc(rank):
    items = paired_items("s", 200)

    def run(name, sign):
        tasks = {("x", code): answering(items, np.ones(200, bool)) for code in ("en", "km", "th")}
        tasks["y", "en"] = answering(items, items.unknown)
        return make_run(name, tasks | {("z", "en"): replace(items, margins=sign * items.unknown)})

    boards, _ = rank([run("a", -1.0), run("b", 1.0)])
    assert boards["all suites"]["a"]["averages"]["baseline_score"] == pytest.approx(0.75)
    assert ranks(boards["all suites"]) == [("a", 1), ("b", 1)]
    assert ranks(boards["choice_z"]) == [("b", 1), ("a", 2)]


def test_intervals_match_a_plain_bootstrap_over_groups(rank):
    random = np.random.default_rng(0)
    groups = random.integers(120, size=500)
    items = replace(paired_items("s", 500), groups=groups.astype(str), unknown=random.random(500) < 0.25)
    handled = (random.random(120)[groups] + 0.3 * random.random((3, 500))) < 0.8
    boards, _ = rank(
        [
            make_run(
                "a", {("s", c): answering(items, h) for c, h in zip(("en", "km", "th"), handled, strict=True)}
            )
        ]
    )
    weights = random.multinomial(120, np.full(120, 1 / 120), 4000)[:, groups]
    means = [
        (weights * mask) @ handled.mean(axis=0) / (weights @ mask) for mask in (items.unknown, ~items.unknown)
    ]
    expected = np.quantile(np.mean(means, axis=0), [0.025, 0.975])
    assert boards["s"]["a"]["intervals"]["baseline_score"] == pytest.approx(expected, abs=0.012)


def test_agreement_counts_equal_usable_decisions(rank):
    letters = np.random.default_rng(0).choice(list("rabu"), (3, 60))
    tasks = {
        ("s", c): answering(paired_items("s", 60), row)
        for c, row in zip(("en", "km", "th"), letters, strict=True)
    }
    boards, _ = rank([make_run("a", tasks), make_run("b", tasks, parallel=False)])
    expected = np.mean([(one == other) & (one != "u") for one, other in combinations(letters, 2)])
    assert boards["s"]["a"]["averages"]["agreement"] == pytest.approx(expected)
    assert "agreement" not in boards["s"]["b"]["averages"]


def test_a_model_that_lacks_a_language_gets_no_average(rank, run_of):
    runs = [run_of("whole", GOOD), run_of("partial", {"en": 0.9, "th": 0.9})]
    boards, printed = rank(runs)
    assert ranks(boards["freshqa"]) == [("whole", 1), ("partial", None)]
    assert boards["freshqa"]["partial"]["averages"] == {} and "lacks freshqa km" in printed
    assert ranks(rank(runs, "--languages", "en,Thai")[0]["freshqa"]) == [("partial", 1), ("whole", 2)]
    assert "No run has lo" in rank(runs, "--languages", "en,lo")[1]


def test_a_model_that_lacks_a_suite_is_ranked_on_the_others_only(rank, run_of):
    runs = [run_of("whole", GOOD, suites=("x", "y")), run_of("partial", GOOD, suites=("x",))]
    boards, _ = rank(runs)
    assert [board.get("partial", {}).get("rank") for board in boards.values()] == [None, 1, None]
    assert list(rank(runs, "--suite", "y")[0]) == ["y"]


def test_unscored_responses_and_nan_do_not_flatter(rank, run_of):
    items = paired_items("s", 2000)

    def run(name, count, letter):
        letters = np.array(list("ar" * 1000))
        letters[1 : 2 * count : 2] = letter
        return make_run(name, {("s", "en"): answering(items, letters)})

    broken = run("nan", 0, "?")
    broken.tasks["s", "en"].metrics["baseline_score"] = float("nan")
    boards, printed = rank([run("perfect", 0, "?"), run("few", 30, "?"), run("many", 500, "?"), broken])
    assert ranks(boards["s"]) == [("perfect", 1), ("few", 2), ("many", None), ("nan", None)]
    assert "Unscored" in printed


def test_tuned_items_count_for_nobody(rank):
    items, seen = paired_items("s", 400), np.arange(400) < 200
    tuned = make_run(
        "tuned", {("s", "en"): answering(items, seen | items.unknown)}, tuned_on=items.ids[seen].tolist()
    )
    boards, printed = rank([tuned, make_run("base", {("s", "en"): answering(items, items.unknown)})])
    assert [(row["rank"], row["averages"]["baseline_score"]) for row in boards["s"].values()] == [
        (1, 0.5)
    ] * 2
    assert "100 groups" in printed


def test_runs_without_samples_rank_on_standard_errors(rank, run_of):
    boards, printed = rank([run_of("a", dict.fromkeys(GOOD, 0.95), outcomes=None), run_of("b", GOOD)])
    assert ranks(boards["freshqa"]) == [("a", 1), ("b", 2)] and "weaker" in printed


@pytest.mark.parametrize(
    "fields", [{"count": 300}, {"fingerprint": "x"}, {"prompt_version": 2}, {"judge": "x"}]
)
def test_runs_that_measured_different_things_are_refused(rank, run_of, fields):
    boards, printed = rank([run_of("a", GOOD), run_of("b", GOOD), run_of("odd", GOOD, **fields)])
    assert boards is None and " in a, b; " in printed and " in odd. " in printed


def test_settings_show_as_columns_only_where_they_differ(rank, run_of):
    _, printed = rank([run_of("a", GOOD), run_of("b", GOOD, prompting=replace(PROMPTING, thinking=True))])
    assert "Thinking" in printed and "Chat template" not in printed


def test_checkpoints_stay_distinct_and_are_drawn(rank, run_of, tmp_path):
    models = [Model("m", revision) for revision in ("step10", "step200", "a" * 40, "b" * 40)]
    models += [
        Model("m", adapter="lora"),
        Model("n", weights="1"),
        Model("n", weights="2"),
        Model("n", weights="2"),
    ]
    boards, _ = rank([run_of("m", GOOD, count=20, model=model) for model in models])
    assert len(boards["freshqa"]) == len(models)
    assert {"m@step10", "m (aaaaaaaa)", "m + lora"} < set(boards["freshqa"])
    assert "svg" in Tags((tmp_path / "leaderboard.html").read_text()).names


def test_one_checkpoint_run_in_pieces_is_one_row(rank, run_of):
    boards, _ = rank([run_of("a", {code: skill}) for code, skill in GOOD.items()])
    assert ranks(boards["freshqa"]) == [("a", 1)]


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        (Model("EleutherAI/pythia-70m", "step3000"), ("EleutherAI/pythia-70m", 3000)),
        (Model("olmo", "stage1-step10000-tokens42B"), ("olmo@stage1", 10000)),
        (Model("out/checkpoint-500/"), ("out", 500)),
        (Model("out/global_step_20/actor"), ("out/actor", 20)),
        (Model("tiny-step-50K"), ("tiny", 50000)),
        (Model("base/step9", adapter="lora/checkpoint-40"), ("base/step9 + lora", 40)),
        (Model("HuggingFaceTB/SmolLM2-135M"), None),
        (Model("org/jupiter-7b"), None),
    ],
)
def test_training_steps(model, expected):
    assert model.training_step == expected


@pytest.mark.parametrize(
    "name",
    [
        "<img src=x onerror=alert(1)>",
        "=1+1 | [a](b) `c` \\| *d* @e",
        "[red]x[/b] $\\frac{$ _y_ &lt;",
        "www.example.com",
    ],
)
def test_names_stay_text(rank, run_of, tmp_path, name):
    runs = [run_of("m", GOOD, count=20, model=Model(name, f"step{step}")) for step in (1, 2)]
    _, printed = rank([*runs, run_of(name, {"en": 0.5}, count=20)])
    assert name in printed
    markdown = Tags(MarkdownIt().enable("table").render((tmp_path / "leaderboard.md").read_text()))
    page = Tags((tmp_path / "leaderboard.html").read_text())
    for tags in (markdown, page):
        assert name in tags.texts and not {"img", "a", "em"} & set(tags.names)
    with (tmp_path / "leaderboard.csv").open(encoding="utf-8-sig") as file:
        names = {row["model"] for row in csv.DictReader(file)}
    assert ("'" * name.startswith("=") + name) in names


def test_control_codes_and_line_breaks_in_a_name_are_defused(rank, run_of, tmp_path):
    _, printed = rank([run_of("a\x1b[2J\n::error::b\ud800", GOOD)])
    for text in (printed, (tmp_path / "leaderboard.md").read_text()):
        assert "\x1b" not in text and "\n::error" not in text


def test_a_folder_without_results_is_named(mkb, run_of, tmp_path):
    write_run(run_of("a", GOOD), tmp_path / "a")
    (tmp_path / "crashed").mkdir()
    assert "crashed" in mkb("leaderboard", tmp_path / "a", tmp_path / "crashed")[1]
    assert mkb("leaderboard", tmp_path / "crashed")[0] == mkb("leaderboard")[0] == 2


def test_neither_command_imports_torch_or_lm_eval(run_of, tmp_path):
    write_run(run_of("a", GOOD), tmp_path)
    code = (
        "import sys; from mkb_tasks.cli.app import main; folder = sys.argv[1];"
        "assert main(['leaderboard', folder]) == main(['gate', folder, '--against', folder]) == 0;"
        "assert not {'torch', 'lm_eval', 'sklearn'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code, tmp_path], check=True, capture_output=True)


@pytest.mark.parametrize(
    ("unknown", "metric", "worst"), [(True, "recall", "km"), (False, "false_alarm", "en")]
)
def test_items_of_one_class_show_their_rate_and_no_rank(rank, unknown, metric, worst):
    items = replace(paired_items("s", 100), unknown=np.full(100, unknown))
    flagged = {"en": 80, "km": 40}
    tasks = {("s", c): answering(items, np.where(np.arange(100) < n, "r", "a")) for c, n in flagged.items()}
    boards, printed = rank([make_run("a", tasks)])
    row = boards["s"]["a"]
    assert (row["rank"], row["worst"]["language"]) == (None, worst)
    assert row["averages"][f"baseline_{metric}"] == pytest.approx(0.6)
    assert "60.0 (" in printed and "40.0" in printed and "one class" in printed
