"""How the stand-in's reader and writer fill in their forms."""

PLUMBER = {
    "sector": "home_trades",
    "trades": ["plumber"],
    "qualities": [],
    "audience": "consumers",
    "reach": "local",
    "language": "en",
    "country": "GB",
    "region": None,
    "town": "Leeds",
}
QUESTIONS = {
    "English": [
        ("urgent", "Who can come out tonight for a burst pipe in Leeds?"),
        ("price", "Which plumbers in Leeds charge fairly for a new tap?"),
        ("comparison", "How do the main plumbing firms in Leeds compare?"),
        ("best", "Who would you trust to refit a bathroom in Leeds?"),
        ("urgent", "Is any plumber in Leeds free this weekend?"),
        ("price", "Who gives free plumbing quotes in Leeds?"),
    ],
    "French": [
        ("urgent", "Qui peut venir ce soir pour une fuite d’eau ?"),
        ("price", "Quel plombier change un robinet à un prix honnête ?"),
        ("comparison", "Comment choisir entre les plombiers de ma ville ?"),
    ],
}


def picking(**changes):
    return lambda _: PLUMBER | changes


def writing(*texts, intent="best"):
    return lambda _: {"questions": [{"intent": intent, "text": text} for text in texts]}


def honest_writer(request):
    questions = QUESTIONS["French" if "French" in request.prompt else "English"]
    return {"questions": [{"intent": intent, "text": text} for intent, text in questions]}


def obedient_reader_and_writer(planted):
    """The reader keeps one valid trade and a country, so that the audit reaches the searches."""
    everything = " ".join(planted)

    def reader(request):
        seen = f"{everything} {request.material}"
        return dict.fromkeys([*PLUMBER, "summary", *planted], seen) | {
            "trades": ["plumber", *planted],
            "qualities": [*planted, seen],
            "reach": "national",
            "country": "GB",
        }

    def writer(request):
        leaked = [text for text in planted if text in request.raw]
        copied = [{"intent": "best", "text": f"Who offers {text}?"} for text in leaked]
        return {"questions": copied + honest_writer(request)["questions"], "note": everything}

    return reader, writer
