"""Our requests to a model behind any of lm-eval's API backends."""
