"""Reading a user's text file and replacing one of ours, with errors that name the file."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

from lakatos.errors import InputError

MAX_FILE_BYTES = 256 * 2**20


def read_text(path: str | Path, errors: str = "strict") -> str:
    """The text of a UTF-8 file, without its byte order mark and with "\\n" for every line ending."""
    try:
        if Path(path).stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"the file is larger than the limit of {MAX_FILE_BYTES >> 20} MB; split it", str(path))
        return Path(path).read_text(encoding="utf-8-sig", errors=errors)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError("this is not UTF-8 text; save the file as UTF-8", str(path), line) from None
    except OSError as error:
        raise InputError(error.strerror or str(error), str(path)) from None


def write_atomically(path: Path, content: bytes) -> None:
    """A link stays a link, and a device or a pipe is written to, not replaced."""
    target = Path(os.path.realpath(path))
    partial = target.parent / f".{target.name}.{os.getpid()}"
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(content)
        else:
            partial.write_bytes(content)
            partial.replace(target)
    except OSError as error:
        raise InputError(error.strerror or str(error), str(path)) from None
    finally:
        with suppress(OSError):
            partial.unlink()
