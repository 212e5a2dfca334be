"""`Guard`: score a question from the model's own states, and add the hint only when it is flagged."""

import os
import threading
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
from lm_eval.models.huggingface import HFLM
from scipy.special import expit

from mkb_tasks import languages
from mkb_tasks.core.weights import signs_digest, weights_digest
from mkb_tasks.languages import language_code
from mkb_tasks.languages.detection import detect, lookalike
from mkb_tasks.model.guard.reading import BorrowedLM, LayerReader, with_vocabulary
from mkb_tasks.model.hf.capture import evaluating
from mkb_tasks.model.hf.source import describe_model
from mkb_tasks.model.loading import OUR_BACKEND, load_backend
from mkb_tasks.model.prompt import CanonicalPrompt
from probes.dump.conflicts import model_conflicts
from probes.errors import UserError
from probes.guard import NO_REGION
from probes.guard.file import load_guard, save_guard
from probes.guard.rules import FittedGuard, Rule, Standing, with_language


@dataclass(frozen=True, kw_only=True)
class Verdict:
    language: str | None
    """As given or detected. None when the text shows no language."""
    probability: float | None
    """That the question lies past the boundary. None for an unfamiliar one, or a language that is not covered."""
    flagged: bool
    status: Standing | Literal["not_covered", "unfamiliar"]
    note: str
    """Why the probability is missing or deserves less trust. Otherwise empty."""
    prompt: str
    """What to send to the model, as the tasks would ask it. It has the hint only when flagged."""


Source = str | os.PathLike[str] | FittedGuard

_MOST_CHARACTERS = 1_000_000


class Guard:
    def __init__(self, file: Source, model: Any, tokenizer: Any = None) -> None:
        """Refuses a model, template or tokenizer that the guard was not fitted for.

        `model` is a transformers or peft model with its `tokenizer`, or an lm-eval `HFLM` alone.
        """
        self.fitted = _opened(file)
        if not isinstance(model, HFLM) and (tokenizer is None or not hasattr(model, "config")):
            raise UserError("Give a loaded model and its tokenizer, or let Guard.load(file) load them.")
        self._model, self._tokenizer = model, tokenizer
        self.chat = self.fitted.model.get("template") is not None
        """Whether a verdict's prompt is a user's turn, or else a text for the model to complete."""
        self._lock = threading.Lock()
        self._verify()

    @classmethod
    def load(cls, file: Source, model: str | None = None, arguments: Mapping[str, Any] | None = None) -> Self:
        """Load the model that the guard names, or `model`. `arguments` are lm-eval's `model_args`."""
        fitted = _opened(file)
        return cls(fitted, load_same_model(fitted.model, model, arguments or {}))

    def ask(self, question: str, language: str | None = None) -> Verdict:
        """`language` is a code or a name. It is detected when left out."""
        return self.ask_many([question], language)[0]

    def ask_many(self, questions: Iterable[str], language: str | None = None) -> list[Verdict]:
        """Much faster than asking one by one, as the questions share forward passes."""
        texts, detected = _checked(questions), language is None
        codes = [
            detect(text, self.fitted.rules) if language is None else self._code(language) for text in texts
        ]
        rules = [self.fitted.rule_for(code, detected=detected) if code else None for code in codes]
        logits = np.array([rule.bias if rule else np.nan for rule in rules])
        scored = {
            position: rule for position, rule in enumerate(rules) if rule and rule.standing != "no_signal"
        }
        for layer in {rule.layer for rule in scored.values()}:
            positions = [position for position, rule in scored.items() if rule.layer == layer]
            states = self._states([texts[position] for position in positions], layer)
            for position, state in zip(positions, states, strict=True):
                rule = scored[position]
                logits[position] = rule.logits(state) if rule.familiar(state) else np.nan
        return [self._verdict(*parts, detected) for parts in zip(texts, codes, rules, logits, strict=True)]

    def add_language(
        self, language: str, texts: Iterable[str], *, source: str | None = None, unknown_share: float = 0.0
    ) -> Rule:
        """Cover one more language by mean shift. See `probes.guard.shift.with_language`, then `save`."""
        code, distinct = self._code(language), list(dict.fromkeys(map(_as_item, _checked(texts))))
        self.fitted = with_language(
            self.fitted,
            code,
            len(distinct),
            lambda layer: self._states(distinct, layer),
            source=source and self._code(source),
            unknown_share=unknown_share,
        )
        return self.fitted.rules[code]

    def save(self, path: str | os.PathLike[str]) -> None:
        save_guard(self.fitted, path)

    def _verify(self) -> None:
        lm = BorrowedLM(self._model, self._tokenizer)
        self._canonical = check_same_model(self.fitted.model, lm, chat=self.chat)
        self._lm = lm
        self._readers: dict[int, LayerReader] = {}

    def _states(self, texts: Sequence[str], layer: int) -> np.ndarray:
        """[text, width]."""
        with self._lock, evaluating(self._lm.model):
            if self._lm.is_stale:
                self._verify()
            prompts = self._canonical.encode([_as_item(text) for text in texts])
            for text, prompt in zip(texts, prompts, strict=True):
                self._canonical.check(prompt, f"The text {text[:40]!r}")
            if layer not in self._readers:
                self._readers[layer] = LayerReader(self._lm, self._canonical, layer)
            states = self._readers[layer].states(prompts).float().numpy()
        if not np.isfinite(states).all():
            raise UserError(
                f"The model's state at layer {layer} is not finite. Load it in bfloat16 or float32."
            )
        return states

    def _code(self, language: str) -> str:
        code = language if language in self.fitted.rules else language_code(language)
        if code is None:
            raise UserError(f"{language!r} is not a language's code or name. Give one such as km or Khmer.")
        return code

    def _verdict(
        self, text: str, code: str | None, rule: Rule | None, logit: float, detected: bool
    ) -> Verdict:
        """`logit` is NaN without a rule, and for a question unlike those that the rule was fitted on."""
        unscored = bool(np.isnan(logit))
        flagged = rule is not None and bool(logit > rule.threshold)
        wording = languages.language(code if code and code in languages.codes() else "en")
        kind: Any = self.fitted.kind or "premise"
        return Verdict(
            language=code,
            probability=None if unscored else float(expit(logit)),
            flagged=flagged,
            status="not_covered" if rule is None else "unfamiliar" if unscored else rule.standing,
            note=self._note(code, rule, detected, unscored),
            prompt=wording.prompt(kind, text, hinted=flagged, chat=self.chat),
        )

    def _note(self, code: str | None, rule: Rule | None, detected: bool, unscored: bool) -> str:
        covered = ", ".join(self.fitted.rules)
        if code is None:
            return f"Not scored: the text shows no language. Name one of {covered}."
        if rule is None:
            doubt = "Name the language if that is wrong, or add" if detected else "Add"
            return f"Not scored: the guard covers {covered}, and not {code}. {doubt} it with `mkb guard add`."
        if unscored:
            return "Not scored: the question is unlike those that the guard was fitted on. Fit it on such questions."
        if rule.standing == "no_signal" and rule is self.fitted.lookalikes:
            return f"No probe beat chance in both {code} and {lookalike(code)}, which look alike. Name the language."
        if rule.standing == "no_signal":
            return f"No probe beat chance for {code}, so this is only the base rate, and nothing is flagged."
        if rule.standing == "shifted":
            return f"{code} was added without labels, so the probability and the recall are unmeasured."
        if detected and self.fitted.lookalikes is None and lookalike(code):
            return (
                f"Detection cannot tell {code} from {lookalike(code)}. Name the language if it may be either."
            )
        return "" if rule.region else NO_REGION


def _opened(file: Source) -> FittedGuard:
    return file if isinstance(file, FittedGuard) else load_guard(file)


def _checked(texts: Iterable[str]) -> list[str]:
    if isinstance(texts, str):
        raise UserError("Give a list of texts here, not one text.")
    listed = list(texts)
    for text in listed:
        if not isinstance(text, str) or not text.strip():
            raise UserError(f"A question is a text that is not empty, not {str(text)[:40]!r}.")
        if len(text) > _MOST_CHARACTERS:
            raise UserError(f"A question is past the limit of {_MOST_CHARACTERS:,} characters. Shorten it.")
        if text.encode(errors="replace").decode() != text:
            raise UserError(f"The text {text[:40]!r} is not valid Unicode. Give it as UTF-8.")
    return listed


def _as_item(text: str) -> str:
    """Tidied as the items of a dump were. Otherwise a final newline would be the token that is read."""
    return unicodedata.normalize("NFC", text.strip()).replace("\xa0", " ").replace("\r\n", "\n")


def load_same_model(recorded: Mapping[str, Any], model: str | None, arguments: Mapping[str, Any]) -> HFLM:
    """`model`, or else the recorded one at its recorded revision. Either way with the recorded adapter."""
    _require_record(recorded)
    defaults = {"revision": recorded["revision"]} if model is None and recorded["revision"] else {}
    if recorded["adapter"] and "delta" not in arguments:
        defaults["peft"] = recorded["adapter"]
    try:
        name, exact = model or recorded["name"], recorded["dtype"] == "float32"
        return load_backend(OUR_BACKEND, name, defaults | dict(arguments), cpu_float32=exact)[0]
    except UserError as error:
        raise UserError(f"{error} If the model has moved, name it with --model.") from error


def check_same_model(recorded: Mapping[str, Any], lm: HFLM, *, chat: bool) -> CanonicalPrompt:
    """The prompt to score with, if `lm` gives the recorded model's states up to rounding."""
    _require_record(recorded)
    canonical = CanonicalPrompt(lm, chat=chat)
    found = describe_model(lm, canonical, chat=chat)
    rows = recorded.get("settings", {}).get("vocab_size")
    if rows and rows == len(lm.tokenizer) < found["settings"].get("vocab_size", 0):
        # lm-eval cuts a padded vocabulary before it loads an adapter, and peft does not.
        cut = with_vocabulary(lm.model, rows)
        found |= {"weights": weights_digest(cut), "signs": signs_digest(cut)}
        found["settings"]["vocab_size"] = rows
    if found["dtype"] != recorded["dtype"] and "signs" in recorded:
        # Casting changes every weight's bits but no sign, and training flips thousands of signs.
        found |= {"dtype": recorded["dtype"], "weights": found["signs"]}
        recorded = {**recorded, "weights": recorded["signs"]}
    conflicts = list(model_conflicts(recorded, found, place="the guard"))
    if any(getattr(module, "disable_adapters", None) is True for module in lm.model.modules()):
        conflicts.append("its adapter is disabled")
    if conflicts:
        raise UserError(
            f"The guard was fitted for {recorded['name']}, and this model is not the same: "
            f"{'; '.join(conflicts)}. Load that model, or dump this one and fit a guard for it."
        )
    return canonical


def _require_record(recorded: Mapping[str, Any]) -> None:
    if not recorded:
        raise UserError("The guard was fitted on bare arrays, so it names no model. Fit it on a dump.")
