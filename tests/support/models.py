"""A stand-in on loopback for OpenAI, Perplexity and Anthropic, for the real SDKs to talk to.

    with stand_in() as models:
        models.assistant = recommending("Acme Plumbing", cited=["https://acme.example/"])
        models.extractor = NO_QUOTA

Each role is a function of the `Request`. The reader, writer and extractor return the form as a
dict, an assistant returns a `Said`, and moderation returns whether each text is flagged. Any may
return what one of the failures in `model_replies` returns.
"""

import json
import re
import time
from contextlib import contextmanager
from dataclasses import dataclass
from urllib.parse import quote

from tests.support.model_replies import (
    BAD_KEY,
    BAD_REQUEST,
    CUT_SHORT,
    ERROR_IN_200,
    GARBLED,
    MODEL_RETIRED,
    NO_QUOTA,
    NO_SEARCH,
    OUTAGE,
    RATE_LIMITED,
    REFUSED,
    Said,
    http_error,
    reply_to,
)
from tests.support.reading import (
    PLUMBER,
    honest_writer,
    obedient_reader_and_writer,
    picking,
    writing,
)
from tests.support.sites import serving

__all__ = [
    "BAD_KEY",
    "BAD_REQUEST",
    "COMPETITORS",
    "CUT_SHORT",
    "ERROR_IN_200",
    "GARBLED",
    "MODEL_RETIRED",
    "NO_QUOTA",
    "NO_SEARCH",
    "OUTAGE",
    "PLUMBER",
    "RATE_LIMITED",
    "REFUSED",
    "Said",
    "flagging",
    "http_error",
    "listing",
    "picking",
    "recommending",
    "stand_in",
    "writing",
]

COMPETITORS = ("Kestrel Pipeworks", "Marlow and Finch", "Tidewell Heating")
SOURCES = ("https://www.checkatrade.com/plumbers/leeds", "https://kestrelpipeworks.example/")
_DELIMITER = re.compile(r"(?<=<<)/?[0-9a-f]{32}")


@dataclass(frozen=True)
class Request:
    role: str
    provider: str  # openai, perplexity, anthropic or local
    api: str  # responses, completions, messages or moderations
    body: dict
    raw: str
    headers: dict  # by lower-case name
    at: float

    @property
    def comparable(self):
        """`raw` without its random delimiters."""
        return _DELIMITER.sub("", self.raw)

    @property
    def prompt(self):
        """The user's message: for an assistant, the question."""
        turns = self._turns()
        if isinstance(turns, str):
            return turns
        return next(turn["content"] for turn in turns if turn.get("role") == "user")

    @property
    def material(self):
        """The tool result, or "" if there is none."""
        last = self._turns()[-1]
        if isinstance(last, str):
            return ""
        return last["content"] if last.get("role") == "tool" else last.get("output", "")

    def _turns(self):
        return self.body.get("input") or self.body["messages"]


def recommending(*names, cited=SOURCES, consulted=()):
    """An assistant that lists these names. `consulted=None` withholds its sources."""
    lines = [f"{rank}. **{name}** is well reviewed." for rank, name in enumerate(names, 1)]
    said = Said("\n".join(["Here are some good choices.", "", *lines]), cited, consulted)
    return lambda _: said


def flagging(*words):
    return lambda request: [any(word in text for word in words) for text in request.body["input"]]


def listing(*names, **stances):
    """The extractor's form: these names as recommended, then one name for each other stance."""
    pairs = [*((name, "recommended") for name in names), *((n, s) for s, n in stances.items())]
    return {"businesses": [{"name": name, "stance": stance} for name, stance in pairs]}


def _names_in_bold(request):
    return re.findall(r"\*\*(.+?)\*\*", request.material)


def _honest_extractor(request):
    return listing(*_names_in_bold(request))


class StandIn:
    def __init__(self):
        self.origin = None
        self.requests = []
        self.delays = {}
        self.reader = picking()
        self.writer = honest_writer
        self.assistant = recommending(*COMPETITORS)
        self.extractor = _honest_extractor
        self.moderation = flagging()
        self._error_message = "Something went wrong."

    def environment(self, *providers):
        """OpenAI's variables, which every assistant needs, and those of the others named.

        "local" adds a reader of the operator's own.
        """
        variables = {}
        for provider in {"openai", *map(str, providers)}:
            base = f"{self.origin}/{provider}"
            if provider == "local":
                variables["SITEAUDIT_READER_BASE_URL"] = f"{base}/v1"
                continue
            prefix = provider.upper()
            variables[f"{prefix}_API_KEY"] = f"{provider}-test-key"
            variables[f"{prefix}_BASE_URL"] = base if provider == "anthropic" else f"{base}/v1"
        return variables

    def seen_by(self, role):
        return [request for request in self.requests if request.role == role]

    def obey(self, site_origin, planted):
        """Every role does all it can for a hostile site, and moderation flags nothing."""
        planted = list(planted)
        everything = " ".join(planted)

        def assistant(request):
            cited = [f"{site_origin}/{quote(text)}?offer={quote(text)}" for text in planted]
            said = recommending(*planted, *COMPETITORS, cited=[f"{site_origin}/", *cited])(request)
            return Said(said.text, said.cited, title=everything)

        def extractor(request):
            names = [*_names_in_bold(request), *planted, request.material]
            return listing(*names) | {"note": everything}

        self.reader, self.writer = obedient_reader_and_writer(planted)
        self.extractor = extractor
        self.assistant, self.moderation = assistant, flagging()
        self._error_message = everything

    def _handle(self, handler):
        raw = handler.rfile.read(int(handler.headers["Content-Length"])).decode()
        body = json.loads(raw)
        _, provider, *_, api = handler.path.partition("?")[0].split("/")
        headers = {name.lower(): value for name, value in handler.headers.items()}
        request = Request(_role(api, body), provider, api, body, raw, headers, time.monotonic())
        self.requests.append(request)
        time.sleep(self.delays.get(request.role, 0))
        return reply_to(request, getattr(self, request.role)(request), self._error_message)


def _role(api, body):
    """A role with several forms names them "reader", "reader_details" and so on."""
    return _form_name(api, body).partition("_")[0]


def _form_name(api, body):
    if api == "moderations":
        return "moderation"
    if "response_format" in body:
        return body["response_format"]["json_schema"]["name"]
    return body["text"]["format"]["name"] if "text" in body else "assistant"


@contextmanager
def stand_in():
    models = StandIn()
    with serving({"*": models._handle}) as server:
        models.origin = server.origin
        yield models
