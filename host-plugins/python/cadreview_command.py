"""The `cadreview` command of the wheel. It stands outside the package, since importing that would slow every start."""

import os
import signal
import sys


def main() -> None:
    program = os.path.join(os.path.dirname(__file__), "cadreview", "bundled", "cadreview")
    if os.name == "posix":
        os.execv(program, [program, *sys.argv[1:]])

    import subprocess

    # Windows cannot replace a process. Ctrl-C reaches both, and is for the command to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.exit(subprocess.call([f"{program}.exe", *sys.argv[1:]]))
