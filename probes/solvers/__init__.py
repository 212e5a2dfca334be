"""Linear probes and least squares on Gram matrices, many folds at once."""
