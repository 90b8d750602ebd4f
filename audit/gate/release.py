"""The only way in and out of `Screened`: rules, then quarantine, then moderation's verdict."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from audit.gate.rules import Rule, broken_rules
from audit.names import fingerprint
from audit.schema.record import Digest, Record, digest
from audit.schema.report import Report
from audit.schema.screened import Screened, unsealed
from audit.schema.trail import GateDecision, Note, TextField
from audit.schema.visibility import Answer, Mention

# Raising this makes every stored verdict unknown, so all stored text is moderated again.
POLICY_VERSION = 1

# For each text, whether it is clean; None during an outage.
Moderate = Callable[[Sequence[str]], Sequence[bool] | None]
# Of these name fingerprints, the ones that the admin has quarantined.
Quarantined = Callable[[Collection[str]], Collection[str]]
# Texts that are shown together, in their order, with their field.
ShownList = tuple[TextField, Sequence[Screened | None]]


def verdict_key(text: str) -> Digest:
    return digest(f"{POLICY_VERSION}\n{text}")


def name_key(name: Screened) -> Digest:
    """What quarantining this spelling of a name would bar."""
    return fingerprint(unsealed(name))


class Verdicts(Protocol):
    """Moderation's answers by `verdict_key`. True is clean."""

    def get(self, digests: Collection[str]) -> Mapping[str, bool]: ...

    def put(self, verdicts: Mapping[str, bool]) -> None: ...


class MemoryVerdicts:
    def __init__(self) -> None:
        self._known: dict[str, bool] = {}

    def get(self, digests: Collection[str]) -> Mapping[str, bool]:
        return {key: self._known[key] for key in digests if key in self._known}

    def put(self, verdicts: Mapping[str, bool]) -> None:
        self._known.update(verdicts)


@dataclass(frozen=True)
class Released:
    """What the gate decided about some lists. Text that it was not shown stays sealed."""

    passed: frozenset[Screened]
    withheld: Mapping[Screened, Rule]

    def text(self, item: Screened) -> str | None:
        return unsealed(item) if item in self.passed else None


class Gate:
    def __init__(
        self,
        verdicts: Verdicts,
        *,
        moderate: Moderate | None = None,
        quarantined: Quarantined | None = None,
        note: Note | None = None,
    ) -> None:
        self._verdicts = verdicts
        self._moderate = moderate
        self._quarantined = quarantined
        self._note = note

    def admit(self, field: TextField, texts: Sequence[str]) -> list[Screened | None]:
        """Seal new texts; None for each that is dropped.

        During an outage a text is kept without a verdict, and `release` withholds it.
        """
        items = [Screened(text) for text in texts]
        dropped = dict(self.release_lists([(field, items)]).withheld)
        if self._moderate:
            waiting = [item for item, rule in dropped.items() if rule is Rule.UNMODERATED]
            verdicts = self._ask(waiting) or {}
            for item in waiting:
                if verdicts.get(item) is False:
                    dropped[item] = Rule.FLAGGED
                else:
                    del dropped[item]
        else:
            dropped = dict.fromkeys(items, Rule.UNMODERATED) | dropped
        if self._note:
            for text, item in zip(texts, items, strict=True):
                self._note(GateDecision(field=field, text=digest(text), rule=dropped.get(item)))
        return [None if item in dropped else item for item in items]

    def release(self, field: TextField, items: Sequence[Screened | None]) -> list[str | None]:
        released = self.release_lists([(field, items)])
        return [released.text(item) if item else None for item in items]

    def release_lists(
        self, lists: Sequence[ShownList], merged: Collection[tuple[Screened, Digest]] = ()
    ) -> Released:
        """Judge with two lookups and no network. What one list withholds, all of them do.

        `merged` gives the key under which a report counts a name with its other spellings.
        """
        withheld: dict[Screened, Rule] = {}
        shown: list[Screened] = []
        names: set[Screened] = set()
        for field, slots in lists:
            items = [item for item in slots if item]
            rules = broken_rules(field, [unsealed(item) for item in items])
            withheld |= {item: rule for item, rule in zip(items, rules, strict=True) if rule}
            shown += items
            if field is TextField.NAME:
                names.update(items)
        withheld |= dict.fromkeys(
            self._in_quarantine(names - withheld.keys(), merged), Rule.QUARANTINED
        )
        verdicts = self._look_up([item for item in dict.fromkeys(shown) if item not in withheld])
        for item, clean in verdicts.items():
            if not clean:
                withheld[item] = Rule.UNMODERATED if clean is None else Rule.FLAGGED
        return Released(frozenset(verdicts.keys() - withheld.keys()), withheld)

    def moderate_again(self, items: Collection[Screened], *, afresh: bool) -> bool:
        """Get the missing verdicts, or all of them. False if moderation gave none."""
        if not afresh:
            items = [item for item, clean in self._look_up(items).items() if clean is None]
        return self._ask(list(dict.fromkeys(items))) is not None

    def _in_quarantine(
        self, names: Collection[Screened], merged: Collection[tuple[Screened, Digest]]
    ) -> list[Screened]:
        if not (names and self._quarantined):
            return []
        keys = [*((name, name_key(name)) for name in names), *merged]
        barred = self._quarantined({key for _, key in keys})
        return [name for name, key in keys if key in barred]

    def _look_up(self, items: Collection[Screened]) -> dict[Screened, bool | None]:
        keys = {item: verdict_key(unsealed(item)) for item in items}
        known = self._verdicts.get(list(keys.values())) if keys else {}
        return {item: known.get(key) for item, key in keys.items()}

    def _ask(self, items: Sequence[Screened]) -> dict[Screened, bool] | None:
        if not items:
            return {}
        texts = [unsealed(item) for item in items]
        answers = self._moderate(texts) if self._moderate else None
        if answers is None or len(answers) != len(texts):
            return None
        self._verdicts.put(dict(zip(map(verdict_key, texts), answers, strict=True)))
        return dict(zip(items, answers, strict=True))


def release_report(report: Report, gate: Gate) -> Released:
    merged = {(each.name, each.key) for each in _mentions(report) if each.name}
    released = gate.release_lists(list(_lists(report)), merged)
    steered = released.passed & _steered_names(report)
    held_back = dict.fromkeys(steered, Rule.READ_THE_SITE)
    return Released(released.passed - steered, {**released.withheld, **held_back})


def name_keys_in(report: Report) -> set[Digest]:
    """Each business's key, and that of the spelling which is shown."""
    mentions = _mentions(report)
    return {each.key for each in mentions} | {name_key(each.name) for each in mentions if each.name}


def screened_in(report: Report) -> set[Screened]:
    return {item for _, items in _lists(report) for item in items if item}


def without(report: Report, items: Collection[Screened]) -> Report:
    """The report with these texts deleted. Ranks and numbers stay."""

    def cleared(value: Any) -> Any:
        match value:
            case Screened() if value in items:
                return None
            case tuple():
                return tuple(map(cleared, value))
            case Record():
                return value.with_values(**{name: cleared(part) for name, part in value})
        return value

    return report.with_values(visibility=cleared(report.visibility))


def _steered_names(report: Report) -> set[Screened]:
    """In a report that does not say which answers read the site, those that cite it did.

    Their names are shown only if an answer that is known not to cite it gives them too.
    """
    answers = [answer for question in report.visibility.questions for answer in question.answers]

    def names(of: Iterable[Answer]) -> set[Screened]:
        return {mention.name for answer in of for mention in answer.mentions if mention.name}

    suspect = names(each for each in answers if each.read_site is None and each.cited)
    return suspect - names(each for each in answers if each.cited is False)


def _lists(report: Report) -> Iterator[ShownList]:
    questions = report.visibility.questions
    yield TextField.QUESTION, [question.text for question in questions]
    for question in questions:
        for answer in question.answers:
            yield TextField.NAME, [mention.name for mention in answer.mentions]
    yield TextField.NAME, [rival.name for rival in report.visibility.competitors]


def _mentions(report: Report) -> list[Mention]:
    return [
        m for question in report.visibility.questions for a in question.answers for m in a.mentions
    ]
