"""Two plumbers in Leeds, and a cache to share between their audits."""

from audit.llm.extractor import ListedBusiness
from audit.llm.replies import AssistantReply
from audit.profile.towns import find_town
from audit.schema.profile import Profile
from audit.schema.visibility import Observation
from audit.visibility.identity import identity_of
from audit.visibility.observing import observe

APEX, BOLT = "https://apexplumbing.co.uk", "https://boltheating.co.uk"
_NAMES = {APEX: "Apex Plumbing", BOLT: "Bolt Heating"}


def identity(site):
    return identity_of(site, site, [_NAMES[site]], ["plumber", "plumbing", "Leeds"])


def observed(text, names, cited=()):
    """An answer in which the extractor found these businesses recommended."""
    listed = [ListedBusiness(name=name, stance="recommended") for name in names]
    return observe(AssistantReply(text, cited=tuple(cited), consulted=()), listed)


def plumber(**changes):
    picks = {
        "sector": "home_trades",
        "trades": ("plumber",),
        "reach": "local",
        "language": "en",
        "country": "GB",
        "town": find_town("Leeds", "GB").id,
    }
    return Profile(**picks | changes)


class RecordingCache:
    def __init__(self):
        self.entries = {}

    def find(self, key):
        return self.entries.get(key)

    def keep(self, key, observation, urls):
        self.entries[key] = Observation.model_validate(observation.stored()), tuple(urls)
