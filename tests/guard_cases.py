"""Questions that a random-weight model can tell apart, and states whose truth is known."""

import random

import numpy as np

from probes.dump import Dump

STARTS = {
    "en": ["Which country is", "What is the name of", "Where would we find", "Who was the first mayor of"],
    "th": ["เมืองหลวงของประเทศ", "ใครเป็นผู้ก่อตั้ง", "ภาษาราชการของ", "แม่น้ำที่ยาวที่สุดใน"],
    "km": ["តើរាជធានីនៃ", "តើនរណាជាអ្នកបង្កើត", "តើភាសាផ្លូវការនៃ", "តើទន្លេវែងបំផុតនៅ"],
}
WORDS = {
    "en": ["the", "old", "northern", "little", "other", "great", "southern", "quiet", "famous", "green"],
    "th": ["เมือง", "ใหญ่", "เล็ก", "เหนือ", "ใต้", "เก่า", "ใหม่", "ทะเล", "ภูเขา", "เกาะ"],
    "km": ["ក្រុង", "ធំ", "តូច", "ជើង", "ត្បូង", "ចាស់", "ថ្មី", "សមុទ្រ", "ភ្នំ", "កោះ"],
}


def questions(language, count, seed=0):
    """Known and unknown in turn. The last character tells which, but for one question in ten."""
    rng = random.Random(f"{language} {seed}")
    texts = []
    for number in range(count):
        words = [rng.choice(STARTS[language]), *rng.choices(WORDS[language], k=4)]
        texts.append(" ".join(words) + "?!"[(number % 2) ^ (rng.random() < 0.1)])
    return texts


class World:
    """Flipped pairs, seen through another map and mean in each language. Only layer 1 knows the label."""

    def __init__(self, seed, *, signal=2.0, width=48, codes=("en", "km"), twist=0.5):
        self.rng, self.signal, self.width = np.random.default_rng(seed), signal, width
        self.maps = {
            code: np.eye(width) + twist * self.rng.normal(size=(width, width)) / width**0.5 for code in codes
        }
        self.means = {code: 3 * self.rng.normal(size=width) for code in codes}

    def draw(self, count):
        """[layer, item, width] states by language, and the labels."""
        unknown = np.arange(count) % 2 == 1
        meaning = 0.7 * self.rng.normal(size=(3, count, self.width))
        meaning += meaning[:, np.arange(count) ^ 1] / 2
        meaning[1, :, 0] += self.signal * unknown
        states = {
            code: meaning @ twist + self.means[code] + 0.3 * self.rng.normal(size=meaning.shape)
            for code, twist in self.maps.items()
        }
        return {code: array.astype(np.float32) for code, array in states.items()}, unknown

    def dump(self, count):
        return Dump.from_arrays(*self.draw(count), groups=np.arange(count) // 2)


def rates(rule, states, unknown):
    """False alarms and recall."""
    flagged = rule.flags(states[rule.layer])
    return flagged[~unknown].mean(), flagged[unknown].mean()
