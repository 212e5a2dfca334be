import json
import shutil
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy
from guard_cases import World
from safetensors import safe_open

from mkb_tasks.report.sections.guard import guard_blocks
from probes.dump import Dump
from probes.errors import UserError
from probes.files import seal
from probes.guard.file import load_guard, save_guard
from probes.guard.fitting import fit_guard

FORMAT_1 = Path(__file__).parent / "format_1.safetensors"


def test_a_format_1_guard_still_opens():
    """The file is never made again: every later release must read it."""
    guard = load_guard(FORMAT_1)
    assert {code: rule.standing for code, rule in guard.rules.items()} == {
        "id": "fitted",
        "ms": "fitted",
        "km": "no_signal",
        "lo": "shifted",
    }
    assert (guard.model["name"], guard.kind, guard.false_alarm) == ("example/tiny", "premise", 0.1)
    rule = guard.rule_for("ms", detected=True)
    assert (rule.layer, rule.quality.known) == (1, 60)
    assert (rule.logits(np.ones((1, 4)))[0], rule.threshold) == pytest.approx(
        (-0.729596, -0.401258), abs=1e-5
    )


def test_a_format_1_guard_finds_every_state_familiar_and_says_so():
    guard = load_guard(FORMAT_1)
    assert guard.rules["id"].familiar(np.full((2, 4), 1e6)).all()
    assert any("cannot notice unfamiliar" in getattr(block, "text", "") for block in guard_blocks(guard))


def test_a_guard_without_any_signal_is_not_saved(tmp_path):
    path = Path(shutil.copy(FORMAT_1, tmp_path))
    with pytest.raises(UserError, match="No probe beat chance in any language"):
        save_guard(fit_guard(Dump.from_arrays({"en": np.ones((1, 80, 8))}, np.arange(80) % 2)), path)
    assert path.read_bytes() == FORMAT_1.read_bytes()


def test_a_guard_is_read_back_as_it_was_saved(tmp_path):
    guard = fit_guard(World(0, codes=("ms", "id")).dump(120), layers=[1])
    save_guard(guard, tmp_path / "new" / "guard")
    loaded = load_guard(tmp_path / "new" / "guard")
    np.testing.assert_equal(asdict(loaded), asdict(guard))
    assert list(loaded.rules) == ["ms", "id"]


def test_any_cut_or_changed_byte_is_refused_or_harmless(tmp_path):
    whole, path, rng = FORMAT_1.read_bytes(), tmp_path / "guard", np.random.default_rng(0)
    expected = asdict(load_guard(FORMAT_1))
    for length in [0, 7, 8, len(whole) - 1, *rng.integers(len(whole), size=30)]:
        path.write_bytes(whole[:length])
        with pytest.raises(UserError, match="damaged"):
            load_guard(path)
    for place in [*range(-600, 12), *rng.integers(len(whole), size=300)]:
        changed = bytearray(whole)
        changed[place] ^= 1 << rng.integers(8)
        path.write_bytes(changed)
        try:
            np.testing.assert_equal(asdict(load_guard(path)), expected)
        except UserError as error:
            assert str(path) in str(error)


def test_a_newer_format_and_other_files_are_named_as_such(tmp_path):
    with safe_open(FORMAT_1, "numpy") as file:
        newer = json.loads(file.metadata()["mkb_guard"]) | {"format": 99}
    for message, metadata in {
        "format version 99.*Upgrade": {"mkb_guard": json.dumps(newer)},
        "is not a guard": {"format": "pt"},
        "damaged": {"mkb_guard": seal({"rules": 3})},
    }.items():
        safetensors.numpy.save_file({"x": np.ones(2)}, tmp_path / "file", metadata)
        with pytest.raises(UserError, match=message):
            load_guard(tmp_path / "file")
    with pytest.raises(UserError, match="not a file"):
        load_guard(tmp_path)


def test_a_guard_replaces_only_another_guard(tmp_path):
    guard, weights = load_guard(FORMAT_1), tmp_path / "model.safetensors"
    safetensors.numpy.save_file({"x": np.ones(2)}, weights)
    for path, message in ((weights, "is not a guard"), (tmp_path, "is a folder")):
        with pytest.raises(UserError, match=message):
            save_guard(guard, path)
    assert list(safetensors.numpy.load_file(weights)) == ["x"]
    for _ in range(2):
        save_guard(guard, tmp_path / "guard")
    assert load_guard(tmp_path / "guard").suite == guard.suite
