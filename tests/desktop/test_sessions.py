"""No way of closing a file or ending a run loses steps."""
import shutil
from pathlib import Path

import numpy as np
import pytest


def mean_in(magnitude):
    return magnitude[magnitude.shape[0] // 2, magnitude.shape[1] // 2] / magnitude.size


def test_a_closed_file_comes_back_with_a_mask_that_the_mouse_drew(user, image):
    user.sit_at()
    program = user.start("image.npy", shows="image.npy")
    before = np.median(user.spectrum_pixels()[1])
    user.keys("f")  # Alone, the spectrum keeps its place when a tool is picked.
    user.wait_for(lambda: np.median(user.spectrum_pixels()[1]) < before - 100, "the enlarged spectrum")
    rows, columns = user.spectrum_pixels()
    user.keys("o")
    user.xdotool("mousemove", int(np.median(columns)), int(np.percentile(rows, 40)), "click", 1)
    filtered = user.export("filtered.npy")
    assert filtered.mean() == pytest.approx(image.mean(), rel=1e-5)
    highest = (18, 22)
    assert abs(np.fft.fft2(filtered)[highest]) < abs(np.fft.fft2(image)[highest]) / 100
    user.keys("ctrl+w", "FourierScope")
    user.keys("ctrl+shift+t", "image.npy")
    np.testing.assert_array_equal(user.export("again.npy"), filtered)
    user.keys("ctrl+w", "FourierScope")
    user.quit(program)
    user.start()
    user.keys("alt+f d Return", "image.npy")
    np.testing.assert_array_equal(user.export("later.npy"), filtered)


def test_sessions_outlast_a_second_window_a_crash_and_an_empty_run(user, image):
    np.save(user.folder / "other.npy", image)
    user.sit_at()
    crashing = user.start("image.npy", shows="image.npy")
    user.keys("d")
    user.wait_for(lambda: any("detrend" in copy.read_text() for copy in user.state.glob("unsaved-*.fsw")),
                  "the copy of the work")
    user.quit(user.start("other.npy", shows="other.npy"))
    crashing.kill()
    crashing.wait()
    user.quit(user.start())
    user.start()
    user.keys("alt+f i Return", "other.npy")
    assert mean_in(user.export("kept.npy")) == pytest.approx(image.mean(), rel=1e-5)
    user.keys("alt+f i Down Return", "image.npy")
    assert mean_in(user.export("detrended.npy")) < 1e-5


@pytest.mark.parametrize("version", [1, 2])
def test_the_window_starts_on_the_settings_of_every_version(user, version):
    saved = Path(__file__).parents[1] / f"fixtures/settings/version-{version}.json"
    (user.folder / "home/.config/fourierscope").mkdir(parents=True)
    shutil.copy(saved, user.folder / "home/.config/fourierscope/settings.json")
    user.sit_at()
    user.quit(user.start())
