"""Measure language detection on questions whose language is known, such as MultiQ's.

python benchmarks/guard_languages.py multiq_14.csv

Each language is tried with a guard that covers them all, and with one that covers all but it and its lookalike.
"""

import sys
from collections import Counter
from pathlib import Path

from mkb_tasks.data.texts import read_texts
from mkb_tasks.languages import codes
from mkb_tasks.languages.detection import detect, lookalike

if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    print("     texts   right  as lookalike  as another  not scored | scored though not covered")
    for code in codes():
        texts = read_texts(Path(sys.argv[1]), code)
        found = Counter(detect(text, codes()) for text in texts)
        others = set(codes()) - {code, lookalike(code)}
        counts = [found[code], found[lookalike(code) or ""], sum(found[other] for other in others)]
        missed = sum(detect(text, others) in others for text in texts)
        print(
            f"{code:<4}{len(texts):6}{counts[0]:8}{counts[1]:14}{counts[2]:12}{len(texts) - sum(counts):12} | {missed}"
        )
