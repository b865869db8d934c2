"""Reading a user's text file, with errors that name the file."""

from __future__ import annotations

from pathlib import Path

from lakatos.errors import InputError

MAX_FILE_BYTES = 256 * 2**20


def read_text(path: str | Path) -> str:
    """The text of a UTF-8 file, without its byte order mark and with "\\n" for every line ending."""
    try:
        if Path(path).stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"the file is larger than the limit of {MAX_FILE_BYTES >> 20} MB; split it", str(path))
        return Path(path).read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError("this is not UTF-8 text; save the file as UTF-8", str(path), line) from None
    except OSError as error:
        raise InputError(error.strerror or str(error), str(path)) from None
