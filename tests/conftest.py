import signal
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parent / "support"))


@pytest.fixture
def lose_library(monkeypatch):
    """Calling it makes the package one that was installed alone."""
    from skerry import library

    uncached = library.load.__wrapped__

    def lose():
        monkeypatch.setenv("SKERRY_LIBRARY", "/no/such/libskerry.so")
        monkeypatch.setattr(library, "load", uncached)

    return lose


# A job that is started in the background ignores these, and the tests that send them would wait for ever.
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)
