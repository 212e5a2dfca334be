"""Generation that equals lm-eval's `hf`, sooner."""
