"""The types that every layer shares, and all that touches lm-eval's private parts."""
