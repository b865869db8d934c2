import os

import pytest

from lakatos.errors import InputError
from lakatos.files import write_atomically


def test_writing_keeps_a_link_and_a_pipe(tmp_path):
    (link := tmp_path / "link").symlink_to("target")
    write_atomically(link, b"new")
    assert link.is_symlink() and (tmp_path / "target").read_bytes() == b"new"
    os.mkfifo(pipe := tmp_path / "pipe")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_atomically(pipe, b"sent")
        assert pipe.is_fifo() and reader.read() == b"sent"


@pytest.mark.parametrize("name", ["file/below", "missing/file", "x" * 300, "."], ids=lambda name: name[:12])
def test_a_place_that_cannot_be_written_gets_a_message_and_is_left_as_it_was(tmp_path, name):
    (tmp_path / "file").touch()
    with pytest.raises(InputError):
        write_atomically(tmp_path / name, b"new")
    assert [path.name for path in tmp_path.iterdir()] == ["file"]
