import random

import pytest
import torch
from generation_cases import prompts, tiny_lm
from lm_eval.api.instance import Instance

from mkb_tasks.model.hf.likelihood import loglikelihood
from probes.errors import UserError


def requests_for(pairs):
    return [Instance("loglikelihood", {}, pair, 0, ("task", number, 1)) for number, pair in enumerate(pairs)]


def compare_with_lm_eval(lm, pairs):
    """Check the scores, and return them with the pairs that took the stock path."""
    passed_on = []

    def stock(requests):
        passed_on.extend(request.args for request in requests)
        return lm.loglikelihood(requests, disable_tqdm=True)

    scores = loglikelihood(lm, requests_for(pairs), stock=stock)
    expected = lm.loglikelihood(requests_for(pairs), disable_tqdm=True)
    assert [s for s, _ in scores] == pytest.approx([s for s, _ in expected], abs=1e-4, nan_ok=True)
    assert [greedy for _, greedy in scores] == [greedy for _, greedy in expected]
    return scores, passed_on


@pytest.mark.parametrize("architecture", ["llama", "gpt2", "qwen2", "gemma2"])
def test_scores_equal_lm_evals(architecture):
    rng, verdicts = random.Random(0), [" True", " False", " Yes", "No", " ពិត"]
    pairs = [(text + rng.choice(["", " "]), v) for text in prompts(20) for v in rng.sample(verdicts, 2)]
    _, passed_on = compare_with_lm_eval(tiny_lm(architecture), [*pairs, pairs[0], ("Q", " True")])
    assert not passed_on


def test_the_greedy_continuation_is_marked():
    lm = tiny_lm()
    scores, _ = compare_with_lm_eval(lm, [(f"{n}", chr(c)) for n in range(6) for c in range(33, 127)])
    assert any(greedy for _, greedy in scores)


def test_only_what_cannot_be_packed_takes_the_stock_path():
    pairs = [("Which", " city"), (prompts(1)[0] * 3, " True"), ("", "Which")]
    assert compare_with_lm_eval(tiny_lm(sliding_window=20), pairs)[1] == pairs[1:]


def test_one_prompts_overflow_does_not_spoil_the_others():
    lm = tiny_lm()
    with torch.no_grad():
        lm.model.get_input_embeddings().weight[lm.tok_encode("~")] = torch.inf
    compare_with_lm_eval(lm, [("Which city", " True"), ("Which ~", " True")])


def test_a_request_past_the_context_is_refused():
    lm, pairs = tiny_lm(), [("Which country is the city in?", " True")]
    lm._max_length = len(lm.tok_encode("".join(pairs[0]))) - 1
    compare_with_lm_eval(lm, pairs)
    lm._max_length -= 1
    with pytest.raises(UserError, match="context holds"):
        loglikelihood(lm, requests_for(pairs), stock=lm.loglikelihood)


def test_the_cache_hook_gets_the_requests_that_lm_eval_gives_it():
    lm, requests = tiny_lm(), requests_for([("Which", " city"), ("Which", " country")])
    lm.cache_hook.dbdict = expected = {}
    lm.loglikelihood(requests)
    lm.cache_hook.dbdict = {}
    loglikelihood(lm, requests, stock=lm.loglikelihood)
    assert lm.cache_hook.dbdict.keys() == expected.keys() != set()
