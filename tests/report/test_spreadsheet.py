import csv
import io

from hypothesis import given
from hypothesis import strategies as st

from audit.report.spreadsheet import csv_lines


@given(st.lists(st.text('=+-@;,\t\r\n" a1'), min_size=1, max_size=3), st.sampled_from(",;\t"))
def test_no_cell_is_a_formula_whichever_separator_the_spreadsheet_assumes(row, separator):
    text = "".join(csv_lines([row])).removeprefix("\ufeff")
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
    assert not [cell for cells in rows for cell in cells if cell.lstrip().startswith(tuple("=+-@"))]


def test_ordinary_cells_are_unchanged():
    assert "".join(csv_lines([["a-b, é", 12, None]])) == '\ufeff"a-b, é",12,\r\n'
