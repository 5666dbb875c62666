"""Calls into the engine's module; entry.cpp is the other side. This needs only the standard library."""
import atexit
import ctypes
import json
import os
import weakref
from pathlib import Path
from typing import Any


class Error(Exception):
    """What `fscope` would report as an error, in the same words."""

    __module__ = "fourierscope"


class Notice(UserWarning):
    """What `fscope` would print as a note: a reason to look twice at a result."""

    __module__ = "fourierscope"


def find_prefix() -> Path:
    """The folder with bin and lib: the package itself in a wheel, and else one above it."""
    for folder in Path(__file__).resolve().parents:
        if (folder / "lib/fourierscope/python.so").exists():
            return folder
    raise ImportError("fourierscope has not been built; install it with `pip install .`")


PREFIX = find_prefix()
library = ctypes.CDLL(str(PREFIX / "lib/fourierscope/python.so"))
library.fscopeStart.argtypes = ctypes.c_char_p, ctypes.c_int, ctypes.POINTER(ctypes.c_char_p)
library.fscopeStart.restype = ctypes.c_void_p
library.fscopeReply.argtypes = ctypes.c_void_p, ctypes.c_int
library.fscopeReply.restype = ctypes.c_char_p
library.fscopeStop.argtypes = library.fscopeFree.argtypes = [ctypes.c_void_p]


class Call:
    """Runs a request to its end. The arrays of its reply live as long as it does."""

    running: "weakref.WeakSet[Call]" = weakref.WeakSet()

    def __init__(self, request: dict[str, Any], words: list[bytes]) -> None:
        if any(b"\0" in word for word in words):
            raise Error("a name or a value holds a null character")
        text = json.dumps({"arrays": {}, "kept": "", **request}).encode()
        self.handle = None
        try:
            self.handle = library.fscopeStart(text, len(words), (ctypes.c_char_p * len(words))(*words))
            if not self.handle:
                raise Error("the system has no thread or memory left for the call")
            # At exit, its arrays may still be in use.
            weakref.finalize(self, library.fscopeFree, self.handle).atexit = False
            Call.running.add(self)
            while (reply := library.fscopeReply(self.handle, 50)) is None:
                pass  # Python handles signals between these calls.
        finally:
            self.stop()
            Call.running.discard(self)
        self.reply: dict[str, Any] = json.loads(reply)
        if "error" in self.reply:
            raise Error(self.reply["error"])

    def stop(self) -> None:
        """Returns once the engine has let go of the caller's arrays."""
        if self.handle:
            library.fscopeStop(self.handle)


@atexit.register
def stop_calls_of_daemon_threads() -> None:
    for call in list(Call.running):
        call.stop()


def after_fork() -> None:
    Call.running.clear()
    library.fscopeAfterFork()


os.register_at_fork(after_in_child=after_fork)
