import pytest

from audit.admin.question_list import read_question_list
from audit.admin.sheets import UnreadableListError

ONE, TWO = "Who fixes boilers, taps and drains?", "Quel café est ouvert, ce soir ?"


@pytest.mark.parametrize(
    "content",
    [
        f"{ONE}\n{TWO}".encode(),
        f"\ufeff 1. {ONE} \r\n\r\n- {TWO}\r\n{ONE.upper()}\r\n".encode(),
        f'Question\n"{ONE}"\n"{TWO}"'.encode("utf-16"),
        f"Our list\n\nQuestions:\n{ONE}\n{TWO}".encode(),
        f'Client A,\n,\nTopic,Prompt\nHeat,"{ONE}"\nFood,"{TWO}"\n'.encode(),
        f"```\n{ONE}\n{TWO}\n```".encode(),
        f"question;;\n{ONE};;\n;;\n{TWO};;".encode(),
        f"No\tQuestion\n1\t{ONE}\n2\t{TWO}".encode(),
    ],
)
def test_a_list_is_read_however_it_was_saved(content):
    assert read_question_list(content) == [ONE, TWO]


def test_several_columns_need_a_heading():
    with pytest.raises(UnreadableListError, match="which_questions"):
        read_question_list(f"{ONE}\t{TWO}".encode())


def test_an_unclosed_quotation_mark_does_not_merge_questions():
    with pytest.raises(UnreadableListError, match="open_quote"):
        read_question_list(f'"{ONE}\n{TWO}'.encode())
