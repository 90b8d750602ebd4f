import csv
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from audit.cli import main
from tests.support.models import stand_in
from tests.support.plumber import PLUMBER_SITE
from tests.support.sites import Reply, serving
from tests.support.web import name_servers


@pytest.fixture(scope="module")
def site():
    with serving(PLUMBER_SITE) as served:
        yield served.origin


def siteaudit(*words, **options):
    return CliRunner().invoke(main, words, catch_exceptions=False, **options)


def lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_each_site_gets_a_line_in_order_even_one_that_cannot_be_read(site):
    with serving({"*": Reply(status=403)}) as closed:
        result = siteaudit("run", site, closed.origin, site, "--no-ai", "--json", "-")
    assert [report["site"]["access"] for report in lines(result)] == ["ok", "denied", "ok"]
    assert (lines(result)[1]["score"], result.exit_code) == (None, 1)
    assert not Path("state").exists()


def test_min_score_decides_the_exit_code(site):
    [report] = lines(siteaudit("run", site, "--no-ai", "--json", "-"))
    limits = (report["score"], report["score"] + 1)
    assert [siteaudit("run", site, "--no-ai", f"--min-score={n}").exit_code for n in limits] == [
        0,
        1,
    ]


def test_the_fix_list_says_which_address_has_which_fault(site):
    siteaudit("run", site, "--no-ai", "--csv", "fixes.csv", "--html", "report.html")
    rows = list(csv.DictReader(Path("fixes.csv").read_text("utf-8-sig").splitlines()))
    assert ("broken_links", f"{site}/gone") in {(row["Check"], row["Address"]) for row in rows}
    assert "/gone" not in Path("report.html").read_text()


def test_the_details_and_the_page_list_hold_the_urls(site):
    siteaudit("run", site, "--no-ai", "--details", "details.html", "--pages-csv", "pages.csv")
    assert re.search(rf"{site}/gone</code>.*Answers 404", Path("details.html").read_text())
    rows = list(csv.DictReader(Path("pages.csv").read_text("utf-8-sig").splitlines()))
    assert {row["Address"] for row in rows} == {site + path for path in PLUMBER_SITE}


def test_a_list_gives_a_table_with_its_own_columns_and_uses_them(site):
    with serving({"/": '<meta name="robots" content="noindex"><p>Soon'}) as weak:
        rows = f"A,{site},plumber,Sheffield,French\nB,{weak.origin},,,"
        Path("sites.csv").write_text(f"Name,Website,Trade,Town,Language\n{rows}")
        files = "--summary", "all.csv", "--html", "r.html", "--json", "all.jsonl"
        printed = siteaudit("run", "--from", "sites.csv", "--no-ai", *files).stdout
    table = list(csv.DictReader(Path("all.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["Name"], row["Report"]) for row in table] == [("B", "r-2.html"), ("A", "r-1.html")]
    assert [line.split()[1] for line in printed.splitlines()] == [
        "Score",
        *(r["Score"] for r in table),
    ]
    assert "un plombier à Sheffield" in Path("r-1.html").read_text()


def test_a_bad_row_of_a_list_is_named_and_the_rest_are_audited(site):
    Path("sites.csv").write_text(f"url\n{site}\nnonsense\n{site}/services\n")
    result = siteaudit("run", "--from", "sites.csv", "--no-ai", "--html", "r.html", "--lang", "FR")
    assert ("line 3" in result.stderr, result.exit_code) == (True, 1)
    assert sorted(file.name for file in Path().glob("*.html")) == ["r-1.html", "r-2.html"]


@pytest.mark.parametrize(
    "words",
    [
        (),
        ("not a site",),
        ("127.0.0.1:9", "--pages", "0"),
        ("127.0.0.1:9", "--html", "nowhere/r.html"),
        ("127.0.0.1:9", "--town", "Springfield"),
        ("127.0.0.1:9", "--trade", "wizard"),
    ],
)
def test_bad_usage_exits_with_2(words):
    assert siteaudit("run", *words, "--no-ai").exit_code == 2


def test_another_providers_key_without_openais_is_a_settings_error(site):
    result = siteaudit("run", site, env={"ANTHROPIC_API_KEY": "secret"})
    assert (result.exit_code, "OPENAI_API_KEY" in result.stderr) == (2, True)


def test_without_a_key_the_site_is_audited_and_visibility_is_not_measured(site):
    [report] = lines(siteaudit("run", site, "--json", "-"))
    assert report["score"] is not None
    assert report["profile"]["trades"][0] == "plumber"
    assert report["visibility"]["not_measured"] == "no_key"
    assert "Leeds" in report["visibility"]["questions"][0]["text"]


def test_corrections_overrule_the_reader(site):
    with stand_in() as models:
        words = ("--trade", "Boulangerie", "--town", "le havre", "--json", "-")
        [report] = lines(siteaudit("run", site, *words, env=models.environment()))
    assert (report["profile"]["sector"], report["profile"]["country"]) == ("food_drink", "FR")
    assert "Le Havre" in report["visibility"]["questions"][0]["text"]


def test_no_ai_loads_no_model_server_or_database(site):
    command = [sys.executable, "-X", "importtime", "-m", "audit", "run", site, "--no-ai"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "requests" in loaded
    assert not loaded & {"openai", "onnxruntime", "numpy", "flask", "sqlalchemy", "dbos"}


def test_the_demo_really_audits_its_site():
    [report] = lines(siteaudit("demo", "--no-ai", "--json", "-"))
    assert (report["priorities"][0], report["site"]["broken_links"]) == ("search_crawlers", 1)
    assert 'id="score"' in Path("siteaudit-demo.html").read_text()


def test_explain_gate_answers_line_by_line_and_names_a_bad_one():
    asked = [{"field": "name", "lang": "und", "text": text} for text in ("Café Rouge", "a.com/x")]
    result = siteaudit("explain", "gate", input="\n".join([*map(json.dumps, asked), "{}"]))
    assert [answer["accepted"] for answer in lines(result)] == [True, False]
    assert (result.exit_code, "line 3" in result.stderr) == (2, True)


def test_explain_shows_the_readers_text_and_the_robots_verdict():
    robots = Reply("User-agent: GPTBot\nDisallow: /?utm_source=", content_type="text/plain")
    with serving({"/": "<p>Seen</p><p hidden>Unseen</p>", "/robots.txt": robots}) as served:
        assert lines(siteaudit("explain", "text", served.origin)) == [{"text": "Seen"}]
        asked = ("explain", "robots", "--agent", "GPTBot", f"{served.origin}/?utm_source=x")
        assert lines(siteaudit(*asked)) == [{"allowed": False}]


def test_a_name_that_leads_to_a_private_address_may_be_typed_but_not_listed(monkeypatch):
    url = "http://shop.example/"
    Path("sites.txt").write_text(url)
    with serving(PLUMBER_SITE) as served:
        name_servers(monkeypatch, {("shop.example", 80): served})
        [listed] = lines(siteaudit("run", "--from", "sites.txt", "--no-ai", "--json", "-"))
        assert (listed["site"]["failure"], served.requests) == ("not_public", [])
        [typed] = lines(siteaudit("run", url, "--no-ai", "--json", "-"))
    assert typed["site"]["access"] == "ok"
