"""What all commands share: help, completion, colour and pipes."""

import os
import pty
import re
import subprocess
from contextlib import suppress
from importlib.metadata import version

import pytest
from support import COMMAND, run

COLOUR = re.compile(r"\x1b\[[0-9;]*m")
CHECK = ["check", "-e", "false_one: 1 = 2"]
PLAIN = {name: value for name, value in os.environ.items() if name not in ("NO_COLOR", "PYTHONUNBUFFERED")}


def on_a_terminal(folder, **environment):
    ours, theirs = pty.openpty()
    environment = PLAIN | {"TERM": "xterm"} | environment
    with subprocess.Popen([*COMMAND, *CHECK], cwd=folder, env=environment, stdout=theirs, stderr=theirs):
        os.close(theirs)
        printed = b""
        with suppress(OSError):  # How Linux says that the other end has closed.
            while part := os.read(ours, 4096):
                printed += part
    os.close(ours)
    return printed.decode()


def test_colour_is_only_for_a_terminal_without_no_color(tmp_path):
    piped = run(*CHECK, folder=tmp_path, env=PLAIN)
    outputs = on_a_terminal(tmp_path), on_a_terminal(tmp_path, NO_COLOR="1"), piped.stdout + piped.stderr
    assert all("false_one" in output for output in outputs)
    assert [bool(COLOUR.search(output)) for output in outputs] == [True, False, False]


@pytest.mark.parametrize("arguments", [["--help"], ["--version"], CHECK], ids=lambda arguments: arguments[0])
def test_a_closed_pipe_ends_the_command_quietly(tmp_path, arguments):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, *arguments], cwd=tmp_path, env=PLAIN, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_output_that_cannot_be_written_is_one_message(tmp_path):
    with open(os.devnull) as read_only:
        done = subprocess.run([*COMMAND, *CHECK], cwd=tmp_path, env=PLAIN, stdout=read_only, stderr=subprocess.PIPE)
    assert done.returncode == 2 and done.stderr.startswith(b"lakatos: ") and done.stderr.count(b"\n") == 1


def test_the_version_is_that_of_the_package(tmp_path):
    assert run("--version", folder=tmp_path).stdout == f"lakatos {version('lakatos')}\n"


def test_the_list_of_commands_is_not_cut_short(tmp_path):
    commands = run("--help", folder=tmp_path).stdout.partition("Commands:")[2]
    assert "discover" in commands and "..." not in commands


@pytest.mark.parametrize(("typed", "offered"), [("di", "discover"), ("check --ce", "--certify"), ("export le", "lean")])
def test_the_shell_completes(tmp_path, typed, offered):
    asking = {"COMP_WORDS": f"lakatos {typed}", "COMP_CWORD": str(len(typed.split()))}
    assert run(folder=tmp_path, env=PLAIN | asking | {"_LAKATOS_COMPLETE": "complete_bash"}).stdout == f"{offered}\n"
