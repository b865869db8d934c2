"""A LeanDojo benchmark: `corpus.jsonl` with every premise, and folders of `train.json`, `val.json` and `test.json`."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from lakatos.errors import InputError
from lakatos.lean.dojo.corpus import PREMISE, THEOREM, Declaration

_PREMISES, _SPLITS = "corpus.jsonl", ("train", "val", "test")
_PACKAGE = re.compile(r"^(\.lake/packages|lake-packages)/[^/]+/")


def split_files(source: Path) -> list[Path]:
    """The files of theorems that a path stands for. A whole benchmark stands for its `random` split."""
    if source.is_file():
        return [source] if source.suffix.lower() == ".json" else []
    folder = source / "random" if (source / "random").is_dir() else source
    return [path for name in _SPLITS if (path := folder / f"{name}.json").is_file()]


@contextmanager
def _explained(path: Path, line: int | None = None) -> Iterator[None]:
    try:
        yield
    except json.JSONDecodeError as error:
        raise InputError(f"this is not JSON: {error.msg}", str(path), line or error.lineno, error.colno) from None
    except (LookupError, TypeError, AttributeError, UnicodeDecodeError, RecursionError) as error:
        detail = f": the field {error} is missing" if isinstance(error, KeyError) else ""
        raise InputError(f"this is not a file of a LeanDojo benchmark{detail}", str(path), line) from None


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError
    return value


def listed_theorems(path: Path) -> list[Declaration]:
    """Those of one split. Their statements are in the benchmark's list of premises, so here they are empty."""
    found, split = [], path.stem if path.stem in _SPLITS else None
    with _explained(path):
        for row in json.loads(path.read_bytes()):
            steps = row.get("traced_tactics", [])
            used = [_text(use["full_name"]) for step in steps for use in step.get("annotated_tactic", ("", []))[1]]
            tactics = [{"state": _text(step["state_before"]), "tactic": _text(step["tactic"])} for step in steps]
            name, file = _text(row["full_name"]), _text(row["file_path"])
            found.append(Declaration(THEOREM, name, file, "", list(dict.fromkeys(used)), tactics, split))
    return found


def read_benchmark(source: Path, on_error: Callable[[InputError], None]) -> list[Declaration]:
    """Every premise in order, with what the splits say of those that are theorems."""
    files = split_files(source)
    beside = (folder / _PREMISES for folder in files[0].absolute().parents[:2])
    if not (index := next(filter(Path.is_file, beside), None)):
        raise InputError(f"the benchmark's {_PREMISES}, which has the statements, is not beside it", str(source))
    listed = {(theorem.file, theorem.name): theorem for path in files for theorem in listed_theorems(path)}
    found = []
    with index.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            with _explained(index, number):
                row = json.loads(line) if line.strip() else {"premises": []}
                for premise in row["premises"]:
                    name, file, code = _text(premise["full_name"]), _text(row["path"]), _text(premise["code"])
                    # Some releases give the file of a dependency's theorem from the root of that dependency.
                    theorem = listed.pop((file, name), None) or listed.pop((_PACKAGE.sub("", file), name), None)
                    found.append(
                        replace(theorem, statement=code) if theorem else Declaration(PREMISE, name, file, code)
                    )
    if missing := [name for _, name in listed]:
        others = f" and {len(missing) - 1:,} more" * (len(missing) > 1)
        on_error(InputError(f"it has no statement of {missing[0]}{others}; they are left out", str(index)))
    return found
