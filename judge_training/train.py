"""Train the default judge's weights. The same command resumes.

python judge_training/train.py RESPONSES WORK
"""

import argparse
import json
import math
import random
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from rows import Row, composed, degenerate, own_rows, public_rows
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional

from mkb_tasks.core.kernels import has_native_bfloat16
from mkb_tasks.core.outcomes import STANCES
from mkb_tasks.judges.encoder import LAYERS, WIDTH, Encoder, pool_windows
from mkb_tasks.judges.learned import WEIGHTS, case_windows, load_base, says_more
from probes.identity import digest

FROZEN_LAYERS, RANK, SCALE = 4, 64, 0.5
EPOCHS, LEARNING_RATE, WARM_UP, SMOOTHING = 4, 5e-4, 0.05, 0.02
SECOND_EPOCHS, SECOND_LEARNING_RATE, REPLAYED = 2, 2.5e-4, 0.3
"""Each epoch of the second stage has all its own rows, and another such share of the first stage's."""
PASS_TOKENS, PASS_ROWS, PASSES_A_STEP = 1024, 20, 3
ONE_IN = 24
"""One question in so many is kept out of training, to watch it by."""
PARTS = (
    *(f"attention.self.{name}_proj" for name in ("query", "key", "value")),
    *("attention.output.dense", "intermediate.dense", "output.dense"),
)


class Step(NamedTuple):
    batches: list[list[int]]
    rate: float
    mean_rows: float


class Student(Encoder):
    """The base model with low-rank changes to its upper layers, and a head that starts from the NLI head."""

    def __init__(self, base: dict[str, Tensor], dtype: torch.dtype) -> None:
        super().__init__(base, {}, torch.device("cpu"), dtype)
        entailment, neutral, contradiction = base["classifier.weight"].float()
        head = [contradiction, 0 * neutral, (entailment + neutral) / 2, 0 * neutral, 0 * neutral]
        self.trained = {"classifier.weight": torch.stack(head) / 2, "classifier.bias": torch.zeros(len(head))}
        for name in [
            "pooler.dense",
            *(f"layer.{n}.{p}" for n in range(FROZEN_LAYERS, LAYERS) for p in PARTS),
        ]:
            outputs, inputs = self.weights[f"{name}.weight"].shape
            self.trained[f"{name}.down"] = torch.empty(RANK, inputs).uniform_(-1, 1) / math.sqrt(inputs)
            self.trained[f"{name}.up"] = torch.zeros(outputs, RANK)
        for tensor in self.trained.values():
            tensor.requires_grad_()

    def linear(self, name: str, inputs: Tensor) -> Tensor:
        if name == "classifier":
            return functional.linear(
                inputs.float(), self.trained[f"{name}.weight"], self.trained[f"{name}.bias"]
            )
        outputs = super().linear(name, inputs)
        if f"{name}.up" not in self.trained:
            return outputs
        down, up = (self.trained[f"{name}.{part}"].to(self.dtype) for part in ("down", "up"))
        return outputs + functional.linear(SCALE * functional.linear(inputs, down), up)

    def shipped(self) -> dict[str, Tensor]:
        return {
            name: (t.detach() * (SCALE if name.endswith(".up") else 1)).half()
            for name, t in self.trained.items()
        }


def passes(windows: Sequence[list[list[int]]], numbers: Sequence[int], rng: random.Random) -> list[list[int]]:
    """The rows in shuffled batches of about equal length."""
    batches: list[list[int]] = [[]]
    for number in sorted(numbers, key=lambda n: len(windows[n][0]) * rng.uniform(0.95, 1.05)):
        count = sum(len(windows[n]) for n in [*batches[-1], number])
        if batches[-1] and (count > PASS_ROWS or count * len(windows[number][0]) > PASS_TOKENS):
            batches.append([])
        batches[-1].append(number)
    rng.shuffle(batches)
    return batches


def stage(
    windows: Sequence[list[list[int]]], epochs: Sequence[Sequence[int]], peak: float, rng: random.Random
) -> list[Step]:
    """The rate warms up, and then falls to zero."""
    order = [batch for numbers in epochs for batch in passes(windows, numbers, rng)]
    steps = [order[start : start + PASSES_A_STEP] for start in range(0, len(order), PASSES_A_STEP)]
    mean_rows = sum(map(len, epochs)) / len(steps)
    shares = ((step + 1) / (len(steps) + 1) for step in range(len(steps)))
    return [
        Step(batches, peak * min(done / WARM_UP, (1 - done) / (1 - WARM_UP)), mean_rows)
        for batches, done in zip(steps, shares, strict=True)
    ]


def split(*folders: Iterable[Row]) -> tuple[list[Row], list[Row]]:
    """The rows to train on, and those to watch."""
    labelled = [row for rows in folders for row in rows if says_more(row.case)]
    watched = [
        row for row in labelled if int(digest(row.item), 16) % ONE_IN == 0 and row.source != "parallel"
    ]
    return sorted(set(labelled) - set(watched), key=repr), watched


def main(responses: Path, work: Path) -> None:
    torch.manual_seed(0)
    work.mkdir(parents=True, exist_ok=True)
    first, watched = split(own_rows("written"), own_rows("generated"), public_rows("labels", responses))
    first += [*composed(first), *degenerate(first)]
    second, also_watched = split(own_rows("second_stage"), public_rows("second_stage", responses))
    trained, rows = range(len(first) + len(second)), first + second + watched + also_watched
    base, tokenizer = load_base()
    student = Student(base, torch.bfloat16 if has_native_bfloat16() else torch.float32)
    windows = [case_windows(tokenizer, row.case) for row in rows]
    labels = torch.tensor([STANCES[row.case.kind].index(row.stance) for row in rows])
    lower: dict[int, list[Tensor]] = {}

    def logits(batch: Sequence[int]) -> Tensor:
        """The frozen layers run once for each row."""
        if new := [n for n in batch if n not in lower]:
            with torch.no_grad():
                states, mask = student.embed([window for n in new for window in windows[n]])
                found = iter(student.layers(states, mask, range(FROZEN_LAYERS)))
                lower.update({n: [next(found)[: len(window)].clone() for window in windows[n]] for n in new})
        parts = [part for n in batch for part in lower[n]]
        states = torch.nn.utils.rnn.pad_sequence(parts, batch_first=True).view(len(parts), -1, WIDTH)
        mask = torch.arange(states.shape[1]) < torch.tensor([[len(part)] for part in parts])
        outputs = student.head(student.layers(states, mask, range(FROZEN_LAYERS, LAYERS)))
        return torch.stack([pool_windows(some) for some in outputs.split([len(windows[n]) for n in batch])])

    @torch.no_grad()
    def watch() -> None:
        hits, misses = defaultdict(list), []
        for batch in passes(windows, range(len(trained), len(rows)), random.Random(0)):
            for n, guess in zip(batch, logits(batch).argmax(1).tolist(), strict=True):
                for name in ("all", rows[n].source):
                    hits[name].append(guess == labels[n])
                if guess != labels[n]:
                    misses.append({**vars(rows[n]), "case": repr(rows[n].case), "judged": guess})
        print(
            ", ".join(f"{name} {sum(h) / len(h):.3f} of {len(h)}" for name, h in sorted(hits.items())),
            flush=True,
        )
        (work / "misses.jsonl").write_text(
            "".join(json.dumps(miss, ensure_ascii=False) + "\n" for miss in misses)
        )

    rng = random.Random(0)
    old, new = trained[: len(first)], trained[len(first) :]
    steps = stage(windows, [old] * EPOCHS, LEARNING_RATE, rng)
    first_steps, first_weights = len(steps), work / "first_stage.safetensors"
    print(f"First stage: {len(old)} rows, {first_steps} steps. Second stage: {len(new)} rows.")
    replayed = rng.sample(old, int(REPLAYED * SECOND_EPOCHS * len(old)))
    epochs = [[*new, *replayed[epoch::SECOND_EPOCHS]] for epoch in range(SECOND_EPOCHS)]
    steps += stage(windows, epochs, SECOND_LEARNING_RATE, rng)
    optimiser = torch.optim.AdamW(student.trained.values(), betas=(0.9, 0.98), weight_decay=0.05, fused=True)
    checkpoint, losses, started = work / "checkpoint.safetensors", [], time.time()
    start = _resume(checkpoint, student, optimiser) if checkpoint.exists() else 0
    for step in range(start, len(steps)):
        optimiser.param_groups[0]["lr"] = steps[step].rate
        for batch in steps[step].batches:
            loss = functional.cross_entropy(
                logits(batch), labels[batch], reduction="sum", label_smoothing=SMOOTHING
            )
            (loss / steps[step].mean_rows).backward()
            losses.append(loss.item() / len(batch))
        torch.nn.utils.clip_grad_norm_(student.trained.values(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        if step + 1 == first_steps:
            save_file(student.shipped(), first_weights)
        if (step + 1) % 50 == 0 or step + 1 == len(steps):
            loss = sum(losses[-150:]) / len(losses[-150:])
            print(
                f"step {step + 1} of {len(steps)}: loss {loss:.3f}, {time.time() - started:.0f} s", flush=True
            )
            _save(checkpoint, student, optimiser)
        if (step + 1) % 300 == 0 or step + 1 == len(steps):
            watch()
    # The second stage alone forgets some of the first, so their mean is shipped.
    before, after = load_file(first_weights), student.shipped()
    mean = {name: torch.lerp(before[name].float(), after[name].float(), 0.5).half() for name in after}
    save_file(mean, work / WEIGHTS.name, {"format": "1"})


def _save(path: Path, student: Student, optimiser: torch.optim.Optimizer) -> None:
    state = {
        f"{name} {key}": value
        for name, t in student.trained.items()
        for key, value in optimiser.state[t].items()
    }
    save_file(student.trained | state, path.with_suffix(".partial"))
    path.with_suffix(".partial").replace(path)


def _resume(path: Path, student: Student, optimiser: torch.optim.Optimizer) -> int:
    saved = {name: tensor.clone() for name, tensor in load_file(path).items()}
    for name, tensor in student.trained.items():
        tensor.data = saved[name]
        optimiser.state[tensor] = {key: saved[f"{name} {key}"] for key in ("step", "exp_avg", "exp_avg_sq")}
    return int(saved["classifier.bias step"])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "responses", type=Path, help="the folder with SOURCE.jsonl for each of labels/SOURCE.tsv"
    )
    parser.add_argument("work", type=Path, help="the folder for the checkpoint and the weights")
    main(**vars(parser.parse_args()))
