"""Every metric, and the mark that it carries. `probes.estimate` gives each its interval."""
