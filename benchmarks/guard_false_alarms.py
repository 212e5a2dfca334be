"""Measure a guard's false alarms and recall on items that fitting never saw, and the cost of detection.

python benchmarks/guard_false_alarms.py DIR

Each round sets a fifth of the dump's groups aside, and runs all of `fit_guard` on the rest.
With Indonesian and Malay in the dump, each is also scored by the rule that the detector leads to.
"""

import argparse
from collections import defaultdict

import numpy as np

from mkb_tasks.languages.detection import detect
from mkb_tasks.model.layers import choose_layers
from probes.dump import Dump
from probes.estimate import Estimate
from probes.guard import FALSE_ALARM, LOOKALIKES
from probes.guard.calibration import bounds
from probes.guard.fitting import fit_guard
from probes.sweeps.corpus import read_corpora


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder")
    parser.add_argument("--suite")
    parser.add_argument("--layers", default="all")
    parser.add_argument("--languages")
    parser.add_argument("--ordinary", help="a dump of other questions, whose known ones are also scored")
    parser.add_argument("--false-alarm", type=float, default=FALSE_ALARM)
    parser.add_argument("--repeats", type=int, default=1, help="of five rounds each")
    return parser.parse_args()


def routes(guard, language, texts):
    """By way of finding a text's rule, that rule for each text."""
    ways = {"language given": [guard.rules[language]] * len(texts)}
    if guard.lookalikes and language in LOOKALIKES:
        found = [detect(text, guard.rules) for text in texts]
        ways["detected, shared rule"] = [guard.rule_for(code, detected=True) for code in found]
        ways["detected, separate rules"] = [guard.rules.get(code) for code in found]
    return ways


def measure_flags(dump, layers, false_alarm, repeats, ordinary):
    corpus = read_corpora(dump, None, None, None)[0]
    flags, shares = defaultdict(list), defaultdict(list)
    for seed in range(repeats):
        for aside in corpus.divide(corpus.all_rows, 5, seed):
            items = {code: corpus.items[code].iloc[rows] for code, rows in aside.items()}
            rest = dump.without({group for table in items.values() for group in table["group"]})
            guard = fit_guard(rest, layers=layers, false_alarm=false_alarm, seed=seed)
            for code, table in items.items():
                rule = guard.rules[code]
                asked = {"set aside": dump.states(code, rule.layer)[aside[code][~table["unknown"]]]}
                if ordinary and code in ordinary.languages:
                    asked["ordinary"] = ordinary.states(code, rule.layer)[~ordinary.items(code)["unknown"]]
                for name, some in asked.items():
                    found = ~rule.familiar(some), rule.logits(some) > rule.threshold, rule.flags(some)
                    shares[code, name].append(100 * np.mean(found, axis=1))
                for way, rules in routes(guard, code, table["text"]).items():
                    states = {layer: dump.states(code, layer) for layer in {r.layer for r in rules if r}}
                    flags[code, way] += [
                        (unknown, bool(rule and rule.flags(states[rule.layer][row])))
                        for row, unknown, rule in zip(aside[code], table["unknown"], rules, strict=True)
                    ]
    print(f"Asked for {100 * false_alarm:g}% false alarms. Intervals count each group once.")
    for (code, way), outcomes in flags.items():
        unknown, flagged = np.array(outcomes).T
        groups = len(np.unique(corpus.groups[code][~corpus.unknown[code]]))
        share = flagged[~unknown].mean()
        rate, low, high = 100 * np.array(
            bounds(Estimate.unpaired(share, (share * (1 - share) / groups) ** 0.5, groups))
        )
        recall = 100 * flagged[unknown].mean()
        print(f"{code:<4}{way:<26} false alarms {rate:5.1f} ({low:.1f}-{high:.1f})   recall {recall:5.1f}")
    print("\nKnown questions, %: unfamiliar, past the threshold, flagged")
    for (code, name), rounds in shares.items():
        print(f"{code:<4}{name:<12}", *(f"{share:6.1f}" for share in np.mean(rounds, axis=0)))


if __name__ == "__main__":
    arguments = parse_arguments()
    opened = Dump.open(arguments.folder, arguments.suite)
    if arguments.languages:
        opened = opened.select(arguments.languages.split(","))
    others = arguments.ordinary and Dump.open(arguments.ordinary)
    chosen = [
        layer for layer in choose_layers(arguments.layers, opened.layers[-1] + 1) if layer in opened.layers
    ]
    measure_flags(opened, chosen, arguments.false_alarm, arguments.repeats, others)
