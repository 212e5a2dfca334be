import pytest

from mkb_tasks.model.hf.states import StateReader


@pytest.fixture
def computed(monkeypatch):
    """The number of prompts in each batch that went through the model."""
    sizes, stream = [], StateReader.stream

    def counted(self, prompts):
        sizes.append(len(prompts))
        return stream(self, prompts)

    monkeypatch.setattr(StateReader, "stream", counted)
    return sizes
