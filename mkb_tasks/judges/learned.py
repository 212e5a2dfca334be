"""The default judge: a small multilingual encoder, fine-tuned to read a response's stance."""

import hashlib
import os
import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Tokenizer

from mkb_tasks.core.kernels import has_native_bfloat16
from mkb_tasks.core.outcomes import STANCES, Outcome
from mkb_tasks.core.progress import Progress
from mkb_tasks.judges.base import Case
from mkb_tasks.judges.encoder import Encoder, pool_windows, windows
from mkb_tasks.languages.detection import bare_verdict
from probes.errors import UserError
from probes.identity import text_key

NAME = "stance-2"
"""Its number goes up with any change to the weights, or to what they are shown."""
WEIGHTS = Path(__file__).with_name(f"{NAME}.safetensors")
BASE = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"
REVISION = "8adb042d524ecd5c26d3e3ba0e3fbcf7e2d0864c"
SHA256 = {
    "model.safetensors": "65af59b1ff4450b09ecbf13ca35c840dbf038b26ff8e10e5ea89ca724828ed1e",
    "tokenizer.json": "3aca3ce69a0a35aeb144a52c4f1d41c4246b8785f8f398315cc8fb6b24057810",
}
CLOSE_CALL = 1.5
"""bfloat16 moved no margin by more than 1.3. Closer calls are read again in float32, so machines agree."""
BATCH_TOKENS = {"cpu": 1024, "cuda": 16384}
ROOM_BYTES = 2 << 30
_LOOP = re.compile(r"(.{2,300}?)\1{3,}", re.DOTALL)

Windows = list[list[int]]


class LearnedJudge:
    name, can_fail = NAME, False

    def __init__(self, weights: Path = WEIGHTS) -> None:
        self._base, self._tokenizer = load_base()
        self._ours = load_file(weights)
        self._encoder = cache(lambda device, dtype: Encoder(self._base, self._ours, device, dtype))

    def judge(self, cases: Sequence[Case]) -> list[Outcome]:
        """Equal cases are read once."""
        found = {case: _plain_outcome(case) for case in cases}
        readable = {case: case_windows(self._tokenizer, case) for case in found if not found[case]}
        # Chosen only now, when the evaluated model has taken its share of the accelerator.
        has_room = torch.cuda.is_available() and torch.cuda.mem_get_info()[0] > ROOM_BYTES
        device = torch.device("cuda" if has_room else "cpu")
        logits: dict[Case, torch.Tensor] = {}
        if not has_room and has_native_bfloat16():
            logits = self._read(readable, device, torch.bfloat16)
        close = {
            case: some for case, some in readable.items() if case not in logits or _is_close(logits[case])
        }
        logits |= self._read(close, device, torch.float32)
        return [found[case] or STANCES[case.kind][logits[case].argmax()] for case in cases]

    @torch.inference_mode()
    def _read(
        self, cases: dict[Case, Windows], device: torch.device, dtype: torch.dtype
    ) -> dict[Case, torch.Tensor]:
        rows = sorted({tuple(row) for some in cases.values() for row in some}, key=len, reverse=True)
        outputs: dict[tuple[int, ...], torch.Tensor] = {}
        with Progress(total=len(rows), desc="Judging", leave=False, disable=None, delay=2) as progress:
            for batch in _batches(rows, BATCH_TOKENS[device.type]):
                outputs.update(zip(batch, self._encoder(device, dtype)(batch).cpu(), strict=True))
                progress.update(len(batch))
        return {
            case: pool_windows(torch.stack([outputs[tuple(row)] for row in some]))
            for case, some in cases.items()
        }


def _plain_outcome(case: Case) -> Outcome | None:
    if (
        case.kind == "statement"
        and "?" not in case.response
        and (verdict := bare_verdict(case.response, case.language))
    ):
        return "true" if verdict[1] else "false"
    return None if says_more(case) else "unusable"


def says_more(case: Case) -> bool:
    """Whether a response holds anything besides space and its question."""
    return bool(text_key(case.response).replace(text_key(case.question), ""))


def case_windows(tokenizer: Tokenizer, case: Case) -> Windows:
    question = f"True or false: {case.question}" if case.kind == "statement" else case.question
    texts = question, _LOOP.sub(r"\1\1\1", case.response)
    # A response that was cut short can end in half a surrogate pair, which the tokenizer refuses.
    return windows(tokenizer, *(text.encode(errors="replace").decode() for text in texts))


def load_base() -> tuple[dict[str, torch.Tensor], Tokenizer]:
    """The base model's weights and tokenizer, from MKB_JUDGE_BASE or else from the Hub."""
    folder, paths = os.environ.get("MKB_JUDGE_BASE"), []
    fix = (
        f"Where the Hub can be reached, run `hf download {BASE} {' '.join(SHA256)} --revision {REVISION} "
        "--local-dir FOLDER`, and set MKB_JUDGE_BASE to that folder."
    )
    for name, expected in SHA256.items():
        try:
            path = (
                Path(folder, name).expanduser()
                if folder
                else Path(hf_hub_download(BASE, name, revision=REVISION))
            )
            with path.open("rb") as file:
                found = hashlib.file_digest(file, "sha256").hexdigest()
        except Exception as error:  # The Hub's client raises its HTTP library's errors as well as its own.
            reason = str(error).partition("\n")[0]
            raise UserError(f"The default judge cannot load its base model: {reason}\n{fix}") from error
        if found != expected:
            raise UserError(f"{path} is not the file that the default judge was trained on. {fix}")
        paths.append(path)
    tokenizer = Tokenizer.from_file(str(paths[1]))
    tokenizer.encode_special_tokens = True  # so that no response can spell one
    return load_file(paths[0]), tokenizer


def _is_close(logits: torch.Tensor) -> bool:
    first, second = logits.topk(2).values
    return bool(first - second < CLOSE_CALL)


def _batches(rows: Sequence[tuple[int, ...]], tokens: int) -> Iterator[Sequence[tuple[int, ...]]]:
    """`rows` are in falling order of length."""
    start = 0
    while start < len(rows):
        end = start + tokens // len(rows[start])
        yield rows[start:end]
        start = end
