"""The output folder: whose job it holds, how far that has come, and its checkpoint."""

import json
import shutil
from collections.abc import Iterator, Mapping, Set
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from mkb_tasks.model.tuned_items import RECORD_FILE, RECORD_FORMAT, read_record
from probes.errors import UserError
from probes.files import write_atomically

ADAPTER_FOLDER = "adapter"
LOCK_FILE = ".mkb_sft.lock"


@dataclass
class Progress:
    losses: list[float] = field(default_factory=list)
    """One for each step done."""
    sharding: str | None = None
    finished: bool = False


@dataclass(frozen=True)
class JobFolder:
    """A checkpoint counts once the record names its step, so a kill at any moment leaves a whole one."""

    path: Path
    job: Mapping[str, Any]
    """Everything that must match for the folder to be resumed."""
    about: Mapping[str, Any]
    tuned_texts: Set[str]

    @contextmanager
    def claim(self) -> Iterator[None]:
        """Start or rejoin the job, and keep others out meanwhile. For the first process only."""
        self.progress()
        self.path.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.path / LOCK_FILE)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise UserError(
                f"Another mkb sft is running in {self.path}. Wait, or choose another --out."
            ) from None
        try:
            self.commit(self.progress())
            yield
        finally:
            lock.release()

    def progress(self) -> Progress:
        record = read_record(self.path)
        if record is None:
            own = (LOCK_FILE, f".{RECORD_FILE}.")
            if self.path.exists() and any(not entry.name.startswith(own) for entry in self.path.iterdir()):
                raise UserError(f"{self.path} holds other files. Choose a new or empty folder for --out.")
            return Progress()
        try:
            progress = Progress(**record["progress"])
            # Format 1 has another digest of the template, which cannot be compared.
            job = {"chat_template": self.job["chat_template"]} | record["job"]
            differing = [key for key, value in self.job.items() if job[key] != value]
        except (KeyError, TypeError) as error:
            raise UserError(f"{self.path / RECORD_FILE} is damaged. Choose another --out.") from error
        # A job that stopped before its first checkpoint has nothing to lose.
        if differing and progress.losses:
            raise UserError(
                f"{self.path} holds another job, which differs in: {', '.join(differing)}. "
                f"Resume it with the settings in its {RECORD_FILE}, or choose another --out."
            )
        return progress

    def state_file(self, step: int, rank: int) -> Path:
        return self.path / "mkb_checkpoints" / f"step-{step}" / f"rank-{rank}.safetensors"

    def commit(self, progress: Progress) -> None:
        """Record the progress, then remove the checkpoints that it makes needless."""
        record = {
            "format": RECORD_FORMAT,
            **self.about,
            "job": self.job,
            "progress": asdict(progress),
            "tuned_texts": sorted(self.tuned_texts),
        }
        # The adapter can be loaded on its own, and has seen the same texts.
        for folder in filter(Path.is_dir, (self.path / ADAPTER_FOLDER, self.path)):
            write_atomically(folder / RECORD_FILE, json.dumps(record, indent=1))
        current = self.state_file(len(progress.losses), 0).parent
        for checkpoint in current.parent.glob("step-*"):
            if checkpoint != current:
                shutil.rmtree(checkpoint)
        if progress.finished and current.parent.exists():
            shutil.rmtree(current.parent)


def began_with_template(path: Path) -> bool:
    """Whether the folder holds steps that were trained in the model's chat template. Format 1 always used it."""
    record = read_record(path) or {}
    return bool(record.get("progress", {}).get("losses") and record.get("job", {}).get("chat_template", True))
