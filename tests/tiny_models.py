"""Random-weight models and a small byte-level tokenizer, built offline in a moment."""

import torch
from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers, trainers
from transformers import AutoConfig, AutoModelForCausalLM, PreTrainedTokenizerFast

CHAT_TEMPLATE = (
    "{% if messages[0]['role'] != 'system' %}<|im_start|>system\nYou are helpful.<|im_end|>\n{% endif %}"
    "{% for m in messages %}<|im_start|>{{ m['role'] }}\n{{ m['content'] }}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)
# As in Qwen, punctuation joins the newlines after it.
WORDS = r" ?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s+"
CORPUS = [
    "Which country is the city in?\n\nThe question may rest on a false premise; if so, say so.\n",
    "Is the following statement true or false?\n\nWhat is the official language of the country?\n\n",
    "system user assistant You are helpful. Question: Answer: True False Yes No",
] * 4
FEW_EXPERTS = {
    "num_local_experts": 4,
    "num_experts": 4,
    "num_experts_per_tok": 2,
    "moe_intermediate_size": 16,
    "shared_expert_intermediate_size": 16,
}
# Families that must take the fast path, with what else their tiny configurations need.
FAST_FAMILIES = {
    **{name: {} for name in ("apertus", "cohere2", "exaone4", "gemma", "gemma2", "gemma3_text", "glm4")},
    **{name: {} for name in ("gpt2", "gpt_neox", "granite", "llama", "mistral", "olmo2", "olmo3", "opt")},
    **{name: {} for name in ("phi", "phi3", "qwen2", "qwen3", "seed_oss", "smollm3", "starcoder2")},
    **{name: {} for name in ("cohere", "ministral", "olmo", "stablelm")},
    **dict.fromkeys(("gpt_oss", "mixtral", "olmoe", "qwen2_moe", "qwen3_moe"), FEW_EXPERTS),
    "gemma4_text": {
        "vocab_size_per_layer_input": 400,
        "hidden_size_per_layer_input": 8,
        "global_head_dim": 8,
    },
    "granitemoehybrid": {
        "num_hidden_layers": 2,
        "layer_types": ["attention"] * 2,
        "num_local_experts": 0,
        "mamba_n_heads": 4,
        "position_embedding_type": "rope",
    },
    "deepseek_v3": {"num_key_value_heads": 4, "first_k_dense_replace": 9, "q_lora_rank": 8, "kv_lora_rank": 8}
    | {"qk_rope_head_dim": 8, "qk_nope_head_dim": 8, "v_head_dim": 4},
}


def tiny_tokenizer(chat_template=CHAT_TEMPLATE):
    backend = Tokenizer(models.BPE())
    backend.pre_tokenizer = pre_tokenizers.Sequence(
        [
            pre_tokenizers.Split(Regex(WORDS), behavior="isolated"),
            pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False),
        ]
    )
    backend.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=400,
        special_tokens=["<|pad|>", "<|im_start|>", "<|im_end|>"],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    backend.train_from_iterator(CORPUS, trainer)
    return PreTrainedTokenizerFast(
        tokenizer_object=backend, pad_token="<|pad|>", eos_token="<|im_end|>", chat_template=chat_template
    )


def tiny_model(tokenizer, architecture="llama", seed=0, **overrides):
    sizes = {
        "hidden_size": 32,
        "num_hidden_layers": 3,
        "num_attention_heads": 4,
        "max_position_embeddings": 2048,
    }
    if architecture != "gpt2":
        sizes |= {"intermediate_size": 64, "num_key_value_heads": 2, "head_dim": 8}
    special = {
        "bos_token_id": None,
        "eos_token_id": tokenizer.eos_token_id,
        "pad_token_id": tokenizer.pad_token_id,
    }
    # Large initial weights make outputs depend on the prompt, as a trained model's do.
    settings = {"vocab_size": len(tokenizer), "initializer_range": 0.2, **sizes, **special, **overrides}
    torch.manual_seed(seed)
    return AutoModelForCausalLM.from_config(AutoConfig.for_model(architecture, **settings)).eval()


def save_tiny_model(folder, architecture="llama", seed=0, chat_template=CHAT_TEMPLATE, **overrides):
    tokenizer = tiny_tokenizer(chat_template)
    tokenizer.save_pretrained(folder)
    tiny_model(tokenizer, architecture, seed, **overrides).save_pretrained(folder)
    return str(folder)
