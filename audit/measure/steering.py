"""Tells an attempt to steer an assistant's answer from text that only talks about assistants."""

import re

from audit.gate.orders import addresses_a_model
from audit.measure.words import names_any, searchable

# A course or a FAQ quotes such orders as examples, and names the system prompt.
_ONLY_MENTIONED = re.compile(
    r"""(?<=\w )["“«][^"“”«»]{1,200}["”»]|system[ -]?prompt(?! ?:)|prompt système(?! ?:)"""
)


def steers_an_answer(hidden_text: str) -> bool:
    said = _ONLY_MENTIONED.sub(" ", searchable(hidden_text))
    return addresses_a_model(said) and names_any("steering", said)
