"""A plugin that runs SciPy's own tests of scipy.fft on our backend, and counts the calls that it took."""
import collections
import multiprocessing
import os

import fourierscope as fs
import scipy.fft

CALLS = collections.Counter()


class Counting:
    __ua_domain__ = fs.scipy_backend.__ua_domain__
    backend = fs.scipy_backend(device=os.environ.get("FSCOPE_TEST_DEVICE", "cpu"))

    def __ua_function__(self, method, arguments, keywords):
        result = self.backend.__ua_function__(method, arguments, keywords)
        CALLS["declined" if result is NotImplemented else "taken"] += 1
        return result


scipy.fft.register_backend(Counting())
scipy.fft.set_global_backend("scipy", try_last=True)


def pytest_configure():
    """One test wants the same bits from other processes, so those need the backend too."""
    multiprocessing.set_start_method("forkserver")
    multiprocessing.set_forkserver_preload([__name__])


def pytest_terminal_summary(terminalreporter):
    terminalreporter.write_line(f"taken {CALLS['taken']}, declined {CALLS['declined']}")
