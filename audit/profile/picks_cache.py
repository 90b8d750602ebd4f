"""Keeps a model's picks, so that a site whose text is unchanged keeps its questions and score."""

import json
import time
from contextlib import suppress
from dataclasses import astuple
from pathlib import Path

from audit.profile.cache_files import write_whole
from audit.schema.profile import Profile, Sample
from audit.schema.record import digest

# Longer than the wait between two monthly audits.
KEPT_SECONDS = 70 * 24 * 3600


class PicksCache:
    """A file is named by a hash and holds picks only: no text and no URL."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @staticmethod
    def key(sample: Sample, *conditions: str | None) -> str:
        return digest(json.dumps([astuple(sample), conditions]))

    def find(self, key: str) -> Profile | None:
        file = self._folder / key
        with suppress(OSError, ValueError):
            profile = Profile.model_validate_json(file.read_bytes())
            file.touch()
            return profile
        return None

    def keep(self, key: str, profile: Profile) -> None:
        write_whole(self._folder / key, profile.model_dump_json().encode())
        # Each write sweeps its own share of the folder, so that a large one stays quick.
        for file in self._folder.glob(f"{key[0]}*"):
            with suppress(OSError):
                if file.stat().st_mtime < time.time() - KEPT_SECONDS:
                    file.unlink()
