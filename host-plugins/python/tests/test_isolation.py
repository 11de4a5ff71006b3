import os
import signal
from pathlib import Path

import cadreview


def test_the_engine_takes_neither_the_hosts_descriptors_nor_its_signal_settings():
    cadreview.close()
    reading, writing = os.pipe()
    os.set_inheritable(writing, True)
    os.set_blocking(reading, False)
    handler = signal.signal(signal.SIGTERM, signal.SIG_IGN)
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGTERM})
    try:
        cadreview.render(b"cube(1);", format="stl")
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        signal.signal(signal.SIGTERM, handler)
        os.close(writing)

    # While the waiting engine held the other end, this would raise BlockingIOError.
    assert os.read(reading, 1) == b""
    os.close(reading)
    [engine] = [path.read_text() for path in Path("/proc").glob("[0-9]*/status") if is_our_engine(path)]
    status = dict(line.split(":", 1) for line in engine.splitlines())
    assert int(status["SigBlk"], 16) == 0 and not int(status["SigIgn"], 16) >> (signal.SIGTERM - 1) & 1
    cadreview.close()


def is_our_engine(status):
    try:
        text = status.read_text()
    except OSError:
        return False
    return "Name:\tcadreview" in text and f"\nPPid:\t{os.getpid()}\n" in text
