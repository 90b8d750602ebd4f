"""Reads the form that adds or changes a client, and fills it in."""

from dataclasses import dataclass, field

from werkzeug.datastructures import MultiDict

from audit.admin.clients import SCHEDULES, Client, ClientSettings
from audit.admin.question_list import read_question_list
from audit.admin.sheets import UnreadableListError
from audit.audits.intake import public_url, rival_urls
from audit.crawl.typed_url import BadUrl
from audit.gate.rules import broken_rules
from audit.profile.corrections import corrected, towns_meant
from audit.profile.questions import catalog_questions, worded
from audit.profile.towns import town
from audit.profile.trades import trades
from audit.schema.brief import MOST_QUESTIONS, MOST_SPELLINGS, Brief
from audit.schema.profile import MOST_SERVICES, Corrections, Profile, Reach
from audit.schema.rivals import MOST_RIVALS
from audit.schema.trail import TextField
from audit.settings import MOST_PAGES
from audit.web.context import language, service, wording

Fields = MultiDict[str, str]


@dataclass
class ClientForm:
    typed: Fields
    # By field, in the admin's language.
    problems: dict[str, str] = field(default_factory=dict)

    def settings(self, uploaded: bytes = b"") -> ClientSettings | None:
        """Uploaded questions join the pasted ones in the box."""
        typed, parts = self.typed, service()
        url, rivals = self._urls()
        corrections, questions = self._corrections(), self._questions(uploaded)
        spellings = list(filter(None, map(str.strip, typed.get("spellings", "").splitlines())))
        offered = trades(parts.catalog)[corrections.trade].services if corrections.trade else ()
        services = [key for key in offered if key in typed.getlist("services")]
        pages = typed.get("pages", 0, type=int)
        for name, count, least, most in (
            ("spellings", len(spellings), 0, MOST_SPELLINGS),
            ("services", len(services), 0, MOST_SERVICES),
            ("questions", len(questions), 0, MOST_QUESTIONS),
            ("rivals", len(typed.get("rivals", "").split()), 0, MOST_RIVALS),
            ("pages", pages, 1, MOST_PAGES),
        ):
            if not least <= count <= most:
                self._complain(name, "admin.client_form.out_of_range", least=least, most=most)
        if self.problems:
            return None
        chosen = typed.get("language", "")
        return ClientSettings(
            url,
            chosen if chosen in parts.catalog.languages else language(),
            SCHEDULES.get(typed.get("schedule", ""), SCHEDULES["monthly"]),
            pages,
            corrections,
            Brief(questions=tuple(questions), spellings=tuple(spellings), services=tuple(services)),
            rivals,
        )

    def suggest(self, settings: ClientSettings) -> None:
        """Adds our questions for that trade and place to those in the box."""
        catalog = service().catalog
        blank = Profile(language=settings.language, reach=Reach.LOCAL)
        profile = corrected(blank, settings.corrections, catalog)
        profile = profile.model_copy(update={"services": settings.brief.services})
        ours = catalog_questions(profile, catalog) if profile.trades else []
        texts = [text for each in ours if (text := worded(each, profile, catalog))]
        if not texts:
            self._complain("questions", "admin.client_form.nothing_to_suggest")
        joined = dict.fromkeys([*settings.brief.questions, *texts[: service().settings.questions]])
        self.typed["questions"] = "\n".join(joined)

    def _urls(self) -> tuple[str, list[str]]:
        url, name = "", "url"
        try:
            url = public_url(service(), self.typed.get("url", ""), may_be_ip=True)
            name, typed = "rivals", self.typed.get("rivals", "").split()
            return url, rival_urls(service(), typed, url, may_be_ip=True)
        except BadUrl as error:
            self._complain(name, f"site.url_problem.{error.problem}")
            return url, []

    def _corrections(self) -> Corrections:
        trade, name = self.typed.get("trade", ""), self.typed.get("town", "").strip()
        anywhere = "anywhere" in self.typed
        place, candidates = towns_meant(name) if name and not anywhere else (None, None)
        if candidates is not None and not place:
            choices = "; ".join(each.label(language()) for each in candidates)
            key = "admin.client_form.which_town" if choices else "site.again.no_town"
            self._complain("town", key, choices=choices)
        return Corrections(
            trade=trade if trade in trades(service().catalog) else None,
            town=place.id if place else None,
            anywhere=anywhere,
        )

    def _questions(self, uploaded: bytes) -> list[str]:
        try:
            lists = map(read_question_list, (self.typed.get("questions", "").encode(), uploaded))
            questions = list(dict.fromkeys(text for each in lists for text in each))
        except UnreadableListError as error:
            self.problems["questions"] = error.sentence(wording())
            return []
        self.typed["questions"] = "\n".join(questions)
        refusals = [
            wording().plain("admin.client_form.refused_question", number=number, rule=rule)
            for number, rule in enumerate(
                broken_rules(TextField.QUESTION, questions[:MOST_QUESTIONS]), start=1
            )
            if rule
        ]
        if refusals:
            self.problems["questions"] = " ".join(refusals)
        return questions

    def _complain(self, name: str, key: str, **values: str | int) -> None:
        self.problems.setdefault(name, wording().plain(key, **values))


def filled_in(settings: ClientSettings) -> Fields:
    place = town(settings.corrections.town) if settings.corrections.town else None
    fields: Fields = MultiDict(
        {
            "url": settings.url,
            "trade": settings.corrections.trade or "",
            "town": place.label(language()) if place else "",
            "spellings": "\n".join(settings.brief.spellings),
            "questions": "\n".join(settings.brief.questions),
            "rivals": "\n".join(settings.rivals),
            "pages": str(settings.pages),
            "schedule": next(name for name, days in SCHEDULES.items() if days == settings.days),
            "language": settings.language,
        }
    )
    fields.setlist("services", settings.brief.services)
    if settings.corrections.anywhere:
        fields["anywhere"] = "on"
    return fields


def settings_of(client: Client) -> ClientSettings:
    watch = client.watch
    return ClientSettings(
        client.site.url or "",
        watch.language,
        watch.days,
        watch.pages or service().settings.pages,
        watch.corrections,
        Brief.of_column(watch.brief),
        watch.rivals.split(),
    )
