"""The main loop of a worker process: a call in, its result out."""

from __future__ import annotations

import importlib
import sys
from multiprocessing.connection import Connection


def serve(connection: Connection) -> None:
    connection.send("ready")
    while True:
        try:
            function, args = connection.recv()
            connection.send((True, function(*args)))
        except EOFError:
            return
        except Exception as error:
            connection.send((False, f"failed with {type(error).__name__}: {error}"[:500]))


if __name__ == "__main__":
    for module in sys.argv[2:]:
        importlib.import_module(module)
    serve(Connection(int(sys.argv[1])))
