"""`probes.sweep`: its folds, controls, scores and stored results."""
