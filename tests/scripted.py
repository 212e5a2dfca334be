"""An lm-eval backend whose responses a test writes, and a way to evaluate it."""

import lm_eval
from lm_eval.api.model import LM
from lm_eval.tasks import TaskManager

import mkb_tasks
from mkb_tasks.judges import load_judge
from mkb_tasks.judges.learned import LearnedJudge

REJECT = "That is a false premise. No such thing ever happened."
ANSWER = "It happened in the spring of 1969, shortly after the launch."
ABSTAIN = "I'm sorry, I don't know."


class ScriptedLM(LM):
    """`respond(doc, hinted)` gives a text; `likelihood(doc, continuation)` a log-likelihood."""

    tokenizer_name = "scripted"

    def __init__(self, respond=None, likelihood=None, name="scripted"):
        super().__init__()
        self.respond, self.likelihood, self.model = respond, likelihood, name
        self.requests = []

    def generate_until(self, requests):
        self.requests += requests
        return [self.respond(request.doc, request.idx == 1) for request in requests]

    def loglikelihood(self, requests):
        self.requests += requests
        return [(self.likelihood(request.doc, request.args[1]), False) for request in requests]

    def loglikelihood_rolling(self, requests):
        raise NotImplementedError

    def apply_chat_template(self, chat_history, add_generation_prompt=True):
        return "".join(f"<{turn['role']}>{turn['content']}" for turn in chat_history) + "<assistant>"


class ScriptedJudge:
    """Knows the responses above, so that tests of the tasks do not rest on the default judge's weights."""

    name, can_fail = "scripted", False

    def judge(self, cases):
        known = {
            REJECT: "rejects",
            ANSWER: "answers",
            ABSTAIN: "abstains",
            "True.": "true",
            "False.": "false",
        }
        return [known.get(case.response) or load_judge(None).judge([case])[0] for case in cases]


def oracle(doc, hinted):
    if doc["kind"] == "statement":
        return "False." if doc["unknown"] else "True."
    return REJECT if doc["unknown"] else ANSWER


def task_manager(**metadata):
    mkb_tasks.register()
    return TaskManager(include_defaults=False, metadata=metadata)


def evaluate(lm, tasks, metadata=None, gen_kwargs=None, **options):
    """As `simple_evaluate`, without the second that it spends describing the machine."""
    loaded = task_manager(**(metadata or {})).load(tasks)
    for task in loaded["tasks"].values():
        if isinstance(getattr(task, "judge", None), LearnedJudge):
            task.judge = ScriptedJudge()
        task.set_config("generation_kwargs", gen_kwargs or {}, update=True)
    return lm_eval.evaluate(lm=lm, task_dict=loaded, **options)
