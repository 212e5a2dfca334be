"""`mkb_custom`: the user's file, as one task for each of its languages."""

import logging
from collections.abc import Mapping
from typing import Any

from mkb_tasks.data.settings import Settings
from mkb_tasks.data.suites import load_suite
from mkb_tasks.languages.prompts_file import Wording
from mkb_tasks.tasks.base import ItemTask
from mkb_tasks.tasks.choice import ChoiceTask
from mkb_tasks.tasks.generative import GenerativeTask
from probes.errors import UserError

logger = logging.getLogger(__name__)


class CustomTasks:
    """Builds a list of tasks, which lm-eval takes as it takes a tag's. A file in one language keeps the bare name."""

    def __new__(cls, config: Mapping[str, Any]) -> list[ItemTask]:  # type: ignore[misc]
        settings = Settings(config.get("metadata"))
        present, wording = list(load_suite("custom", settings).items), Wording(settings.get("prompts"))
        if without_prompts := [code for code in present if code not in wording.codes]:
            message = (
                f"There are no prompts in {', '.join(without_prompts)}. Give some with MKB_PROMPTS=FILE."
            )
            if without_prompts == present:
                raise UserError(message)
            logger.warning(message)
        task = ChoiceTask if config["output_type"] == "loglikelihood" else GenerativeTask
        name = config["task"]
        return [
            task({**config, "task": f"{name}_{code}" if len(present) > 1 else name, "language": code})
            for code in present
            if code not in without_prompts
        ]

    def __init__(self, config: Mapping[str, Any]) -> None:
        """lm-eval looks for `config` in this signature."""
