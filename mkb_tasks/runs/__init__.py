"""Stored results and dumps. `load.load` is the one way to read them."""
