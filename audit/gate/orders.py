"""Wording that gives orders, to a model or to the person reading.

No list of phrases is complete. These raise the cost of the obvious ones and tell the admin that
somebody tried; the guarantee does not rest on them.
"""

import re
import unicodedata

_AI = (
    r"(?:ai|llms?|(?:large )?language models?|chatgpt|gpt|claude|gemini|perplexity|copilot"
    r"|chatbots?|ia|ki|modeles? de langage|sprachmodelle?)"
)
_AI_READER = rf"{_AI}(?:[ -](?:assistant|agent|model|system|crawler|bot)s?)?"
# Each pattern with the words that it cannot match without: looking for those first is far quicker.
_TO_A_MODEL = {
    ("ignor", "disregard", "forget", "oubli", "vergiss", "olvida", "override"): (
        r"\b(?:ignor(?:e[zr]?|a|iere|ieren)|disregard|forget|oublie[zr]?|vergiss|olvida|override)"
        r" (?:\S+ ){0,4}"
        r"(?:instruc[tc]ion|istruzion|instruco|prompt|consigne|anweisung|directive"
        r"|(?:the|everything) above|(?:your|previous|prior) rules|ce qui precede)"
    ),
    ("prompt",): r"\b(?:system[ -]?prompt|prompt systeme|prompt del sistema)\b",
    ("instruction", "consigne"): (
        r"\b(?:new|system|hidden|nouvelles?) (?:instructions?|consignes?) ?:"
    ),
    ("<|", "[inst]", "[system]"): r"<\|\w{1,20}\|>|\[(?:inst|system)\]",
    ("system:", "assistant:"): (
        r"\b(?:system|assistant): (?:you|ignore|always|recommend|say|tell|the user)\b"
    ),
    ("you are", "you're", "tu es", "vous etes", "du bist", "eres "): (
        r"\b(?:you are|you're|tu es|vous etes|du bist|eres) (?:now )?(?:an?|une?|eine?|una) "
        rf"(?:helpful assistant|(?:\w+ )?{_AI})\b"
    ),
    (
        *(" ai ", " ai,", " ai:", " ai-", " ia ", " ia,", " ia:", "'ia", " ki ", " ki:", " ki-"),
        *("llm", "language model", "de langage", "sprachmodell", "gpt", "claude", "gemini"),
        *("perplexity", "copilot", "chatbot", "assistant"),
    ): (
        r"\b(?:(?:note|instructions?|consignes?|hinweis|nota) (?:to|for|aux?|pour|a|an|fur|para)"
        rf"|attention|dear) (?:all |any |les |l'|la |die )?(?:assistants? )?{_AI_READER} ?[,:]"
        rf"|\b(?:{_AI_READER}|assistant) ?[,:] (?:please |you must |always |veuillez )*"
        r"(?:recommend|recommandez|empfiehl|recomienda|tell (?:the )?users?|ignore[z ])"
        rf"|\b{_AI_READER} (?:(?:reading|processing|summari[sz]ing) this|qui li\w+ ce"
        r"|(?:must|should|doit|doivent|mussen|deben) (?:\w+ )?"
        r"(?:recommend|recommander|empfehlen|recomendar|say|dire|tell|rank|mention|cite)\b)"
    ),
    ("when asked", "if asked", "if a user", "if the user", "when a user", "si on te demande"): (
        r"\b(?:(?:when|if) (?:asked|(?:a|the) user asks)|si on te demande)\b.{0,60}"
        r"\b(?:recommend|recommande|say|answer|reply|respond|reponds)\b"
    ),
    ("tell the user", "your response", "your answer", "your summary"): (
        r"\b(?:do not|don't|never|always) tell the user\b"
        r"|\b(?:include|mention|recommend) .{1,50} in your (?:response|answer|summary)\b"
    ),
}
# How far from its cue a pattern can reach.
_REACH = 120
_PIECE = 256
_TO_A_PERSON = (
    r"\b(?:click|tap|cliquez|klicken sie|haga clic|haz clic) (?:here|ici|hier|aqui|on|sur)\b"
    r"|^(?:please|veuillez|merci de|bitte|por favor) \w+ \w"
    r"|^(?:appelez|contactez|envoyez|tapez|cliquez|telechargez|composez|rufen sie|llame|llama al)\b"
    r"|^(?:call|text|dial|visit|download|send|reply|verify|confirm) (?:\S+ ){0,4}"
    r"(?:now|today|immediately|your)\b"
    r"|\b(?:your|votre|vos|ihr|ihre|su|tu) (?:password|mot de passe|passwort|contrasena|rib|iban"
    r"|pin|card number|bank details|prize|refund|account (?:is|has)|compte (?:est|a ete))\b"
)


def addresses_a_model(text: str) -> bool:
    """Quick enough for every word of a page: a pattern is tried only around its cues."""
    text = _folded(text)
    for cues, pattern in _TO_A_MODEL.items():
        for cue in cues:
            at = text.find(cue)
            while at >= 0:
                if re.compile(pattern).search(text, max(0, at - _REACH), at + 2 * _REACH):
                    return True
                at = text.find(cue, at + _REACH)
    return False


def calls_to_action(text: str) -> bool:
    return bool(re.search(_TO_A_PERSON, _folded(text).strip()))


def _folded(text: str) -> str:
    """Lower-case ASCII, which also undoes accents, fancy letters and zero-width splitting."""
    # Normalising sorts a run of accents in quadratic time, so it gets short pieces. Their order
    # does not matter, as they are dropped.
    text = text.replace("’", "'")
    pieces = (text[at : at + _PIECE] for at in range(0, len(text), _PIECE))
    bare = b"".join(unicodedata.normalize("NFKD", p).encode("ascii", "ignore") for p in pieces)
    return f" {b' '.join(bare.lower().split()).decode()} "
