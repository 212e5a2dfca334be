"""`mkb_custom`: the user's file, as one task for each of its languages."""

from collections.abc import Mapping
from typing import Any

from mkb_tasks.data.settings import Settings
from mkb_tasks.data.suites import load_suite
from mkb_tasks.languages.prompts_file import Wording
from mkb_tasks.tasks.base import ItemTask
from mkb_tasks.tasks.choice import ChoiceTask
from mkb_tasks.tasks.generative import GenerativeTask


class CustomTasks:
    """Builds a list of tasks, which lm-eval takes as it takes a tag's. A file in one language keeps the bare name."""

    def __new__(cls, config: Mapping[str, Any]) -> list[ItemTask]:  # type: ignore[misc]
        settings = Settings(config.get("metadata"))
        suite, name = load_suite("custom", settings), config["task"]
        task = ChoiceTask if config["output_type"] == "loglikelihood" else GenerativeTask
        return [
            task({**config, "task": f"{name}_{code}" if len(suite.items) > 1 else name, "language": code})
            for code in Wording(settings.get("prompts")).askable(suite.items)
        ]

    def __init__(self, config: Mapping[str, Any]) -> None:
        """lm-eval looks for `config` in this signature."""
