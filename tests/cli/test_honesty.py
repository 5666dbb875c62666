"""Nothing is dropped, assumed or overflowed without a word, and every job can be stopped."""
import os
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest

from conftest import DEVICE


def test_an_option_that_a_later_one_overrides_is_named(cli, normal):
    data = normal((16, 16))
    assert cli.array("fft", data, "--roi", "0:8", "--roi", "0:4").shape == (16, 4)
    assert cli.report["notices"] == ["--roi is given 2 times, and only the last counts: 0:4"]
    notched = cli.json("filter", data, "--notch", "1,2,1", "--notch", "3,2,1", "--soft", 1, "--soft", 1)
    assert notched["notices"] == []


def test_a_profile_averages_its_regions(cli, normal):
    data = normal((40, 60)) * np.arange(60)
    left, right = (np.array(cli.json("profile", data, "--roi", box)["psd"]) for box in ("0:30", "30:60"))
    both = cli.json("profile", data, "--roi", "0:30", "--roi", "30:60")
    assert both["psd"] == pytest.approx((left + right) / 2)


def test_a_stack_that_is_taken_for_a_volume_says_so(cli, normal):
    stack = normal((20, 32, 32))
    tiled = cli.json("profile", stack, "--tile", 16)
    assert "volume, over z,y,x, and tiled along each" in tiled["notices"][0]
    assert "volume" in cli.json("filter", stack, "--low-pass", "4px")["notices"][0]
    assert cli.json("profile", stack, "--axes", "z,y,x")["notices"] == []


@pytest.mark.parametrize("cutoff", ["8Hz", "0.008kHz", "125ms", "0.125s"])
def test_a_cut_off_keeps_the_factor_of_its_unit(cli, close, cutoff):
    slow, fast = (np.cos(2 * np.pi * hertz * np.arange(100) / 50) for hertz in (2, 15))
    close(cli.array("filter", slow + fast, "--spacing", "20ms", "--low-pass", cutoff), slow)


def test_large_integers_still_go_to_a_format_without_doubles(cli, normal):
    counts = (1e9 + 10 * normal((16, 16))).astype("i4")
    report = cli.json("filter", counts, "--high-pass", "4px", "-o", "out.mrc")
    assert report["precision"] == "double" and "single precision" in report["notices"][0]


def test_an_overflow_leaves_no_file(cli, normal):
    heights = normal((32, 32)).astype("f4")
    heights[:9, :9] = -3.4e38
    assert "--precision double" in cli.error(1, "filter", heights, "--low-pass", "4px", "-o", "out.npy")
    assert "overflows" in cli.error(1, "convert", normal(5) * 1e40, "--precision", "single", "-o", "out.npy")
    assert not Path("out.npy").exists()


def test_a_saved_mean_of_magnitudes_is_not_measured_as_power(cli, normal):
    cli.json("fft", normal((64, 64)), "--tile", 16, "--part", "magnitude", "-o", "mean.tif")
    assert "mean of magnitudes" in cli.error(1, "profile", "mean.tif")


def test_raw_options_go_to_the_files_without_a_header(cli, normal):
    field = normal((24, 32)).astype("f4")
    field.tofile("raw.bin")
    layout = "--shape", "24x32", "--dtype", "float32"
    assert cli.json("correlate", field, "raw.bin", *layout)["shift"] == [0, 0]
    with_header, raw = cli.json("profile", field, "raw.bin", *layout)["files"]
    assert with_header["psd"] == pytest.approx(raw["psd"], abs=1e-6)


def test_a_job_of_hours_stops_on_ctrl_c_and_leaves_nothing(cli, normal):
    np.save("long.npy", abs(normal(8_000_000)).astype("f4"))
    job = subprocess.Popen([cli.program, "deconvolve", "long.npy", "--psf-sigma", "3px", "--iterations",
                            "100000", "-o", "out.npy", "--device", DEVICE], stderr=subprocess.PIPE, text=True)
    try:
        ticks = 2 * os.sysconf("SC_CLK_TCK")
        while job.poll() is None and int(Path(f"/proc/{job.pid}/stat").read_text().split()[13]) < ticks:
            time.sleep(0.05)
        job.send_signal(signal.SIGINT)
        assert "Cancelled" in job.communicate(timeout=60)[1]
    finally:
        job.kill()
    assert os.listdir() == ["long.npy"]
