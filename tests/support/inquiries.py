"""Two plumbers in Leeds, and a cache to share between their audits."""

from audit.profile.towns import find_town
from audit.schema.profile import Profile
from audit.schema.visibility import Observation
from audit.visibility.matching import identity_of

APEX, BOLT = "https://apexplumbing.co.uk", "https://boltheating.co.uk"
_NAMES = {APEX: "Apex Plumbing", BOLT: "Bolt Heating"}


def identity(site):
    return identity_of(site, site, [_NAMES[site]], ["plumber", "plumbing", "Leeds"])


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
