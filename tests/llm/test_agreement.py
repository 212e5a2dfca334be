import math
import random

import pytest
from sklearn.metrics import accuracy_score, recall_score

from mkb_tasks.judges.base import Case
from mkb_tasks.judges.response_file import measure_agreement

STANCES = ["rejects", "abstains", "answers", "unusable"]


@pytest.mark.parametrize(
    ("kind", "choices", "flagging"),
    [
        ("premise", STANCES, {"rejects"}),
        ("entity", STANCES, {"rejects", "abstains"}),
        ("statement", ["true", "false", "abstains", "unusable"], {"false"}),
    ],
)
def test_figures_equal_scikit_learns_on_the_scored_cases(kind, choices, flagging):
    rng = random.Random(0)
    cases = [Case(rng.choice(["en", "km"]), kind, "?", "") for _ in range(300)]
    labels, outcomes = rng.choices(choices, k=300), rng.choices([*choices, "unscored"], k=300)
    found = measure_agreement(cases, labels, outcomes)
    truth, judged = zip(
        *(row for row in zip(labels, outcomes, strict=True) if row[1] != "unscored"), strict=True
    )
    flags = [x in flagging for x in truth], [x in flagging for x in judged]
    assert (found.n, found.unscored) == (len(truth), 300 - len(truth))
    assert found.agreement == pytest.approx(accuracy_score(truth, judged))
    assert found.sensitivity == pytest.approx(recall_score(*flags))
    assert found.specificity == pytest.approx(recall_score(*flags, pos_label=False))


def test_a_share_of_nothing_is_not_zero():
    found = measure_agreement([Case("en", "premise", "?", "")], ["answers"], ["answers"])
    assert math.isnan(found.sensitivity)
    assert found.specificity == 1
