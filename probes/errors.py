"""The one exception that stands for a user's mistake rather than a bug."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class UserError(ValueError):
    """Bad input or settings. The message names the cause and the fix, and needs no traceback."""


def listing(names: Iterable[str], most: int = 4) -> str:
    """For a message: the first few distinct names, and how many more there are."""
    distinct = list(dict.fromkeys(names))
    return ", ".join(distinct[:most]) + f" and {len(distinct) - most} more" * (len(distinct) > most)


@contextmanager
def noting(notices: list[str], subject: str = "") -> Iterator[None]:
    """Turn a refusal into a notice, so that the rest of the work goes on."""
    try:
        yield
    except UserError as error:
        notices.append(f"{subject} {error}".strip())
