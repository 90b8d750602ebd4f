import pytest

from audit.gate import release
from audit.gate.release import Gate, MemoryVerdicts, verdict_key
from audit.gate.rules import Rule
from audit.names import fingerprint
from audit.schema.record import digest
from audit.schema.screened import Screened
from audit.schema.trail import TextField

NAME = TextField.NAME
ALBA, BRUME = Screened("Alba"), Screened("Brume")


class Moderation:
    def __init__(self):
        self.flags, self.is_down, self.batches = set(), False, []

    def __call__(self, texts):
        self.batches.append(list(texts))
        return None if self.is_down else [text not in self.flags for text in texts]


@pytest.fixture
def moderation():
    return Moderation()


@pytest.fixture
def barred():
    return set()


@pytest.fixture
def notes():
    return []


@pytest.fixture
def gate(moderation, barred, notes):
    return Gate(
        MemoryVerdicts(), moderate=moderation, quarantined=barred.intersection, note=notes.append
    )


def judged_clean(*texts):
    verdicts = MemoryVerdicts()
    verdicts.put({verdict_key(text): True for text in texts})
    return verdicts


def test_each_layer_drops_its_text_and_the_trail_says_which(gate, moderation, barred, notes):
    moderation.flags.add("Vile")
    barred.add(fingerprint("Barred"))
    texts = ["Alba", "zorvex.com", "Barred", "Vile"]
    assert gate.admit(NAME, texts) == [ALBA, None, None, None]
    assert [note.rule for note in notes] == [None, "domain", "quarantined", "flagged"]
    assert [note.text for note in notes] == [digest(text) for text in texts]
    assert moderation.batches == [["Alba", "Vile"]]


def test_a_text_is_moderated_once(gate, moderation):
    gate.admit(NAME, ["Alba", "Alba"])
    gate.admit(NAME, ["Alba", "Brume"])
    gate.admit(NAME, ["Brume"])
    assert moderation.batches == [["Alba"], ["Brume"]]


def test_without_moderation_no_text_is_admitted():
    assert Gate(judged_clean("Alba")).admit(NAME, ["Alba", "Brume"]) == [None, None]


def test_an_outage_withholds_text_until_moderation_answers(gate, moderation):
    moderation.is_down = True
    items = gate.admit(NAME, ["Alba"])
    assert gate.release_lists([(NAME, items)]).withheld == {ALBA: Rule.UNMODERATED}
    assert not gate.moderate_again(items, afresh=False)
    moderation.is_down = False
    assert gate.moderate_again(items, afresh=False)
    assert gate.release(NAME, [None, *items]) == [None, "Alba"]


def test_a_reply_of_the_wrong_length_is_an_outage():
    gate = Gate(MemoryVerdicts(), moderate=lambda texts: [True])
    assert gate.release(NAME, gate.admit(NAME, ["Alba", "Brume"])) == [None, None]


def test_only_moderating_afresh_changes_a_verdict_and_an_outage_never_does(gate, moderation):
    items = gate.admit(NAME, ["Alba"])
    moderation.flags.add("Alba")
    gate.moderate_again(items, afresh=False)
    moderation.is_down = True
    gate.moderate_again(items, afresh=True)
    assert gate.release(NAME, items) == ["Alba"]
    moderation.is_down = False
    gate.moderate_again(items, afresh=True)
    assert gate.release_lists([(NAME, items)]).withheld == {ALBA: Rule.FLAGGED}


def test_a_new_policy_withholds_text_without_calling_moderation(gate, moderation, monkeypatch):
    items = gate.admit(NAME, ["Alba"])
    monkeypatch.setattr(release, "POLICY_VERSION", release.POLICY_VERSION + 1)
    assert gate.release(NAME, items) == [None]
    assert len(moderation.batches) == 1


def test_rules_run_again_on_text_that_was_once_accepted():
    gate = Gate(judged_clean("zorvex.com", "Alba"))
    assert gate.release(NAME, [Screened("zorvex.com"), ALBA]) == [None, "Alba"]


def test_quarantine_reaches_names_already_stored(gate, barred):
    items = gate.admit(NAME, ["Alba", "Brume"])
    barred.add(fingerprint("ALBA"))
    assert gate.release(NAME, items) == [None, "Brume"]


def test_what_one_list_withholds_all_do():
    first, second = Screened("Zorvex 5551"), Screened("Tarnolo 143")
    gate = Gate(judged_clean("Zorvex 5551", "Tarnolo 143"))
    assert gate.release(NAME, [first]) == ["Zorvex 5551"]
    released = gate.release_lists([(NAME, [first, None, second]), (NAME, [first])])
    assert released.text(first) is None


def test_text_that_the_gate_was_not_shown_stays_sealed():
    released = Gate(judged_clean("Alba", "Brume")).release_lists([(NAME, [ALBA])])
    assert (released.text(ALBA), released.text(BRUME)) == ("Alba", None)


def test_many_lists_cost_one_lookup_of_each_kind():
    lookups = []

    class Counting(MemoryVerdicts):
        def get(self, digests):
            lookups.append(("verdicts", len(digests)))
            return {}

    gate = Gate(Counting(), quarantined=lambda keys: lookups.append(("names", len(keys))) or ())
    gate.release_lists([(NAME, [ALBA]), (NAME, [BRUME, ALBA])])
    assert lookups == [("names", 2), ("verdicts", 2)]
