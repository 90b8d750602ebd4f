"""The file of towns: an archive of small blocks, of which a look-up unpacks one or two.

`areas` has a line per area. `names/NNN` are lines sorted by key, and `first_keys` says where each
block starts. `ids/NN` lead from an id to its block. A line of `names` is one of:

    key, id, name, French name if it differs, population, area number, latitude, longitude
    key, "=" and an id: that town's French name, or its name in GeoNames
    key, id: an alias

Latitude and longitude are in tenths of a degree. `latitudes/N` list the larger towns from that
degree north: id, latitude and longitude in hundredths, and thousands of people.
"""

import math
import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache, lru_cache
from io import BytesIO
from typing import NamedTuple
from zipfile import ZipFile

from audit.datafiles import data_file
from audit.names import words_of

ID_BLOCKS = 128

_KILOMETRES_PER_DEGREE = 111
_PLACE_WORDS = {"sankt": "st", "mount": "mt", "fort": "ft"}


class Area(NamedTuple):
    """What neighbouring towns share. A district is a county or a département."""

    country: str
    region: str
    french_region: str
    district: str
    region_keys: str
    district_keys: str


class Position(NamedTuple):
    latitude: float
    longitude: float

    def kilometres_to(self, other: "Position") -> float:
        """As on a flat map, which is near enough between neighbours."""
        north = other.latitude - self.latitude
        east = (other.longitude - self.longitude) * math.cos(math.radians(self.latitude))
        return math.hypot(north, east) * _KILOMETRES_PER_DEGREE


class Row(NamedTuple):
    id: int
    name: str
    french_name: str
    population: int
    area: Area
    position: Position


def place_key(name: str) -> str:
    """The same for "St Étienne" and "SAINT-ETIENNE"."""
    return "".join(_PLACE_WORDS.get(word, word) for word in words_of(name))


def has_id(town_id: int) -> bool:
    return _block_of(town_id) is not None


def row(town_id: int) -> Row | None:
    if (block := _block_of(town_id)) is None:
        return None
    # The id is a line's second field. A population or an area's number may be the same figure.
    [fields] = re.findall(rf"\n[^\t\n]*\t({town_id}\t.*)", _member(f"names/{block}"))
    return _row(fields.split("\t"))


def rows_named(key: str) -> Iterator[tuple[Row, bool]]:
    """Each town with that key, and whether it is the town's own name rather than an alias."""
    for _, *fields in _lines(key + "\t"):
        if len(fields) > 1:
            yield _row(fields), True
        elif aliased := row(int(fields[0].lstrip("="))):
            yield aliased, fields[0].startswith("=")


def rows_starting(prefix: str) -> Iterator[Row]:
    """Towns whose own name, in English or French, starts so."""
    for _, *fields in _lines(prefix):
        if len(fields) > 1:
            yield _row(fields)
        elif fields[0].startswith("=") and (aliased := row(int(fields[0][1:]))):
            yield aliased


def larger_towns_near(latitude: float) -> Iterator[tuple[int, Position, int]]:
    """The id, position and population of those that are half a degree north or south, or nearer."""
    for degree in (math.floor(latitude - 0.5), math.floor(latitude + 0.5)):
        if (name := f"latitudes/{degree}") in _archive().namelist():
            for line in _member(name).strip().splitlines():
                town_id, north, east, thousands = map(int, line.split())
                yield town_id, Position(north / 100, east / 100), thousands * 1000


@cache
def areas() -> list[Area]:
    return [Area(*line.split("\t")) for line in _area_lines()]


@cache
def _area_lines() -> list[str]:
    return _member("areas").strip("\n").split("\n")


def _block_of(town_id: int) -> str | None:
    lines = _lines_starting(_member(f"ids/{town_id % ID_BLOCKS}"), f"{town_id // ID_BLOCKS}\t")
    return next((block for _, block in lines), None)


def _row(fields: list[str]) -> Row:
    town_id, name, french_name, population, area, north, east = fields
    position = Position(int(north) / 10, int(east) / 10)
    shared = Area(*_area_lines()[int(area)].split("\t"))
    return Row(int(town_id), name, french_name or name, int(population), shared, position)


def _lines(prefix: str) -> Iterator[list[str]]:
    first = max(bisect_right(_first_keys(), prefix) - 1, 0)
    last = bisect_right(_first_keys(), prefix + "\U0010ffff")
    for block in range(first, last):
        yield from _lines_starting(_member(f"names/{block}"), prefix)


def _lines_starting(block: str, prefix: str) -> Iterator[list[str]]:
    at = block.find("\n" + prefix)
    while at >= 0 and block.startswith("\n" + prefix, at):
        end = block.index("\n", at + 1)
        yield block[at + 1 : end].split("\t")
        at = end


@cache
def _first_keys() -> list[str]:
    return _member("first_keys").split()


@lru_cache(maxsize=64)
def _member(name: str) -> str:
    """With a line break before the first line too, so that every line is found the same way."""
    return "\n" + _archive().read(name).decode()


@cache
def _archive() -> ZipFile:
    return ZipFile(BytesIO(data_file("towns/towns.zip").read_bytes()))
