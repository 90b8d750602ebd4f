from concurrent.futures import ThreadPoolExecutor

from audit.audits.budget import Funds, reserve, settle, spent_today
from audit.audits.reports import keep_step
from audit.db.tables import State
from audit.schema.trail import Call

CAP = 100 / 1_000_000


def test_reservations_from_several_machines_cannot_overshoot_the_cap(open_harness):
    machines = [open_harness(daily_budget=CAP) for _ in range(4)]

    def try_to_reserve(number):
        machine = machines[number % 4]
        with machine.database.write() as session:
            return reserve(session, machine.settings, f"job {number}", 30)

    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(try_to_reserve, range(32))).count(Funds.RESERVED) == 3


def test_settling_frees_what_was_not_spent_and_a_job_reserves_once(open_harness):
    harness = open_harness(daily_budget=CAP)
    audit, settings = harness.submit().audit, harness.settings
    harness.change(audit, state=State.RUNNING)
    call = Call(role="assistant", provider="openai", model="m", micro_dollars=15)
    with harness.database.write() as session:
        for _ in range(2):
            assert reserve(session, settings, audit.job, 80) is Funds.RESERVED
        assert reserve(session, settings, "second", 80) is Funds.HELD_BY_OTHERS
        assert reserve(session, settings, "too dear", 101) is Funds.SPENT
        keep_step(session, audit.id, 1, "ask", [call])
        settle(session, audit, 1)
        assert reserve(session, settings, "second", 80) is Funds.RESERVED
        assert spent_today(session) == 95
