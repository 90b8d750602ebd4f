from audit.llm.rate_limits import LONGEST_WAIT_SECONDS, Pace


def test_a_burst_goes_at_once_and_the_rest_wait_their_turn():
    pace = Pace(60, burst=3, clock=lambda: 0)
    assert [pace.book() for _ in range(5)] == [0, 0, 0, 1, 2]


def test_a_long_rest_earns_no_more_than_one_burst():
    now = 0
    pace = Pace(60, burst=2, clock=lambda: now)
    now = 3600
    assert [pace.book() for _ in range(3)] == [0, 0, 1]


def test_a_caller_turned_away_does_not_lengthen_the_queue():
    now = 0
    pace = Pace(60, burst=1, clock=lambda: now)
    waits = [pace.book() for _ in range(1000)]
    assert waits[LONGEST_WAIT_SECONDS : LONGEST_WAIT_SECONDS + 2] == [LONGEST_WAIT_SECONDS, None]
    now = LONGEST_WAIT_SECONDS + 1
    assert pace.book() == 0
