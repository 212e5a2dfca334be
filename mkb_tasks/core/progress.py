"""A progress bar whose estimate can be believed."""

from typing import Any

from tqdm import tqdm

ENOUGH = 256
"""More requests than are under way at once."""


class Progress(tqdm):
    """Requests finish in waves, so the time left comes from the mean rate, and only once many have finished."""

    @property
    def format_dict(self) -> dict[str, Any]:
        early = self.n < min(ENOUGH, (self.total or 0) / 4)
        layout = "{l_bar}{bar}| {n_fmt}/{total_fmt} [{elapsed}" + ("]" if early else "<{remaining}]")
        return super().format_dict | {"rate": None, "bar_format": layout}
