"""`mkb_vllm`: hidden states and resumable generation from vLLM."""
