"""A client's figures over time, each chart as lines and as a table."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from audit.providers import provider_name
from audit.schema.runs import RunFigures
from audit.schema.visibility import Share
from audit.visibility.tally import share
from audit.wording import Wording

Runs = Sequence[tuple[datetime, RunFigures]]
# A score, or a share of the answers.
Figure = int | Share | None


@dataclass(frozen=True, slots=True)
class Point:
    at: datetime
    # From 0 to 100, like the interval and the place along the chart.
    value: int
    x: float
    share: Share | None = None


@dataclass(frozen=True)
class Series:
    label: str
    points: list[Point]

    @property
    def line(self) -> str:
        return " ".join(f"{point.x},{100 - point.value}" for point in self.points)

    @property
    def dots(self) -> str:
        return "".join(f"M{point.x},{100 - point.value}h0" for point in self.points)

    @property
    def intervals(self) -> str:
        return "".join(
            f"M{point.x},{100 - 100 * each.low:.0f}V{100 - 100 * each.high:.0f}"
            for point in self.points
            if (each := point.share)
        )


@dataclass(frozen=True)
class Chart:
    name: str
    series: list[Series]

    def rows(self) -> list[tuple[object, ...]]:
        """Date, line, value, then for a share its count, total and interval. The newest first."""
        points = [(point, each.label) for each in self.series for point in each.points]
        return [
            (f"{point.at:%F %R}", label, point.value, *_counts(point.share))
            for point, label in sorted(points, key=lambda pair: pair[0].at, reverse=True)
        ]


def charts_of(
    runs: Runs, wording: Wording, rival_names: Mapping[str, str], rival_sites: Mapping[str, str]
) -> list[Chart]:
    """The rivals to draw are given by their keys. A chart with no figure is left out."""
    you = wording.plain("admin.client.own")
    providers = dict.fromkeys(key for _, run in runs for key in run.assistants)

    def line(label: str, figure: Callable[[RunFigures, str], Figure], key: str = "") -> Series:
        return Series(label, [p for at, run in runs if (p := _point(at, figure(run, key), runs))])

    def by_assistant(figure: Callable[[RunFigures, str], Figure]) -> list[Series]:
        return [line(provider_name(key, wording), figure, key) for key in providers]

    def rival_share(run: RunFigures, key: str) -> Figure:
        return share(run.rival_answers.get(key, 0), run.overall.named.n if run.overall else 0)

    charts = {
        "score": [
            line(you, lambda run, _: run.score),
            *(
                line(site, lambda r, k: r.rival_scores.get(k), key)
                for key, site in rival_sites.items()
            ),
        ],
        "named": by_assistant(lambda run, key: t.named if (t := run.assistants.get(key)) else None),
        "cited": by_assistant(lambda run, key: t.cited if (t := run.assistants.get(key)) else None),
        "rivals": [
            line(you, lambda run, _: run.overall.named if run.overall and rival_names else None),
            *(line(name, rival_share, key) for key, name in rival_names.items()),
        ],
    }
    drawn = ((name, [each for each in lines if each.points]) for name, lines in charts.items())
    return [Chart(name, lines) for name, lines in drawn if lines]


def _point(at: datetime, figure: Figure, runs: Runs) -> Point | None:
    first, last = runs[0][0], runs[-1][0]
    x = round(100 * (at - first) / (last - first), 2) if last > first else 50
    if isinstance(figure, Share):
        return Point(at, round(100 * figure.k / figure.n), x, figure) if figure.n else None
    return None if figure is None else Point(at, figure, x)


def _counts(counted: Share | None) -> tuple[int | None, ...]:
    if not counted:
        return (None,) * 4
    return counted.k, counted.n, round(100 * counted.low), round(100 * counted.high)
