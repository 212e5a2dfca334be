"""Fine-tuning on question translation pairs, as in section 6 and Appendix E of the paper."""
