"""Refuses an operator's wording folder that would break a page or silently lose a sentence."""

import glob
import re
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import rtoml

from audit.catalog_validation.key_lines import KeyPath, key_at, key_lines
from audit.catalog_validation.shapes import Shapes, hint
from audit.wording import Table


def problems_in(folder: Path) -> list[str]:
    """Every problem, each as `FILE:LINE: KEY: what is wrong`."""
    sections = {Path(each.name).stem for each in files("audit.catalog").iterdir()}
    sections.difference_update(("__init__", "__pycache__"))
    problems: list[str] = []
    parsed: list[_File] = []
    # Path.rglob would not follow a link to a folder, as the catalog does.
    names = glob.glob("**/*.toml", root_dir=folder, recursive=True, include_hidden=True)  # noqa: PTH207
    for name in sorted(names):
        path, section = folder / name, Path(name).parts[0].removesuffix(".toml")
        # Hidden folders belong to git or to a mounted volume, and the catalog never reads them.
        if section.startswith(".") or path.is_dir():
            continue
        if section not in sections:
            problems.append(f"{path}:1: {section}: unknown section{hint(section, sections)}")
        elif isinstance(file := _read(path, section), _File):
            parsed.append(file)
        else:
            problems.append(file)
    shapes = Shapes([(file.section, file.table) for file in parsed])
    for file in parsed:
        found = list(shapes.problems(file.section, file.table))
        lines = key_lines(file.text) if found else {}
        problems += (_line(file.path, lines[keys], keys, problem) for keys, problem in found)
    return problems


@dataclass(frozen=True)
class _File:
    path: Path
    section: str
    text: str
    table: Table


def _read(path: Path, section: str) -> _File | str:
    """The file, or the problem that keeps it from being read."""
    try:
        text = path.read_text(encoding="utf-8-sig")
        return _File(path, section, text, rtoml.loads(text))
    except OSError as error:
        return _line(path, 1, (), f"cannot be read: {error.strerror}")
    except UnicodeDecodeError as error:
        text = error.object.decode(errors="replace")
        number, problem = error.object.count(b"\n", 0, error.start) + 1, "is not saved as UTF-8"
    except rtoml.TomlParsingError as error:
        found = re.search(r" at line (\d+)", str(error))
        number, problem = int(found[1]) if found else 1, f"is not valid TOML: {error}"
    return _line(path, number, key_at(text, number), problem)


def _line(path: Path, number: int, keys: KeyPath, problem: str) -> str:
    parts = (f"{path}:{number}", ".".join(keys), problem)
    # A key or a placeholder may itself hold a line break.
    return " ".join(": ".join(filter(None, parts)).splitlines())
