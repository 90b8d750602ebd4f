"""500 submissions from 50 clients on loopback, with a backup taken in the middle."""

import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from audit.admin.backup import restore
from audit.audits.budget import spent_today
from audit.db.tables import UNFINISHED, Audit, Request, State, Task, TaskState
from tests.support.mail import OPERATOR, inbox
from tests.support.models import stand_in
from tests.support.plumber import page
from tests.support.processes import COMMAND, Visitor, eventually, server
from tests.support.service import Harness
from tests.support.sites import serving

CLIENTS, EACH, SITES, CAP = 50, 10, 120, 3


def test_under_load_nothing_is_lost_doubled_locked_or_overspent(tmp_path):
    limits = {"PROOF_OF_WORK": "no", "TRUSTED_PROXIES": 1, "AUDITS_PER_DOMAIN": 999, "PAGES": 2}
    limits |= {"AUDITS_PER_CLIENT": EACH - 1, "QUEUE_SIZE": 60, "DAILY_BUDGET": CAP}
    settings = {f"SITEAUDIT_{name}": str(value) for name, value in limits.items()}
    with (
        serving({"*": page("Plumbers")}) as site,
        stand_in() as models,
        inbox() as mails,
        server(**settings, **models.environment(), **mails.environment) as service,
        ThreadPoolExecutor(CLIENTS) as clients,
    ):

        def submissions(client):
            visitor = Visitor(service.origin)
            visitor.headers["X-Forwarded-For"] = f"192.0.2.{client}"
            numbers = range(client * EACH, (client + 1) * EACH)
            forms = (
                {"url": f"{site.origin}/{n % SITES}", "email": f"v{n}@example.com"} for n in numbers
            )
            return [(form["email"], visitor.send_form("/", **form)) for form in forms]

        harness, sending = Harness(), clients.map(submissions, range(CLIENTS))
        eventually(lambda: any(audit.state is State.PUBLISHED for audit in harness.rows(Audit)))
        subprocess.run([*COMMAND, "backup", tmp_path / "backup"], check=True)
        replies = dict(each for batch in sending for each in batch)
        eventually(lambda: all(audit.state not in UNFINISHED for audit in harness.rows(Audit)))
        eventually(lambda: all(task.state is TaskState.DONE for task in harness.rows(Task)))
        assert "ERROR" not in service.log
        assert "locked" not in service.log

    accepted = {email for email, reply in replies.items() if reply.status_code == 303}
    refused = [reply for reply in replies.values() if reply.status_code != 303]
    print(Counter(reply.status_code for reply in replies.values()), len(harness.rows(Audit)))
    assert len(replies) == CLIENTS * EACH
    assert all(r.status_code in (429, 503) and 'role="alert"' in r.text for r in refused)
    assert {each.email for each in harness.rows(Request)} == accepted
    assert {audit.state for audit in harness.rows(Audit)} == {State.PUBLISHED}
    recipients = Counter(m["To"] for m in mails.messages if "budget" not in m["Subject"])
    assert recipients == Counter(accepted) + Counter({OPERATOR: len(accepted)})
    with harness.database.read() as session:
        cost = sum(audit.micro_dollars for audit in harness.rows(Audit))
        assert 0 < cost == spent_today(session) <= CAP * 1_000_000

    restored = Harness(state_dir=tmp_path / "restored")
    restore(restored.settings, tmp_path / "backup")
    published = [each for each in restored.rows(Request) if each.audit.state is State.PUBLISHED]
    assert published
    for request in published:
        assert 'id="score"' in restored.browser().get(f"/r/{request.link}").text
