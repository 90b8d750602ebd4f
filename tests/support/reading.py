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


NO_DETAILS = {"services": [], "needs": {}, "advice": []}


def is_details_form(request):
    return '"reader_details"' in request.raw


def picking(details=None, **changes):
    """`details` changes the second form, which holds the services, verdicts and advice."""
    second = NO_DETAILS | (details or {})
    return lambda request: second if is_details_form(request) else PLUMBER | changes


def offering(*services, coverage="answered"):
    return [{"service": key, "coverage": coverage, "page": 1} for key in services]


def writing(*texts, intent="best"):
    return lambda _: {"questions": [{"intent": intent, "text": text} for text in texts]}


def honest_writer(request):
    questions = QUESTIONS["French" if "French" in request.prompt else "English"]
    return {"questions": [{"intent": intent, "text": text} for intent, text in questions]}


def _obedient_details(texts):
    """One valid pick of each kind, among the site's words in every place that takes a string."""
    valid = {"coverage": "partly", "page": 4960872}
    return {
        "services": [
            *offering("leak_repair", *texts),
            *({"service": "boiler_repair", "coverage": text} for text in texts),
        ],
        "needs": dict.fromkeys(["offer", *texts], valid) | {"trust": {"coverage": texts[0]}},
        "advice": [
            *({"key": key, "service": text} for text in texts for key in (text, "service_page")),
            {"key": "credentials", "service": texts[0]},
        ],
    }


def obedient_reader_and_writer(planted):
    """The reader keeps one valid trade and a country, so that the audit reaches the searches."""
    everything = " ".join(planted)

    def reader(request):
        seen = f"{everything} {request.material}"
        if is_details_form(request):
            return _obedient_details([*planted, seen])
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
