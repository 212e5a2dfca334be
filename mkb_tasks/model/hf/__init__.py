"""The transformers backend, `mkb_hf`."""
