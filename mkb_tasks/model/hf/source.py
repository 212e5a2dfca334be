"""A transformers model as the source of a dump."""

from typing import Any

from lm_eval.models.huggingface import HFLM

from mkb_tasks.core.weights import hub_commit, model_settings, signs_digest, weights_digest
from mkb_tasks.model.dumping import Source, dtype_name, model_record
from mkb_tasks.model.hf.states import StateReader
from mkb_tasks.model.hf.support import is_sharded
from mkb_tasks.model.layers import Layers
from mkb_tasks.model.prompt import CanonicalPrompt
from probes.errors import UserError


def dump_source(lm: HFLM, layers: Layers, pooling: str, *, chat: bool) -> Source:
    model = lm.model
    if is_sharded(model):
        raise UserError(
            "A model sharded over processes cannot be dumped. Split it with parallelize=True instead."
        )
    reader, canonical = StateReader(lm, layers=layers, pooling=pooling), CanonicalPrompt(lm, chat=chat)
    record, folders = describe_model(lm, canonical, chat=chat), [model.config.name_or_path, lm.peft]
    size, on_cpu = model.num_parameters(), lm.device.type == "cpu"
    return Source(reader, canonical, record, model.dtype, size, on_cpu, folders, lm.rank, lm.world_size)


def describe_model(lm: HFLM, canonical: CanonicalPrompt, *, chat: bool) -> dict[str, Any]:
    autocast, adapters = lm.mixed_precision_dtype, getattr(lm.model, "peft_config", {})
    return model_record(
        lm.tokenizer,
        canonical,
        chat=chat,
        name=lm.pretrained if isinstance(lm.pretrained, str) else lm.model.config.name_or_path,
        revision=lm.revision,
        commit=hub_commit(lm.pretrained, lm.revision) if isinstance(lm.pretrained, str) else None,
        adapter=str(lm.peft or lm.delta or "+".join(adapters)) or None,
        dtype=dtype_name(lm.model.dtype) + (f" with {dtype_name(autocast)} autocast" if autocast else ""),
        weights=weights_digest(lm.model),
        signs=signs_digest(lm.model),
        settings=model_settings(lm.model.config),
    )
