"""The model that tuning starts from, and the ordinary model folder that it ends in."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer, GenerationConfig, set_seed
from transformers.utils import cached_file

from mkb_tasks.model.families import is_base_checkpoint
from mkb_tasks.model.tuned_items import read_record
from mkb_tasks.sft.folder import ADAPTER_FOLDER
from mkb_tasks.sft.recipe import Recipe, SaveDtype
from probes.errors import UserError

SAMPLES_PER_FILE = 256


class BaseModel:
    def __init__(self, name: str, revision: str | None = None) -> None:
        folder = Path(name).expanduser()
        self.name = str(folder) if folder.is_dir() else name
        if (record := read_record(self.name)) and not record.get("progress", {}).get("finished"):
            raise UserError(f"{name} holds an unfinished job. Run its mkb sft command again to finish it.")
        self._options = {"revision": revision, "trust_remote_code": False}
        try:
            self.config = AutoConfig.from_pretrained(self.name, **self._options)
            self.tokenizer = AutoTokenizer.from_pretrained(self.name, **self._options)
        except (OSError, ValueError) as error:
            raise UserError(f"{name} cannot be loaded: {error}\nName a model's folder or Hub id.") from error
        if getattr(self.config, "quantization_config", None):
            raise UserError(
                f"{name} is quantised, which would round the tuning away. Name the original model."
            )
        if folder.is_dir():
            self.version = _sampled_digest(folder)
        else:
            self.version = Path(cached_file(name, "config.json", revision=revision)).parent.name

    def drop_untrained_template(self) -> bool:
        """Whether the model has a chat template that `mkb run` leaves out. The tuned model then gets none."""
        try:
            generation = GenerationConfig.from_pretrained(self.name, revision=self._options["revision"])
        except OSError:
            generation = GenerationConfig.from_model_config(self.config)
        if is_base := is_base_checkpoint(self.name, self.tokenizer, generation):
            self.tokenizer.chat_template = None
        return is_base

    def trainable(self, recipe: Recipe, dtype: torch.dtype) -> Any:
        """The model with new adapters for LoRA, or as it is for full fine-tuning."""
        try:
            model = AutoModelForCausalLM.from_pretrained(self.name, dtype=dtype, **self._options)
        except (OSError, ValueError) as error:
            raise UserError(f"{self.name} does not load as a causal language model: {error}") from error
        if recipe.method == "full":
            return model
        try:
            from peft import LoraConfig, get_peft_model
        except ImportError as error:
            raise UserError("LoRA needs peft. Install it with: pip install 'lm-eval-mkb[sft]'") from error
        set_seed(recipe.seed)
        adapters = LoraConfig(
            r=recipe.lora_rank,
            lora_alpha=recipe.lora_alpha,
            target_modules="all-linear",
            task_type="CAUSAL_LM",
        )
        return get_peft_model(model, adapters, revision=self._options["revision"])

    def save_tuned(
        self, weights: Mapping[str, torch.Tensor], recipe: Recipe, out: Path, dtype: SaveDtype
    ) -> None:
        """Put the weights into a new copy, which has none of training's wrappers or changes of configuration."""
        model = self.trainable(recipe, getattr(torch, dtype))
        with torch.no_grad():
            for name, parameter in model.named_parameters():
                if parameter.requires_grad:
                    parameter.copy_(weights[name])
        if recipe.method == "lora":
            model.save_pretrained(out / ADAPTER_FOLDER, save_embedding_layers=False)
            model = model.merge_and_unload()
        self.tokenizer.save_pretrained(out)
        model.save_pretrained(out)


def _sampled_digest(folder: Path) -> str:
    """Tells one checkpoint from another without loading it, which no single process of a sharded job does."""
    digest = hashlib.sha256((folder / "config.json").read_bytes())
    for path in sorted([*folder.glob("*.safetensors"), *folder.glob("pytorch_model*.bin")]):
        size = path.stat().st_size
        with path.open("rb") as file:
            for sample in range(SAMPLES_PER_FILE):
                file.seek(size * sample // SAMPLES_PER_FILE)
                digest.update(file.read(4096))
    return digest.hexdigest()[:16]
