import pytest

from mkb_tasks.model.hf.generation import responses


@pytest.fixture
def paths(monkeypatch):
    """The prompts that each path has answered."""
    answered = {"fast": [], "stock": []}

    def watch(name):
        path = getattr(responses, f"generate_{name}")

        def watched(*arguments):
            for job, response in path(*arguments):
                answered[name].append(job.request.args[0])
                yield job, response

        monkeypatch.setattr(responses, f"generate_{name}", watched)

    watch("fast")
    watch("stock")
    return answered
