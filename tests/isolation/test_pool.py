import os
import signal
import socket
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import pytest

from audit.isolation import pool as scheduling
from audit.isolation.child import MEBIBYTE, ChildLimits, ChildStartError, Fault, TaskError
from audit.isolation.pool import Pool
from audit.isolation.replies import json_as
from audit.isolation.sandbox import landlock_version

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="some limits are Linux's alone")

TASKS = "tests.support.child_tasks"
LIMITS = ChildLimits(30, 60, 512 * MEBIBYTE, 100 * MEBIBYTE, 60)


@pytest.fixture
def pool():
    made = []

    def make(*, spare=False, warm_up="pid", **limits):
        made.append(Pool(1, replace(LIMITS, **limits), f"{TASKS}:{warm_up}", spare=spare))
        return made[-1]

    yield make
    for each in made:
        each.close()


def submit(lane, name, /, *files, shape=object, **arguments):
    return lane.submit(f"{TASKS}:{name}", json_as(shape), *files, **arguments)


def call(lane, name, *files, **arguments):
    return submit(lane, name, *files, **arguments).result(60)


def eventually(condition):
    for _ in range(3000):
        if condition():
            return True
        time.sleep(0.01)
    return False


def held(lane, folder, name):
    """A task that has begun, and ends once the folder holds "go"; and its child's pid."""
    task = submit(lane, "announce_and_wait", folder=str(folder), name=name)
    assert eventually((folder / name).exists)
    return task, int((folder / name).read_text())


def has_ended(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] == "Z"
    except OSError:
        return True


def test_one_child_serves_many_tasks_of_any_size(pool):
    lane = pool().lane()
    child = call(lane, "pid")
    assert [call(lane, "length", bytes(size)) for size in (0, 5_000_000)] == [0, 5_000_000]
    assert call(lane, "pid") == child != os.getpid()


@pytest.mark.parametrize(
    ("task", "limits", "fault"),
    [
        ("crash", {}, Fault.CRASHED),
        ("spin", {"cpu_seconds": 0.5, "wall_seconds": 600}, Fault.OUT_OF_TIME),
        ("sleep", {"wall_seconds": 3}, Fault.OUT_OF_TIME),
        ("allocate", {}, Fault.OUT_OF_MEMORY),
        ("fail", {}, Fault.RAISED),
        ("claim_a_huge_reply", {}, Fault.BAD_REPLY),
    ],
)
def test_a_fault_costs_only_its_own_task(pool, task, limits, fault):
    lane = pool(**limits).lane()
    bad, next_in_line = submit(lane, task), submit(lane, "length", b"abc")
    assert (bad.exception(60).fault, next_in_line.result(60)) == (fault, 3)


def test_a_reply_of_the_wrong_shape_is_refused(pool):
    assert submit(pool().lane(), "environment", shape=int).exception(60).fault is Fault.BAD_REPLY


def test_a_failure_is_logged_without_its_message(pool, caplog):
    with pytest.raises(TaskError):
        call(pool().lane(), "fail")
    assert "KeyError" in caplog.text
    assert "Zorvex" not in caplog.text


def test_a_task_whose_child_is_killed_is_run_again(pool, tmp_path):
    task, child = held(pool().lane(), tmp_path, "task")
    os.kill(child, signal.SIGKILL)
    (tmp_path / "go").touch()
    assert task.result(60) != child


def test_a_child_that_cannot_start_is_not_the_tasks_fault(pool):
    with pytest.raises(ChildStartError):
        call(pool(warm_up="crash").lane(), "pid")


@pytest.mark.parametrize(("task", "limits"), [("hoard", {}), ("pid", {"idle_seconds": 0.05})])
def test_a_bloated_or_idle_child_is_ended_and_later_replaced(pool, task, limits):
    lane = pool(**limits).lane()
    child = call(lane, task)
    assert eventually(lambda: has_ended(child))
    assert call(lane, "pid") != child


def test_the_lane_that_has_had_least_goes_first(pool, tmp_path):
    children, order = pool(), []
    busy, fresh = children.lane(), children.lane()
    held(busy, tmp_path, "first")
    for name, lane in (("busy", busy), ("busy", busy), ("fresh", fresh)):
        submit(lane, "pid").add_done_callback(lambda _, name=name: order.append(name))
    (tmp_path / "go").touch()
    assert eventually(lambda: len(order) == 3)
    assert order[0] == "fresh"


def test_a_lane_cannot_take_the_spare_child_for_what_it_was_slow_at(pool, tmp_path, monkeypatch):
    children = pool(spare=True)
    stuck, slow, quick = (children.lane() for _ in range(3))
    with monkeypatch.context() as patch:
        patch.setattr(scheduling, "_SLOW_SECONDS", 0)
        call(slow, "sleep", seconds=0)
        call(quick, "sleep", seconds=0)
    held(stuck, tmp_path, "stuck")
    waiting = [submit(stuck, "sleep"), submit(slow, "sleep")]
    assert call(quick, "length", b"abc") == 3
    assert not any(task.done() for task in waiting)


def test_the_spare_child_is_not_started_while_another_could_take_the_task(pool):
    lane = pool(spare=True).lane()
    tasks = [submit(lane, "pid") for _ in range(20)]
    assert len({task.result(60) for task in tasks}) == 1


def test_closing_a_lane_cancels_what_has_not_begun(pool, tmp_path):
    with pool().lane() as lane:
        held(lane, tmp_path, "first")
        second = submit(lane, "pid")
    assert second.cancelled()


def test_a_child_inherits_no_secret_and_no_descriptor(pool, monkeypatch, tmp_path):
    monkeypatch.setenv("ANY_KEY", "canary")
    with (tmp_path / "database").open("w") as file:
        descriptor = os.dup2(file.fileno(), 700, inheritable=True)
        lane = pool().lane()
        found = ("canary" in str(call(lane, "environment")), call(lane, "is_open", descriptor=700))
        os.close(descriptor)
    assert found == (False, False)


@pytest.mark.skipif(not landlock_version(), reason="the kernel has no Landlock")
def test_a_sandboxed_child_reaches_no_file_socket_or_process(pool, tmp_path):
    (tmp_path / ".env").write_text("KEY=canary")
    with socket.create_server(("127.0.0.1", 0)) as server:
        targets = {"file": str(tmp_path / ".env"), "port": server.getsockname()[1]}
        assert call(pool(is_sandboxed=True).lane(), "reach", **targets) == []
        assert {"read", "write", "connect", "fork"} <= set(call(pool().lane(), "reach", **targets))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_child_outlasts_the_signal_to_stop(pool, tmp_path, number):
    task, child = held(pool().lane(), tmp_path, "task")
    os.kill(child, number)
    (tmp_path / "go").touch()
    assert task.result(60) == child


WITH_TESTS = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
PARENT = f"""
import sys
from audit.isolation.child import ChildLimits
from audit.isolation.pool import Pool

lane = Pool(1, {LIMITS!r}, "{TASKS}:pid", spare=False).lane()
lane.submit("{TASKS}:announce_and_wait", bytes, folder=sys.argv[1], name="task").result()
"""


def test_a_child_is_in_its_parents_session_but_cannot_reach_the_terminal(tmp_path):
    def session_and_terminal(pid):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[3:5]

    operator, terminal = os.openpty()
    command = ["setsid", "--ctty", sys.executable, "-c", PARENT, tmp_path]
    with subprocess.Popen(command, env=WITH_TESTS, stdin=terminal) as parent:
        assert eventually((tmp_path / "task").exists)
        ours, childs = map(session_and_terminal, (parent.pid, (tmp_path / "task").read_text()))
        parent.kill()
    os.close(operator)
    os.close(terminal)
    assert childs == [ours[0], "0"] != ours


def test_a_busy_child_dies_with_its_parent(tmp_path):
    command = [sys.executable, "-c", PARENT, tmp_path]
    with subprocess.Popen(command, env=WITH_TESTS) as parent:
        has_begun = eventually((tmp_path / "task").exists)
        parent.kill()
    assert has_begun
    assert eventually(lambda: has_ended(int((tmp_path / "task").read_text())))
