import tomllib
from pathlib import Path

from packaging.requirements import Requirement

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
EXTRAS = PROJECT["project"]["optional-dependencies"]


def test_every_folder_is_listed_since_a_wheel_silently_leaves_out_the_others():
    setuptools = PROJECT["tool"]["setuptools"]
    folders = {
        ".".join((package, *file.relative_to(ROOT / folder).parent.parts))
        for package, folder in setuptools["package-dir"].items()
        for file in (ROOT / folder).rglob("*")
        if file.is_file() and file.suffix != ".pyc"
    }
    assert folders == set(setuptools["packages"])


def pins_in(name):
    lines = (ROOT / name).read_text().splitlines()
    return {tuple(line.partition(" ;")[0].split("==")) for line in lines if "==" in line}


def test_the_pinned_requirements_satisfy_the_dependencies():
    pins = dict(pins_in("requirements.txt"))
    for wanted in map(Requirement, PROJECT["project"]["dependencies"] + EXTRAS["pdf"]):
        assert pins[wanted.name] in wanted.specifier


def test_the_tests_run_on_the_versions_that_users_install():
    assert pins_in("requirements.txt") < pins_in("requirements-dev.txt")


def test_running_installs_no_development_tool():
    # The PDF library needs Pillow too.
    tools = set(EXTRAS["dev"]) - {"pillow"}
    assert tools <= dict(pins_in("requirements-dev.txt")).keys()
    assert tools.isdisjoint(dict(pins_in("requirements.txt")))
