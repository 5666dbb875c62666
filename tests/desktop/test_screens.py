"""The window fits whatever screen there is, and says so if there is none."""
import json
import subprocess

import numpy as np
import pytest


def assert_fits(user):
    def fits():
        spare = (user.frame() - user.work_area()) * [1, 1, -1, -1]
        return (spare >= 0).all()
    user.wait_for(fits, lambda: f"{user.frame()} to lie in {user.work_area()}")


def assert_reads_out(user, scale=1):
    """Pointing at the spectrum puts text into the window's last line, in stronger ink than the hint's."""
    def has_ink():
        left, _, right, bottom = user.inside()
        line = user.screen()[bottom - 18 * scale:bottom - 4 * scale, left + 8:(left + right) // 3]
        return np.ptp(line) > 175

    def point():
        rows, columns = user.spectrum_pixels()
        user.xdotool("mousemove", int(np.median(columns)), int(np.median(rows)), "mousemove_relative", 1, 0)
        return has_ink()
    user.xdotool("mousemove", 0, 0)
    user.wait_for(lambda: not has_ink(), "an empty readout")
    user.wait_for(point, "the readout")


@pytest.mark.parametrize("width, height, scale", [(1366, 768, 1), (1600, 1000, 1), (1920, 1080, 2)])
def test_the_first_window_fits_with_each_panel(user, width, height, scale):
    np.save(user.folder / "four.npy", np.random.default_rng(4).normal(size=(5, 9, 16, 17)))
    user.sit_at(width, height)
    user.environment["QT_SCALE_FACTOR"] = str(scale)
    user.start("four.npy", "missing.tif", shows="four.npy")
    for panel in "1234678":
        user.keys(f"ctrl+{panel}")
        assert_reads_out(user, scale)
        assert_fits(user)
    user.keys("F1", "Mouse and keys")
    assert_fits(user)


@pytest.mark.parametrize("large", [(1600, 900), (2560, 1440)])
def test_a_window_from_a_larger_screen_fits(user, image, large):
    user.sit_at(*large)
    program = user.start("image.npy", "--size", "1500x800", shows="image.npy")
    user.quit(program)
    user.sit_at(1366, 768)
    user.start("image.npy", shows="image.npy")
    assert_reads_out(user)
    assert_fits(user)


def test_a_window_that_fits_comes_back_where_it_was(user):
    user.sit_at()
    program = user.start("--size", "900x600")
    before = user.frame()
    user.quit(program)
    user.start()
    user.wait_for(lambda: (user.frame() == before).all(), lambda: f"{user.frame()} to be {before}")


def test_it_runs_under_wayland_without_x(user, image):
    user.spawn("weston", "--backend=headless-backend.so", "--socket=test", "--no-config",
               "--shell=kiosk-shell.so", stderr=subprocess.DEVNULL)
    user.wait_for((user.runtime / "test").exists, "the compositor")
    user.environment.update(WAYLAND_DISPLAY="test", WAYLAND_DEBUG="client")
    log = user.folder / "protocol.log"
    with log.open("w") as stream:
        program = user.spawn("fourierscope", "--device", "cpu", "image.npy", stderr=stream)
    for request in ('set_title("image.npy', "attach(wl_buffer"):
        user.wait_for(lambda: program.poll() is not None or request in log.read_text(), request)
    assert program.poll() is None, log.read_text()
    settings = json.loads(user.written("home/.config/fourierscope/settings.json").read_text())
    assert settings["recent_files"] == [str(user.folder / "image.npy")]


@pytest.mark.parametrize("name, value", [("WAYLAND_DISPLAY", "dead"), ("QT_QPA_PLATFORM", "absent")])
def test_a_platform_that_cannot_start_is_named(user, name, value):
    user.environment[name] = value
    done = user.call("fourierscope", "--device", "cpu")
    assert done.returncode == 1
    assert f"{name}={value}" in done.stderr.splitlines()[-1]


def test_an_x_display_that_cannot_be_used_is_named(user):
    user.sit_at()
    user.environment["DISPLAY"] += ".7"  # The server has one screen.
    done = user.call("fourierscope", "--device", "cpu")
    assert done.returncode == 1
    assert f"DISPLAY={user.environment['DISPLAY']}" in done.stderr.splitlines()[-1]
