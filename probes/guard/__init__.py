"""Fit a guard: for each language, one vector, bias and threshold that flag a question past the boundary."""

FALSE_ALARM = 0.1
"""The default share of known questions to flag. A false alarm costs only a hint."""

LOOKALIKES = ("id", "ms")
"""Detectors cannot tell these apart in one sentence, so they also get a rule that serves both."""

NO_REGION = "This guard is of an earlier format, and cannot notice unfamiliar questions. Fit it again."
