"""Reads the catalog, and completes its sentences with numbers and words of ours.

A section is `catalog/NAME.toml` or every file under `catalog/NAME/`. Each entry has a table per
language, so the key `checks.title_length.short.says` is `short.says` under `[title_length.en]`.
`{count}` prints a number as the language writes it; `{count:page|pages}` picks the plural form.
A language exists once any file has a table for it, and English fills whatever it lacks.
"""

import html
import re
from collections.abc import Iterator, Mapping
from datetime import date
from functools import cached_property, lru_cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any

import rtoml
from babel import Locale, localedata
from babel.dates import format_date
from babel.numbers import format_currency, format_decimal, format_percent
from markupsafe import Markup

from audit.schema.record import digest

# The languages in which our own catalog is complete, questions and keywords included.
LANGUAGES = ("en", "fr")
INLINE_TAGS = frozenset({"code", "em", "strong"})

Table = dict[str, Any]
Value = str | int | float | date

_PLURAL_ORDER = ("zero", "one", "two", "few", "many", "other")
_TEXT = r"(?:[^<>&]|&[lg]t;|&amp;)"
_PLAINLY_CLEAN = re.compile(rf"(?:{_TEXT}|<({'|'.join(INLINE_TAGS)})>{_TEXT}*</\1>)*")
_TAG = re.compile(r"</?\w+>")


class Catalog:
    """Our wording, overlaid with an operator's folder of the same shape."""

    def __init__(self, overrides: Path | None = None) -> None:
        self._roots: list[Traversable] = [files("audit.catalog")]
        if overrides:
            self._roots.append(overrides)
        self._sections: dict[str, Table] = {}
        self._wordings: dict[str, Wording] = {}

    def section(self, name: str) -> Table:
        if name not in self._sections:
            merged: Table = {}
            for root in self._roots:
                for file in (*_toml_files(root / f"{name}.toml"), *_toml_files(root / name)):
                    _overlay(merged, _load(file))
            self._sections[name] = merged
        return self._sections[name]

    def wording(self, language: str) -> "Wording":
        if language not in self._wordings:
            self._wordings[language] = Wording(self, language)
        return self._wordings[language]

    @cached_property
    def languages(self) -> tuple[str, ...]:
        theirs = (file for root in self._roots[1:] for file in _toml_files(root))
        entries = (entry for file in theirs for entry in _load(file).values())
        added = {
            key for entry in entries for key, words in entry.items() if _is_language(key, words)
        }
        return (*LANGUAGES, *sorted(added.difference(LANGUAGES)))

    @cached_property
    def version(self) -> str:
        return digest(b"".join(f.read_bytes() for root in self._roots for f in _toml_files(root)))


class Wording:
    """The catalog in one language. A missing sentence or placeholder raises KeyError."""

    def __init__(self, catalog: Catalog, language: str) -> None:
        self.catalog = catalog
        self.language = language
        typography = catalog.section("typography")["rules"]
        self._rules: Table = typography.get(language, {})
        self.locale = Locale.parse(self._rules.get("locale", language))
        # A report asks for hundreds of sentences, and nearly all are the same in the next.
        self.say = lru_cache(maxsize=8192, typed=True)(self._say)

    def _say(self, key: str, /, **values: Value) -> Markup:
        """The sentence as HTML, with its values escaped."""
        written, source = self._look_up(key)
        sentence = _with_safe_markup(source._typeset(written))
        fillings = {name: _Filling(value, source) for name, value in values.items()}
        return Markup(sentence.format_map(fillings))

    def plain(self, key: str, /, **values: Value) -> str:
        """The sentence as text, for terminals, spreadsheets and the text part of mails."""
        return as_text(self.say(key, **values))

    def raw(self, key: str) -> Any:
        """The value as written: a snippet, a list of keywords, a table."""
        return self._look_up(key)[0]

    def has(self, key: str) -> bool:
        try:
            self.raw(key)
        except KeyError:
            return False
        return True

    def dollars(self, amount: float) -> str:
        return format_currency(amount, "USD", locale=self.locale).replace("US", "")

    def percent(self, fraction: float) -> str:
        return format_percent(fraction, locale=self.locale)

    def number(self, value: float) -> str:
        if isinstance(value, int) and 0 <= value < 1000:
            return str(value)
        return format_decimal(value, locale=self.locale)

    def date(self, day: date) -> str:
        written = format_date(day, "long", locale=self.locale)
        first = self._rules.get("first_of_the_month")
        return written.replace("1 ", f"{first} ", 1) if first and day.day == 1 else written

    def _look_up(self, key: str) -> tuple[Any, "Wording"]:
        """The value, and the wording of the language that had it."""
        section, entry, *path = key.split(".")
        try:
            found = self.catalog.section(section)[entry][self.language]
            for step in path:
                found = found[step]
        except KeyError:
            if self.language in LANGUAGES:
                raise KeyError(f"the catalog has no {key} in {self.language}") from None
            return self.catalog.wording("en")._look_up(key)
        return found, self

    def _typeset(self, sentence: str) -> str:
        if not (spaces := self._rules.get("non_breaking")):
            return sentence
        # Code is left as typed: people copy it.
        parts = re.split(r"(<code>.*?</code>)", sentence)
        for breaking in spaces:
            parts[::2] = (
                part.replace(breaking, breaking.replace(" ", "\u00a0")) for part in parts[::2]
            )
        return "".join(parts)


def flattened(table: Mapping[str, Any], path: str = "") -> Iterator[tuple[str, Any]]:
    """Each value under its dotted key."""
    for key, value in table.items():
        if isinstance(value, dict):
            yield from flattened(value, f"{path}{key}.")
        else:
            yield path + key, value


def as_text(sentence: Markup) -> str:
    return html.unescape(_TAG.sub("", sentence))


class _Filling:
    """A value on its way into a sentence."""

    def __init__(self, value: Value, wording: Wording) -> None:
        self.value = value
        self.wording = wording

    def __format__(self, plural_forms: str) -> str:
        if isinstance(self.value, str):
            return str(Markup.escape(self.value))
        if isinstance(self.value, date):
            return self.wording.date(self.value)
        if not plural_forms:
            return self.wording.number(self.value)
        forms, rule = plural_forms.split("|"), self.wording.locale.plural_form
        tags = [tag for tag in _PLURAL_ORDER if tag in rule.tags or tag == "other"]
        # Any language may give just two forms: for one, and for the rest.
        by_tag = dict(zip(tags if len(forms) == len(tags) else ["one"], forms, strict=False))
        return by_tag.get(rule(self.value), forms[-1])


def _with_safe_markup(sentence: str) -> str:
    """Only text that we or the operator wrote comes here, never a site's or a model's."""
    # bleach is slow to import, and would leave such a sentence as it is.
    if not _PLAINLY_CLEAN.fullmatch(sentence):
        import bleach

        sentence = bleach.clean(sentence, tags=INLINE_TAGS, attributes={})
    # Sentences go into attributes too.
    return sentence.replace('"', "&#34;")


def _is_language(key: str, words: object) -> bool:
    return len(key) == 2 and isinstance(words, dict) and localedata.exists(key)


def _load(file: Traversable) -> Table:
    return rtoml.loads(file.read_text(encoding="utf-8-sig"))


def _toml_files(place: Traversable) -> Iterator[Traversable]:
    if place.is_dir():
        for child in sorted(place.iterdir(), key=lambda child: child.name):
            # Hidden folders belong to git or to a mounted volume.
            yield from () if child.name.startswith(".") else _toml_files(child)
    elif place.name.endswith(".toml") and place.is_file():
        yield place


def _overlay(base: Table, extra: Mapping[str, Any]) -> None:
    for key, value in extra.items():
        if isinstance(value, dict) and isinstance(base.get(key), dict):
            _overlay(base[key], value)
        else:
            base[key] = value
