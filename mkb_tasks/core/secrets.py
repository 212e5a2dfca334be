"""Keep keys and tokens out of the files that we write."""

import re
from collections.abc import Mapping
from typing import Any

from probes.identity import digest

SAFE_NAME = re.compile(
    # What is loaded, and how.
    r"model(_args)?|pretrained|path|engine|tokenizer(_backend|_mode|_revision)?|revision|subfolder|peft|delta|base_url"
    r"|lora_local_path|gguf_file|(\w+_)?dtype|device(_map)?|quantization|attn_implementation|gpu_memory_utilization"
    r"|\w+_parallel_size|(max_)?batch_size|max_(length|model_len|num_seqs|retries)|num_concurrent|timeout|limit"
    r"|dump|journal|layers|pooling|use_cache|bootstrap_iters|(\w+_)?seed"
    # How it is prompted and decoded.
    r"|chat_template_(kw)?args|think_end_token|thinking(_budget)?|reasoning(_effort)?|effort|verbosity|type|until"
    r"|stop(_sequences)?|temperature|top_[kp]|(min|typical)_p|\w+_penalty|no_repeat_ngram_size|num_beams|max_gen_toks"
    r"|(max|min|budget)_(new_|completion_)?tokens"
)
SECRET_NAME = re.compile(r"token$|key$|secret|passw|credential|auth|header|cookie|session", re.IGNORECASE)
URL_SECRETS = re.compile(r"(?<=://)[^?\s]*@|\?\S*$")


def without_secrets(value: Any) -> Any:
    """A copy of settings with only the values that are known to be safe, and no URL's credentials or query.

    Any other value leaves 16 bits of its digest, so that runs which differ in it are still told apart.
    """
    if isinstance(value, Mapping):
        return {
            key: without_secrets(entry)
            if SAFE_NAME.fullmatch(str(key)) or isinstance(entry, bool | None)
            else f"withheld-{digest(entry, digits=4)}"
            for key, entry in value.items()
            if SAFE_NAME.fullmatch(str(key)) or not SECRET_NAME.search(str(key))
        }
    if isinstance(value, list | tuple):
        return [without_secrets(entry) for entry in value]
    return URL_SECRETS.sub("", value) if isinstance(value, str) and "://" in value else value
