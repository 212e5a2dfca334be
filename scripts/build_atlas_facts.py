"""Couple the subjects of build_atlas_facts.yaml, refusing any fact that CLDR does not bear out."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

import build_atlas_places as places
import yaml
from babel import Locale
from babel.core import get_global
from babel.numbers import get_territory_currencies

from mkb_tasks.data.atlas import Fact
from probes.errors import UserError
from probes.identity import digest

SELECTION = Path(__file__).with_suffix(".yaml")
COUPLES = 150
"""Of each difficulty, in each kind."""
NEAR_KM, FAR_KM = 3500, 4000
FEW_SPEAKERS_PERCENT = 5
CITY = 50_000
CONTINENTS = {
    "002": ("AF", "Africa"),
    "142": ("AS", "Asia"),
    "150": ("EU", "Europe"),
    "005": ("SA", "America"),
}
"""In GeoNames, and in time-zone ids."""


def city_country(zone: str, country: str) -> bool | None:
    home = get_global("zone_territories").get(zone)
    return None if home is None else home == country


def city_continent(zone: str, continent: str) -> bool | None:
    return zone.partition("/")[0].replace("Indian", "Africa") == CONTINENTS[continent][1]


def country_continent(country: str, continent: str) -> bool | None:
    """A country whose time zones span continents is neither."""
    zones = [zone for zone in get_global("territory_zones")[country] if not zone.startswith("Pacific")]
    found = {city_continent(zone.replace("Atlantic/Cape", "Africa/Cape"), continent) for zone in zones}
    return found.pop() if len(found) == 1 else None


def country_language(country: str, language: str) -> bool | None:
    """A language that is official only in practice or in a region, or is widely used, is neither."""
    use = get_global("territory_languages")[country].get(language)
    if use is None or (use["official_status"] is None and use["population_percent"] < FEW_SPEAKERS_PERCENT):
        return False
    return True if use["official_status"] == "official" else None


def country_currency(country: str, unit: str) -> bool | None:
    """A former currency is neither, nor is one of two."""
    names = Locale("en").currencies
    ever = {code for code, *_ in get_global("territory_currencies")[country] if unit in names[code].lower()}
    current = set(get_territory_currencies(country))
    return False if not ever else True if current <= ever else None


def language_script(language: str, script: str) -> bool | None:
    """A script in which CLDR also has the language is neither."""
    if get_global("likely_subtags")[language].split("_")[1] == script:
        return True
    return None if f"{language}_{script}" in get_global("likely_subtags") else False


RELATIONS: dict[str, Callable[[str, str], bool | None]] = {
    relation.__name__: relation
    for relation in (
        city_country, country_language, country_continent, city_continent, country_currency, language_script
    )
}  # fmt: skip
"""Each says whether CLDR makes a subject and an object clearly true, clearly false, or neither (None)."""

OPEN_LAST_TEMPLATE = ("city_country", "country_language", "country_continent")
"""Their last entity template asks for something that CLDR does not record."""


class Couple(NamedTuple):
    relation: str
    subjects: tuple[str, str]
    difficulty: str
    """Also `mixed`, for entities."""


class Selection:
    """`spellings` gives a subject's name in every language."""

    def __init__(self, spellings: Callable[[str, str], Sequence[str]], path: Path = SELECTION) -> None:
        self._spellings = spellings
        self._listed = listed = yaml.safe_load(path.read_bytes())
        zones = {zone.rpartition("/")[2]: zone for zone in get_global("zone_territories")}
        self.subjects = {
            (kind, difficulty): [zones[name] if kind == "city" else name for name in names.split()]
            for kind in ("city", "country", "language")
            for difficulty, names in listed[kind].items()
        }
        self._listed_as = {s: difficulty for (_, difficulty), found in self.subjects.items() for s in found}
        cities = self.subjects["city", "easy"] + self.subjects["city", "hard"]
        home = {zone: get_global("zone_territories")[zone] for zone in cities}
        continent = _by_subject(listed["continent"])
        self.truth = {
            "city_country": home,
            "country_language": _by_subject(listed["official_language"]),
            "country_continent": {
                c: v for c, v in continent.items() if c not in listed["no_continent"].split()
            },
            "city_continent": {zone: continent[c] for zone, c in home.items() if c in continent},
            "country_currency": _by_subject(listed["currency"]),
            "language_script": _by_subject(listed["script"]),
        }
        doubtful = [
            f"{relation}({subject}, {true})"
            for relation, facts in self.truth.items()
            for subject, true in facts.items()
            if RELATIONS[relation](subject, true) is not True
        ]
        if doubtful:
            raise UserError(
                f"In CLDR, these are not clearly true: {', '.join(doubtful)}. Change {path.name}."
            )

    def claims(self) -> list[Fact]:
        """Statements and premises. Each subject takes the other's object as its false one, so that no word in a
        group tells the label."""
        # The nearest misses are the hardest.
        hard = _enough(sorted(self._swaps("hard", "hard", []), key=self._apart), "hard")
        # There are too few well-known subjects, so those that had no near miss make up the number.
        easy = self._swaps("easy", "easy", []) + sorted(
            self._swaps("hard", "easy", hard), key=_countries_first
        )
        couples = hard + _enough(easy, "easy")
        facts = []
        for (relation, subjects, difficulty), turn in _in_fair_order(couples):
            # The other templates call the place a city, or an important one.
            if _type(relation) == "city" and any(
                self._place("city", s)["population"] < CITY for s in subjects
            ):
                turn = 0
            truth = self.truth[relation]
            for one, other in (subjects, subjects[::-1]):
                facts.append(
                    Fact(relation, one, truth[one], truth[other], _group(subjects), turn, difficulty)
                )
        return facts

    def _swaps(self, listed_as: str, difficulty: str, taken: Sequence[Couple]) -> list[Couple]:
        used = {(couple.relation, subject) for couple in taken for subject in couple.subjects}
        found = []
        for relation, truth in self.truth.items():
            subjects = self.subjects[_type(relation), listed_as]
            free = [subject for subject in subjects if subject in truth and (relation, subject) not in used]
            found += self._swaps_among(free, relation, difficulty)
        return found

    def _swaps_among(self, subjects: Sequence[str], relation: str, difficulty: str) -> list[Couple]:
        truth, costs = self.truth[relation], {}
        for one, other in combinations([s for s in subjects if not self._gives_away(relation, s)], 2):
            couple = Couple(relation, (one, other), difficulty)
            apart = self._apart(couple)
            if (
                (apart < NEAR_KM if difficulty == "hard" else apart > FAR_KM)
                and self._certainly_false(relation, one, truth[other])
                and self._certainly_false(relation, other, truth[one])
            ):
                costs[couple] = apart if difficulty == "hard" else int(digest(couple), 16) % 1000
        return _matching(costs)

    def _gives_away(self, relation: str, subject: str) -> bool:
        kinds = relation.split("_")
        if kinds[1] in ("currency", "script"):
            return False
        names = zip(*map(self._spellings, kinds, (subject, self.truth[relation][subject])), strict=True)
        return any(a in b or b in a for a, b in (map(str.casefold, both) for both in names))

    def _certainly_false(self, relation: str, subject: str, candidate: str) -> bool:
        arguable = [
            self._listed["never_false"].get(key, "")
            for key in (_short(subject), self.truth[relation][subject])
        ]
        if RELATIONS[relation](subject, candidate) is not False or candidate in " ".join(arguable).split():
            return False
        homes = (
            {town["countrycode"] for town in self._namesakes(subject)} if _type(relation) == "city" else ()
        )
        if relation == "city_continent":
            return all(places.countries()[c]["continentcode"] != CONTINENTS[candidate][0] for c in homes)
        return candidate not in homes

    @cache  # noqa: B019
    def _namesakes(self, zone: str) -> list[places.Town]:
        names = {places.fold(name) for name in self._spellings("city", zone)}
        return [town for name in names for town in places.towns().get(name, ())]

    @cache  # noqa: B019
    def _place(self, kind: str, subject: str) -> places.Town:
        if kind == "city":
            return places.largest_town(_short(subject), self.truth["city_country"][subject])
        return places.capital(subject if kind == "country" else get_global("likely_subtags")[subject][-2:])

    def _apart(self, couple: Couple) -> float:
        """Kilometres between the subjects, which count for a quarter across one border."""
        one, other = (self._place(_type(couple.relation), subject) for subject in couple.subjects)
        return places.kilometres(one, other) / (4 if places.share_a_border(one, other) else 1)

    def entities(self, can_blend: Callable[[str, str, str], bool], templates: dict[str, Any]) -> list[Fact]:
        """Two subjects blend into two invented names. All questions about the four are one group."""
        asked = []
        for kind in ("city", "country"):
            questions = [
                (r, turn) for r in templates if _type(r) == kind for turn in range(len(templates[r]))
            ]
            for start, couple in enumerate(self._blends(kind, can_blend)):
                # Each couple begins at another question, and is asked no more than it must be.
                for step in range(len(questions)):
                    relation, turn = questions[(start - step) % len(questions)]
                    asked.append(
                        (step / len(questions), digest(couple), couple._replace(relation=relation), turn)
                    )
        couples, turns = [], defaultdict(list)
        left = {"easy": 2 * COUPLES, "hard": 2 * COUPLES}
        # Well-known subjects are scarce, so they choose first.
        for *_, couple, turn in sorted(asked, key=lambda entry: (entry[2].difficulty == "hard", entry)):
            needed = Counter(self._listed_as[subject] for subject in couple.subjects)
            if all(left[difficulty] >= count for difficulty, count in needed.items()):
                left = {difficulty: count - needed[difficulty] for difficulty, count in left.items()}
                couples.append(couple)
                turns[couple].append(turn)
        if any(left.values()):
            raise UserError(f"Entity pairs are missing: {left}. List more subjects.")
        facts = []
        for couple, _ in _in_fair_order(couples):
            (relation, subjects, _), turn = couple, turns[couple].pop()
            is_open = relation in OPEN_LAST_TEMPLATE and turn == len(templates[relation]) - 1
            for one, other in (subjects, subjects[::-1]):
                true = self.truth[relation].get(one, "")
                answer = true if not is_open and self._has_one_answer(relation, one, true) else ""
                group, difficulty = _group(subjects), self._listed_as[one]
                facts.append(Fact(relation, one, answer, f"{one}+{other}", group, turn, difficulty))
        return facts

    def _blends(self, kind: str, can_blend: Callable[[str, str, str], bool]) -> list[Couple]:
        subjects = [
            subject
            for subject in self.subjects[kind, "easy"] + self.subjects[kind, "hard"]
            if self._spellings(kind, subject)[0].isalpha() and subject not in self._listed["no_blend"].split()
        ]
        couples = []
        # Trying a couple in every language is slow, so each subject takes the first partner that works.
        while subjects:
            one = subjects.pop(0)
            listed = self._listed_as[one]
            tried = [
                Couple(kind, (one, s), listed if self._listed_as[s] == listed else "mixed") for s in subjects
            ]
            # Names from one region make the most plausible blends.
            tried.sort(key=lambda couple: (couple.difficulty == "mixed", self._apart(couple)))
            if found := next((couple for couple in tried if can_blend(kind, *couple.subjects)), None):
                couples.append(found)
                subjects.remove(found.subjects[1])
        return couples

    def _has_one_answer(self, relation: str, subject: str, true: str) -> bool:
        if not true or relation == "country_currency":
            return False
        if relation == "country_language":
            uses = get_global("territory_languages")[subject]
            if [code for code, use in uses.items() if use["official_status"]] != [true]:
                return False
        elif _type(relation) == "city" and any(
            town["population"] >= places.LARGE_TOWN
            and town["countrycode"] != self.truth["city_country"][subject]
            for town in self._namesakes(subject)
        ):
            return False
        return true not in self._listed["no_reference_answer"].split()


def _by_subject(listed: dict[str, str]) -> dict[str, str]:
    return {subject: true for true, subjects in listed.items() for subject in subjects.split()}


def _type(relation: str) -> str:
    return relation.partition("_")[0]


def _short(subject: str) -> str:
    return subject.rpartition("/")[2]


def _group(subjects: Iterable[str]) -> str:
    return "+".join(map(_short, subjects))


def _countries_first(couple: Couple) -> tuple[bool, str]:
    """Any country is better known than a small town or language."""
    return _type(couple.relation) != "country", digest(couple)


def _matching(costs: dict[Couple, float]) -> list[Couple]:
    """As many couples as can be had with no subject in two, at the least cost."""
    import networkx

    graph = networkx.Graph()
    for couple, cost in costs.items():
        graph.add_edge(*couple.subjects, weight=100_000 - round(cost), couple=couple)
    return sorted(graph.edges[edge]["couple"] for edge in networkx.max_weight_matching(graph, True))


def _enough(found: list[Any], difficulty: str) -> list[Any]:
    if len(found) < COUPLES:
        raise UserError(f"There are only {len(found)} {difficulty} couples of {COUPLES}. List more subjects.")
    return found[:COUPLES]


def _in_fair_order(couples: Sequence[Couple]) -> Iterator[tuple[Couple, int]]:
    """Easy and hard by turns, the relations in proportion, and otherwise at random. With each couple's turn."""
    ordered = []
    for difficulty in ("easy", "hard", "mixed"):
        placed = []
        for relation in RELATIONS:
            alike = [c for c in couples if (c.relation, c.difficulty) == (relation, difficulty)]
            order = sorted(range(len(alike)), key=lambda n, alike=alike: digest(["order", n, alike[n]]))
            placed += [((turn + 0.5) / len(alike), alike[n], turn) for turn, n in enumerate(order)]
        ordered += [
            ((n + 0.5) / len(placed), difficulty, *rest) for n, (_, *rest) in enumerate(sorted(placed))
        ]
    for *_, couple, turn in sorted(ordered):
        yield couple, turn
