"""The parts of `mkb_vllm` that need no vLLM. tests_vllm runs the whole."""

import sys
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
import torch
from dump_cases import new_tokenizer
from safetensors.torch import load_file, save_file
from tiny_models import FEW_EXPERTS, tiny_model
from transformers import AutoModelForCausalLM

from mkb_tasks.core.weights import signs_digest, weights_digest
from mkb_tasks.model.loading import load_backend
from mkb_tasks.model.vllm.checkpoint import checkpoint_digests
from mkb_tasks.model.vllm.recorder import Recorder, request_name
from probes.errors import UserError


class Block(torch.nn.Module):
    """Adds 10 to the state. As in vLLM, it returns two parts and changes its input in place."""

    def forward(self, positions, hidden_states, residual):
        residual = hidden_states if residual is None else residual.add_(hidden_states)
        return torch.full_like(residual, 10), residual


class Decoder(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.layers, self.norm = torch.nn.ModuleList([Block(), Block()]), torch.nn.Softsign()

    def forward(self, tokens):
        hidden, residual = tokens[:, None].float(), None
        for block in self.layers:
            hidden, residual = block(None, hidden, residual)
        return self.norm(hidden + residual)


def record(passes, *, mean=True, family="llama"):
    """A pass has a name, a first position and tokens for each request. A token is its own embedding."""
    model = Decoder()
    recorder = Recorder(model, SimpleNamespace(model_type=family, num_hidden_layers=2), [0, 1, 2], mean=mean)
    with ExitStack() as hooks:
        recorder.hook(hooks)
        for batch in passes:
            positions = [start + n for _, start, tokens in batch for n in range(len(tokens))]
            recorder.begin(
                [(f"{name}-suffix", len(tokens)) for name, _, tokens in batch], torch.tensor(positions)
            )
            model(torch.tensor([token for *_, tokens in batch for token in tokens]))
    return {name: states[..., 0].tolist() for name, states in recorder.finished.items()}


def test_chunks_restarts_and_later_tokens_are_pooled_once():
    long, short = request_name(0, 1, 5), request_name(1, 0, 2)
    states = record(
        [
            [(long, 0, [9, 1, 2]), (short, 0, [4])],
            [(short, 1, [6]), (long, 0, [9, 1])],
            [(long, 2, [2, 3, 6]), (short, 2, [99])],
        ]
    )
    assert states[long][0] == pytest.approx([6, 16, 26 / 27])
    assert states[long][1] == pytest.approx([3, 13, (21 / 22 + 22 / 23 + 23 / 24 + 26 / 27) / 4])
    assert [pooling[:2] for pooling in states[short]] == [[6, 16], [5, 15]]


def test_a_cached_prefix_leaves_the_last_state_but_no_mean():
    last = request_name(0, 3, 4)
    assert record([[(last, 2, [5, 7])]], mean=False)[last][0][:2] == [7, 17]
    assert record([[(request_name(0, 1, 4), 2, [5, 7])]]) == {}


def test_blocks_that_are_misread_give_no_state():
    assert record([[(request_name(0, 0, 1), 0, [5])]], family="cohere") == {}


def stored_digests(folder, config, dtype=torch.float32, **options):
    return checkpoint_digests(sorted(folder.glob("*.safetensors")), config, dtype, **options)


@pytest.mark.parametrize(("family", "dtype"), [("llama", torch.bfloat16), ("gpt2", torch.float32)])
def test_files_have_the_digests_of_the_loaded_model(tmp_path, family, dtype):
    model = tiny_model(new_tokenizer(), family)
    model.save_pretrained(tmp_path, max_shard_size="60KB")
    loaded = AutoModelForCausalLM.from_pretrained(tmp_path, dtype=dtype)
    expected = {"weights": weights_digest(loaded), "signs": signs_digest(loaded)}
    assert stored_digests(tmp_path, model.config, dtype) == expected
    assert stored_digests(tmp_path, model.config, dtype, changes=["fp8"])["weights"] != expected["weights"]


@pytest.mark.parametrize(
    ("family", "settings", "name"),
    [("mixtral", FEW_EXPERTS, "experts"), ("llama", {"tie_word_embeddings": True}, "embed_tokens")],
)
def test_one_changed_weight_changes_the_digest(tmp_path, family, settings, name):
    model = tiny_model(new_tokenizer(), family, **settings)
    model.save_pretrained(tmp_path)
    before = stored_digests(tmp_path, model.config)
    tensors = {key: tensor.clone() for key, tensor in load_file(tmp_path / "model.safetensors").items()}
    next(tensor for key, tensor in tensors.items() if name in key)[3, 3] += 1
    save_file(tensors, tmp_path / "model.safetensors")
    assert stored_digests(tmp_path, model.config)["weights"] != before["weights"]


def test_a_missing_vllm_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "vllm", None)
    with pytest.raises(UserError, match=r"lm-eval-mkb\[vllm\]"):
        load_backend("mkb_vllm", "model", {})
