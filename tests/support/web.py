"""Pages to serve, and made-up names and certificates that lead to our loopback servers."""

import socket
import ssl
import subprocess
from dataclasses import replace
from ipaddress import ip_network

from audit.crawl.guard import Guard
from audit.crawl.limits import LIMITS
from audit.measure.site import measure_site
from tests.support.programs import program
from tests.support.sites import Reply, serving

LOOPBACK = Guard([ip_network("127.0.0.0/8")])
QUICK = replace(
    LIMITS,
    pause_seconds=0.01,
    longest_pause_seconds=0.05,
    gap_seconds=0.005,
    longest_gap_seconds=0.02,
)
WORDS = "We mend bicycles of every age in a small workshop beside the canal. " * 6


def page(name="Home", *links, head=""):
    anchors = " ".join(f'<a href="{link}">Page {n}</a>' for n, link in enumerate(links))
    return f"<!doctype html><title>{name}</title>{head}<h1>{name}</h1><p>{WORDS}</p>{anchors}"


def text(body, status=200):
    return Reply(body, status, "text/plain")


def redirect(to, status=301):
    return Reply("", status, headers={"Location": to})


def urlset(*paths):
    entries = "".join("<url><loc>{{origin}}" + path + "</loc></url>" for path in paths)
    return Reply(f"<urlset>{entries}</urlset>", content_type="application/xml")


def crawl(routes, start="/", *, pages=25, limits=QUICK, **options):
    """The facts about a site, and the paths that were asked for."""
    with serving(routes) as site:
        guard = Guard(typed_url=site.origin)
        facts = measure_site(site.origin + start, guard, pages=pages, limits=limits, **options)
    return facts, site.requests


def paths(facts):
    return ["/" + page.url.split("/", 3)[3] for page in facts.pages]


def name_servers(monkeypatch, sites):
    """Lead each (name, port) to a site of ours. No other name exists."""
    ports = {place: int(site.origin.rpartition(":")[2]) for place, site in sites.items()}

    def look_up(host, port, *_):
        if host not in {name for name, _ in ports}:
            raise socket.gaierror
        if (host, port) not in ports:
            raise ConnectionRefusedError
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", ("127.0.0.1", ports[host, port]))]

    monkeypatch.setattr(socket, "getaddrinfo", look_up)


def certified(folder, *names, days=90):
    """A server's TLS context, and the file of its self-signed certificate."""
    key, certificate = folder / "key.pem", folder / "certificate.pem"
    alternatives = ",".join(f"DNS:{name}" for name in names)
    words = f"req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days {days} -subj /CN=x"
    files = ["-keyout", key, "-out", certificate, "-addext", f"subjectAltName={alternatives}"]
    subprocess.run([program("openssl"), *words.split(), *files], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    return context, certificate
