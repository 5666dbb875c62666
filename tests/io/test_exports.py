"""What a saved spectrum records, what a format cannot hold, and what a failed export leaves."""
import json
import resource
import signal
import subprocess
import time
from pathlib import Path

import h5py
import numpy as np
import pytest
import tifffile

from conftest import PROGRAM


def record_of(path):
    if path.endswith(".h5"):
        with h5py.File(path) as file:
            return json.loads(file["data"].attrs["fourierscope"])
    with tifffile.TiffFile(path) as file:
        return json.loads(file.imagej_metadata["fourierscope"])


@pytest.mark.parametrize("name", ["s.h5", "s.tif"])
def test_other_programs_can_read_the_record(fscope, ramp, name):
    np.save("a.npy", ramp)
    fscope.run("fft", "a.npy", "--axes", "y,x", "--shift", "--window", "hann", "--norm", "ortho", "-o", name)
    record = record_of(name)
    assert record["version"] == 1
    facts = {"axes": [1, 2], "norm": "ortho", "shifted": True, "window": "hann", "original_shape": [5, 4, 6]}
    assert {key: record["spectrum"][key] for key in facts} == facts
    fscope.check_scales(name, [None, 1 / 4, 1 / 6], [None, "1/px", "1/px"])


@pytest.mark.parametrize("command, spacing, step", [
    ("fft", "3,2,0.25nm", 1 / 1.5), ("fft", "3nm,2nm,0.5/nm", 0.5), ("dct", "3,2,0.25nm", 1 / 3)])
def test_the_spacing_of_a_saved_spectrum_can_be_corrected(fscope, ramp, command, spacing, step):
    np.save("a.npy", ramp)
    fscope.run(command, "a.npy", "--axes", "x", "--spacing", "7um", "-o", "s.h5")
    fscope.check_scales("s.h5", [3, 2, step], ["nm", "nm", "1/nm"], "--spacing", spacing)
    fscope.run(command, "s.h5", "--inverse", "--spacing", spacing, "-o", "back.h5")
    fscope.check_scales("back.h5", [3, 2, 1 / 3 if "/" in spacing else 0.25], ["nm"] * 3)


@pytest.mark.parametrize("options", [
    ["--part", "psd", "--tile", "4"], ["--part", "power", "--average", "--axes", "y,x", "--half"],
    ["--part", "phase", "--pad", "fast", "--roi", "1:10,0:11"]])
def test_every_kind_of_spectrum_opens_again(fscope, noise, options):
    np.save("a.npy", noise((5, 11, 13), "f4"))
    for name in "s.npy", "s.h5", "s.tif":
        fscope.run("fft", "a.npy", *options, "-o", name)
        fscope.check(name, np.load("s.npy"))
        assert "plain data" not in fscope.notices


@pytest.mark.parametrize("change, cause", [
    ({"version": 2}, "update FourierScope"), ({"calibration": []}, "one entry per axis"),
    ({"spectrum": {"axes": [7]}}, "axes are not those of the data")])
def test_a_record_that_cannot_be_trusted(fscope, ramp, change, cause):
    fscope.write(ramp, "a.h5")
    record = {**record_of("a.h5"), **change}
    with h5py.File("a.h5", "r+") as file:
        file["data"].attrs["fourierscope"] = json.dumps(record)
    assert cause in fscope.refusal("a.h5")


@pytest.mark.parametrize("name, shape, dtype, cause", [
    ("b.fits", (3, 5), "c8", "FITS cannot hold complex64"), ("b.mrc", (3, 5), "f8", "or single precision"),
    ("b.mrc", (3, 5), "c16", "MRC cannot hold complex128"), ("b.csv", (2, 3, 4, 5), "f4", "at most 2 axes")])
def test_a_format_that_cannot_hold_the_data_names_one_that_can(fscope, name, shape, dtype, cause):
    np.save("a.npy", np.ones(shape, dtype))
    done = fscope.call("convert", "a.npy", "-o", name)
    assert done.returncode == 1 and cause in done.stderr and "use .npy, .h5 or .tif" in done.stderr
    assert [path.name for path in Path().iterdir()] == ["a.npy"]


@pytest.mark.parametrize("extension", "npy tif h5 mat fits mrc nii nii.gz png csv raw".split())
def test_a_full_disk_leaves_the_earlier_file(fscope, noise, extension):
    path = fscope.write(noise((150, 160), "u2"), f"a.{extension}")
    size = path.stat().st_size
    path.write_text("earlier")
    for room in 100, size // 2, size - 1:
        def limit_files():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
        done = fscope.call("convert", "written.npy", "-o", path, preexec_fn=limit_files)
        assert done.returncode == 1 and f"{path.name}: cannot be written: File too large" in done.stderr
        assert path.read_text() == "earlier"
        assert {entry.name for entry in Path().iterdir()} == {path.name, "written.npy"}


def test_a_kill_leaves_the_earlier_file(fscope, noise):
    np.save("a.npy", noise((2000, 2000), "f8"))
    Path("b.nii.gz").write_text("earlier")
    with subprocess.Popen([PROGRAM, "convert", "a.npy", "-o", "b.nii.gz"]) as process:
        while process.poll() is None and not any(part.stat().st_size for part in Path().glob(".*.part")):
            time.sleep(0.001)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    assert Path("b.nii.gz").read_text() == "earlier"
