"""Runs `fourierscope` on an X server and a window manager of the tests' own, and works it as a user would."""
import os
import re
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np
import pytest
from PIL import ImageGrab

PROGRAMS = Path(os.environ.get("FSCOPE", Path(__file__).resolve().parents[2] / "build/bin/fscope")).parent
PATIENCE = 60  # Seconds, which only a failing test spends.
# What a desktop's panels would take, above and below.
OPENBOX_SETTINGS = """<openbox_config xmlns="http://openbox.org/3.4/rc">
<margins><top>28</top><bottom>40</bottom></margins></openbox_config>"""


def wait_for(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, f"waited in vain for {what() if callable(what) else what}"
        time.sleep(0.02)
    return found


@contextmanager
def running(words, **options):
    with subprocess.Popen(words, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def private_environment(home, runtime):
    """Nothing of the user's own desktop or settings."""
    kept = {name: value for name, value in os.environ.items() if name.endswith("SAN_OPTIONS")}
    return {**kept, "PATH": f"{PROGRAMS}:{os.environ['PATH']}", "HOME": str(home), "LANG": "C.UTF-8",
            "XDG_RUNTIME_DIR": runtime, "XDG_CACHE_HOME": runtime, "DBUS_SESSION_BUS_ADDRESS": "disabled:"}


class User:
    wait_for = staticmethod(wait_for)

    def __init__(self, stack, folder):
        self.stack = stack
        self.folder = folder
        self.state = folder / "home/.local/share/fourierscope"
        (folder / "home").mkdir()
        # A socket's path must be short.
        self.runtime = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self.environment = private_environment(folder / "home", str(self.runtime))

    def spawn(self, *words, **options):
        return self.stack.enter_context(running(words, env=self.environment, cwd=self.folder, **options))

    def call(self, *words, **options):
        return subprocess.run(words, env=self.environment, cwd=self.folder, capture_output=True, text=True,
                              errors="replace", timeout=PATIENCE, **options)

    def sit_at(self, width=1366, height=768):
        """Starts a desktop. Keys do not repeat on it, however late their release comes."""
        self.environment.pop("DISPLAY", None)
        server = self.spawn("Xvfb", "-displayfd", "1", "-screen", "0", f"{width}x{height}x24", "-nolisten",
                            "tcp", "-noreset", "-ardelay", "60000", stdout=subprocess.PIPE, text=True)
        self.environment["DISPLAY"] = f":{int(server.stdout.readline())}"
        (self.runtime / "openbox.xml").write_text(OPENBOX_SETTINGS)
        ready = self.runtime / f"ready{server.pid}"
        self.spawn("openbox", "--config-file", self.runtime / "openbox.xml", "--startup", f"touch {ready}",
                   stderr=subprocess.DEVNULL)
        wait_for(ready.exists, "the window manager")

    def start(self, *words, shows="FourierScope"):
        program = self.spawn("fourierscope", "--device", "cpu", *words)
        wait_for(lambda: self.xdotool("getwindowfocus", "getwindowpid") == str(program.pid), "the window")
        self.sees(shows)
        return program

    def quit(self, program):
        self.keys("ctrl+q")
        assert program.wait(PATIENCE) == 0

    def xdotool(self, *words):
        return self.call("xdotool", *map(str, words)).stdout.strip()

    def title(self):
        return self.xdotool("getwindowfocus", "getwindowname").removesuffix(" — FourierScope")

    def sees(self, title):
        """Waits until the keyboard goes to the dialog of this title, or to the window of this file."""
        wait_for(lambda: self.title() == title, lambda: f"'{title}', at '{self.title()}'")

    def keys(self, keys, shows=None):
        self.xdotool("key", *keys.split())
        if shows is not None:
            self.sees(shows)

    def type(self, words):
        self.xdotool("type", "--delay", 2, "--", words)

    def answer(self, words, shows):
        self.type(words)
        self.keys("Return", shows)

    def written(self, name):
        """Files appear whole, so one that is there can be read."""
        wait_for((self.folder / name).exists, name)
        return self.folder / name

    def export(self, name):
        """What the Export dialog offers first for the current file."""
        window = self.title()
        self.keys("ctrl+e", "Export at full resolution")
        self.answer(name, window)
        return np.load(self.written(name))

    def screen(self):
        return np.asarray(ImageGrab.grab(xdisplay=self.environment["DISPLAY"]), dtype=int)

    def numbers(self, *words):
        return [int(word) for word in re.findall(r"\d+", self.call("xprop", *words).stdout.split("=")[-1])]

    def work_area(self):
        """As the others: left, top, right and bottom."""
        left, top, width, height = self.numbers("-root", "_NET_WORKAREA")[:4]
        return np.array([left, top, left + width, top + height])

    def inside(self):
        facts = self.call("xwininfo", "-id", self.xdotool("getwindowfocus")).stdout
        left, top, width, height = (int(re.search(rf"{name}: +(-?\d+)", facts)[1]) for name in
                                    ("Absolute upper-left X", "Absolute upper-left Y", "Width", "Height"))
        return np.array([left, top, left + width, top + height])

    def frame(self):
        left, right, top, bottom = self.numbers("-id", self.xdotool("getwindowfocus"), "_NET_FRAME_EXTENTS")
        return self.inside() + [-left, -top, right, bottom]

    def spectrum_pixels(self):
        """Waits for a picture in the dark end of viridis, and gives its rows and columns on the screen."""
        def find():
            red, green, blue = np.moveaxis(self.screen(), -1, 0)
            rows, columns = np.nonzero((abs(red - 68) < 8) & (blue - green > 60) & (blue < 140))
            return (rows, columns) if len(rows) > 400 else None
        return wait_for(find, "a spectrum")


@pytest.fixture
def user(tmp_path):
    with ExitStack() as stack:
        yield User(stack, tmp_path)


@pytest.fixture
def image(tmp_path):
    """The samples of image.npy: a wave of period 5 along x, in noise."""
    samples = 10 + 3 * np.cos(2 * np.pi * np.arange(45) / 5) + np.random.default_rng(1).normal(size=(37, 45))
    np.save(tmp_path / "image.npy", samples.astype(np.float32))
    return samples
