"""CSV that a spreadsheet opens as text and never runs."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

# A spreadsheet set to another separator splits a cell there, so each piece must be inert too.
_FORMULA_START = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=[\s"]{0,64}[=+\-@＝＋－＠])""")


def csv_lines(rows: Iterable[Iterable[object]]) -> Iterator[str]:
    # Without the byte order mark, Excel reads accents in the system's old encoding.
    yield "\ufeff"
    for row in rows:
        line = io.StringIO()
        csv.writer(line).writerow("" if cell is None else _inert(str(cell)) for cell in row)
        yield line.getvalue()


def _inert(cell: str) -> str:
    return _FORMULA_START.sub("'", cell.strip())
