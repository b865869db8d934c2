"""Writes exports without destroying anything that the user made."""

from __future__ import annotations

import itertools
import json
import re
from collections.abc import Mapping
from pathlib import Path

from lakatos.errors import LakatosError
from lakatos.exports.documents import OPENING
from lakatos.files import read_text, write_atomically
from lakatos.language.normal_form import digest

_MANIFEST = ".lakatos-export.json"
_STAMP = "Lakatos export "
_REFUSAL = "would be overwritten, and is not as an export left it; choose another --out"


def file_stem(name: str, taken: set[str]) -> str:
    stem = plain = re.sub(r"[^A-Za-z0-9_]", "_", name)[:100]
    numbers = itertools.count(len(taken))
    if stem.lower() in taken:
        stem += "_"
    while stem.lower() in taken:  # Names in another script may all have one stem.
        stem = f"{plain}_{next(numbers)}"
    taken.add(stem.lower())
    return stem


def write_file(path: Path, text: str) -> None:
    if path.exists() and not path.is_file():
        path.write_text(text, encoding="utf-8", newline="")  # A pipe or a device cannot be replaced.
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, text.encode("utf-8", "backslashreplace"))


def write_export(path: Path, text: str, comment: str | None = None) -> None:
    """Replaces only an earlier export. A format that has comments ends in a digest, so that an edit is noticed."""
    if path.is_dir():
        raise LakatosError(f"{path} is a folder, and this export is one file; choose another --out")
    if path.is_file() and (old := path.read_bytes().decode("utf-8", "replace")):
        body, _, last = old.removesuffix("\n").rpartition("\n")
        if not (last.endswith(_STAMP + digest(body + "\n" * bool(body))) or OPENING.match(old)):
            raise LakatosError(f"{path} {_REFUSAL}")
    write_file(path, f"{text}{comment} {_STAMP}{digest(text)}\n" if comment else text)


def write_folder(folder: Path, files: Mapping[str, str]) -> None:
    """Replaces an earlier export's files if they are as it left them, and refuses to touch any other."""
    if folder.exists() and not folder.is_dir():
        raise LakatosError(f"{folder} is a file, and this export is a folder; choose another --out")
    manifest = folder / _MANIFEST
    earlier = set(re.findall(r'"(.+)": "(\w+)"', read_text(manifest))) if manifest.is_file() else set()

    def is_ours(name: str) -> bool:
        return (name, digest((folder / name).read_text("utf-8", "replace"))) in earlier

    for name, text in files.items():
        if (folder / name).exists() and not is_ours(name) and read_text(folder / name) != text:
            raise LakatosError(f"{folder / name} {_REFUSAL}")
    for name, text in files.items():
        write_file(folder / name, text)
    for name, _ in earlier:
        path = folder / name
        if name not in files and path.resolve().is_relative_to(folder.resolve()) and path.is_file() and is_ours(name):
            path.unlink()
    write_file(manifest, json.dumps({name: digest(text) for name, text in files.items()}, indent=0))
