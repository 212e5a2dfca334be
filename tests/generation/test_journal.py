import json
import random
import subprocess
import sys
import zlib
from pathlib import Path

import pytest
import torch
from generation_cases import ours, prompts, reference, requests_for, tiny_lm
from peft import LoraConfig, get_peft_model

from mkb_tasks.core.outcomes import Response
from mkb_tasks.model.journal import append_to_journal, read_journal
from probes.errors import UserError

FILE = "rank-00000.jsonl"


def computed(paths):
    """The prompts computed since the last call."""
    texts = paths["fast"] + paths["stock"]
    paths["fast"].clear()
    paths["stock"].clear()
    return sorted(texts)


@pytest.mark.parametrize("settings", [{}, {"repetition_penalty": 1.2}, {"num_beams": 2}], ids=str)
def test_a_later_run_computes_only_what_is_new(settings, tmp_path, paths):
    texts = prompts(6)
    first = ours(tiny_lm(), requests_for(texts[:4], **settings), tmp_path)
    assert computed(paths) == sorted(texts[:4])
    second = ours(tiny_lm(), requests_for(texts, **settings), tmp_path)
    assert computed(paths) == sorted(texts[4:])
    assert second == reference(tiny_lm(), requests_for(texts, **settings))
    assert [response.cut for response in second[:4]] == [response.cut for response in first]


def nudge_a_weight(lm):
    lm.model.model.layers[1].mlp.up_proj.weight.data[3, 5] += 1e-3


CHANGES = {
    "weights": nudge_a_weight,
    "dtype": lambda lm: lm.model.to(torch.float64),
    "mixed precision": lambda lm: setattr(lm, "mixed_precision_dtype", torch.bfloat16),
    "config": lambda lm: setattr(lm.model.config, "rms_norm_eps", 0.1),
    "adapter": lambda lm: setattr(lm, "_model", get_peft_model(lm.model, LoraConfig(task_type="CAUSAL_LM"))),
    "vocabulary": lambda lm: lm.tokenizer.add_tokens(["unseen"]),
    "decoder": lambda lm: setattr(lm.tokenizer.backend_tokenizer, "decoder", None),
    "generation config": lambda lm: lm.model.generation_config.update(eos_token_id=[2, 7]),
    "think_end_token": lambda lm: setattr(lm, "think_end_token", "</think>"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_another_models_responses_are_never_served(change, tmp_path, paths):
    lm, requests = tiny_lm(), requests_for(["Which city"])
    ours(lm, requests, tmp_path)
    CHANGES[change](lm)
    ours(lm, requests, tmp_path)
    ours(tiny_lm(), requests, tmp_path)
    assert len(computed(paths)) == 2


@pytest.mark.parametrize("settings", [{"until": ["e"]}, {"max_gen_toks": 9}, {"repetition_penalty": 2.0}])
def test_other_settings_responses_are_never_served(settings, tmp_path, paths):
    ours(tiny_lm(), requests_for(["Which city"]), tmp_path)
    ours(tiny_lm(), requests_for(["Which city"], **settings), tmp_path)
    assert len(computed(paths)) == 2


def test_samples_stay_distinct_when_repeats_are_added(tmp_path):
    lm, request = tiny_lm(), requests_for(["Which city"], do_sample=True, temperature=1.0)
    runs = []
    for seed, repeats in [(0, 2), (0, 4), (1, 2)]:
        torch.manual_seed(seed)
        runs.append(ours(lm, request * repeats, tmp_path))
    assert runs[1][:2] == runs[0]
    assert len({*runs[1], *runs[2]}) == 6


def write(folder, responses, rank=0):
    with append_to_journal(folder, rank) as keep:
        for key, text in responses.items():
            keep(key, Response(text, cut=True))


def test_a_file_cut_at_any_byte_loses_one_record_and_takes_more(tmp_path):
    responses = {"a": 'two\nlines "ខ្មែរ"', "b": "\ud800\u2028"}
    write(tmp_path, responses)
    whole = (tmp_path / FILE).read_bytes()
    for size in range(0, len(whole), 3):
        (tmp_path / FILE).write_bytes(whole[:size])
        write(tmp_path, {"c": "later"})
        survivors = {"a": responses["a"]} if size >= whole.rindex(b"\n") else {}
        assert read_journal(tmp_path, "abc") == survivors | {"c": "later"}


def test_altered_bytes_never_give_a_wrong_response(tmp_path):
    responses, rng = {"a": "first", "b": "second"}, random.Random(0)
    write(tmp_path, responses)
    whole = (tmp_path / FILE).read_bytes()
    for _ in range(300):
        altered = bytearray(whole)
        altered[rng.randrange(len(whole))] = rng.randrange(256)
        (tmp_path / FILE).write_bytes(altered)
        assert read_journal(tmp_path, "ab").items() <= responses.items()


def test_each_rank_writes_its_own_file_and_reads_all(tmp_path):
    write(tmp_path, {"a": "first"}, rank=0)
    write(tmp_path, {"b": "second"}, rank=3)
    assert sorted(path.name for path in tmp_path.iterdir()) == [FILE, "rank-00003.jsonl"]
    assert read_journal(tmp_path, "ab") == {"a": "first", "b": "second"}


def test_a_newer_format_is_refused(tmp_path):
    checksum = zlib.crc32(b'{"format": 2}')
    (tmp_path / FILE).write_text(json.dumps({"format": 2, "crc32": checksum}))
    with pytest.raises(UserError, match=f"{FILE} has format version 2"):
        read_journal(tmp_path, "a")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_explained(tmp_path):
    (tmp_path / FILE).symlink_to("/dev/full")
    with pytest.raises(UserError, match="No space left"):
        write(tmp_path, {"a": "first"})


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
def test_fifty_kills_lose_no_finished_response(tmp_path):
    script = Path(__file__).parents[1] / "kill_generation.py"
    finished = subprocess.run([sys.executable, script, tmp_path], capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr[-2000:]
    outcome = json.loads(finished.stdout)
    assert outcome["kills"] == 50
    assert outcome["equal"]
    assert outcome["recomputed"] == 0
    assert len(set(outcome["kept_after_each_kill"])) > 15
