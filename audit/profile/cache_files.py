"""Files that only save work: losing one is never an error."""

import tempfile
from pathlib import Path

from audit.logs import log_failure


def write_whole(file: Path, content: bytes) -> None:
    """Another process sees the whole file or none."""
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=file.parent, delete=False) as draft:
            draft.write(content)
        Path(draft.name).replace(file)
    except OSError as error:
        log_failure("writing to the cache", error)
