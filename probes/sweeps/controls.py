"""What a probe would score without the model's knowledge, on the very same folds."""

from dataclasses import replace

import numpy as np
import pandas as pd

from probes.solvers.fitting import Examples, fit_probes
from probes.solvers.linear import Linear, States
from probes.sweeps.splits import Plan


def stand_in(plan: Plan, target: str) -> str:
    """The language that a target's controls are trained in: its own, unless only the test dump has it."""
    return target if target in plan.training.languages else plan.training.languages[0]


def shuffled(examples: Examples, seed: int) -> Examples:
    return replace(examples, unknown=np.random.default_rng(seed).permutation(examples.unknown))


def noise_source(plan: Plan) -> Linear:
    """Each split's probe on a language of random numbers, which can only memorise its training labels.

    An aligner that is fitted on the probe's own training items carries those labels across by itself.
    """
    language, settings = plan.training.languages[0], plan.settings
    texts = plan.training.items[language]["text"]
    generator = np.random.default_rng(settings.seed + 1)
    noise = generator.standard_normal((len(texts), plan.training.dump.width), dtype=np.float32)
    states = States(noise)
    examples = [plan.examples(split, language) for split in plan.splits]
    probes = fit_probes(states, examples, settings.probe, settings.C, settings.seed)
    if plan.aligning is not plan.training:
        # An item in both dumps has the same state in both, as it has in a real language.
        row_of = {text: row for row, text in enumerate(texts) if text}
        rows = np.array([row_of.get(text, -1) for text in plan.aligning.items[language]["text"]])
        fresh = generator.standard_normal((len(rows), states.width), dtype=np.float32)
        states = States(np.where(rows[:, None] < 0, fresh, noise[rows]))
    return probes.by_item(states)


def majority_scores(plan: Plan, target: str) -> np.ndarray:
    """1 where most training items are unknown and else -1, for the folds' test rows end to end."""
    shares = [plan.examples(fold, stand_in(plan, target)).unknown.mean() for fold in plan.folds]
    sizes = [len(fold.test[target]) for fold in plan.folds]
    return np.repeat(np.where(np.array(shares) > 0.5, 1, -1), sizes).astype(np.float32)


def has_texts(plan: Plan) -> bool:
    return all(
        (corpus.items[code]["text"].str.strip() != "").any()
        for corpus in (plan.training, plan.scored)
        for code in corpus.languages
    )


def ngram_scores(plan: Plan, target: str) -> np.ndarray:
    """Logits from character n-grams, for the folds' test rows end to end. High figures mean the text tells."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression

    language = stand_in(plan, target)
    texts = plan.training.items[language]["text"]
    offset = 0 if plan.scored is plan.training else len(texts)
    if offset:
        texts = pd.concat([texts, plan.scored.items[target]["text"]])
    # Without document frequencies a row's features depend on its own text alone, so all folds share them.
    vectorizer = TfidfVectorizer(analyzer="char", ngram_range=(1, 4), use_idf=False, sublinear_tf=True)
    features = vectorizer.fit_transform(texts)
    scores = []
    for fold in plan.folds:
        if len(fold.test[target]):
            examples = plan.examples(fold, language)
            classifier = LogisticRegression(
                C=10, solver="liblinear", dual=True, tol=1e-2, max_iter=1000, random_state=0
            )
            classifier.fit(features[examples.rows], examples.unknown)
            scores.append(classifier.decision_function(features[offset + fold.test[target]]))
    return np.concatenate([np.zeros(0), *scores]).astype(np.float32)
