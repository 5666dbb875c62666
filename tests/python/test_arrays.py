"""What goes in and comes out, whatever its layout."""
import gc
import os
import pickle
import time
from pathlib import Path

import fourierscope as fs
import numpy as np
import pytest


def misaligned(values):
    room = np.frombuffer(bytearray(values.nbytes + 1), values.dtype, offset=1).reshape(values.shape)
    room[...] = values
    return room


LAYOUTS = [lambda a: a, np.asfortranarray, lambda a: a[::-1, ::2], lambda a: a.astype(a.dtype.newbyteorder()),
           misaligned, lambda a: np.broadcast_to(a[0], a.shape), lambda a: a[None, :, None],
           lambda a: a.tolist()]


@pytest.mark.filterwarnings("ignore:Extended precision")
@pytest.mark.parametrize("dtype", "?bBhHiIqQefdgFDG")
def test_any_type_and_layout_gives_numpys_transform(dtype, normal, close, device):
    values = abs(normal((13, 22))) * 20 // 3 + (1j * normal((13, 22)) if dtype in "FDG" else 0)
    for layout in LAYOUTS:
        data = layout(values.astype(dtype))
        close(fs.fft(data, device=device), np.fft.fftn(np.asarray(data).astype("D")), 2e-6)


def test_nothing_is_copied_and_nothing_is_changed(normal, script):
    values = normal((64, 50))
    assert np.shares_memory(fs.calibrated(values, "2nm"), values)
    fs.write("a.tif", values)
    image = fs.read("a.tif")
    assert np.shares_memory(np.asarray(image), image) and not image.flags.owndata and image.flags.writeable
    row = image[3]
    del image
    gc.collect()
    assert np.array_equal(row, values[3])

    values[2, 3] = np.nan
    with pytest.warns(fs.Notice, match="1 non-finite value was filled with zero"):
        assert fs.fft(values, nan="zero")[0, 0] == pytest.approx(np.nansum(values))
    assert np.isnan(values[2, 3])
    # The input and the output of 200 MB each, and far less beside them.
    growth = script("import resource\npeak = lambda: resource.getrusage(resource.RUSAGE_SELF).ru_maxrss\n"
                    "before = peak()\na = np.ones((50, 1000, 1000), 'f')\n"
                    "assert fs.combine(a, a[0], op='add', device='cpu')[7, 7, 7] == 2\n"
                    "print(peak() - before)")
    assert int(growth.communicate()[0]) < 480_000


def test_an_edit_in_place_is_seen(normal, close, device):
    values, mask = normal((32, 45)), np.ones((32, 45))
    for _ in range(3):
        close(fs.filter(values, mask=mask, device=device), values * mask[0, 0])
        values[3, 4] += 1
        mask *= 0.5


def test_calibration_and_a_spectrums_record_travel_while_they_hold(normal, close):
    image = fs.calibrated(normal((30, 41)), "0.5,0.25nm")
    fs.write("a.h5", image)
    assert (fs.read("a.h5").spacing, fs.read("a.h5").units) == ((0.5, 0.25), ("nm", "nm"))
    spectrum = fs.fft(image, shift=True, half=True, norm="ortho")
    assert spectrum.units == ("1/nm", "1/nm")
    for same in spectrum, spectrum.copy(), pickle.loads(pickle.dumps(spectrum)), spectrum.like(spectrum * 1):
        back = fs.fft(same, inverse=True)
        close(back, image)
        assert back.spacing == pytest.approx(image.spacing)
    spectrum *= 2
    close(fs.fft(spectrum, inverse=True), 2 * image)
    assert image[::2].spacing == image.T.spacing == image[::-1].spacing == (None, None)
    assert type(image + 1) is np.ndarray and type(image.mean()) is np.float64


def test_a_tables_signal_and_a_pictures_scale_are_as_on_the_command_line(fscope, normal):
    Path("t.csv").write_text("time (s),volts\n" + "".join(f"{n / 100},{np.sin(n)}\n" for n in range(200)))
    with pytest.warns(fs.Notice):
        signal_ = fs.read("t.csv")
    assert fs.peaks(signal_)["peaks"][0]["period"] == fscope("peaks", "t.csv")["peaks"][0]["period"]
    fs.write("a.png", (100 + 9 * normal((40, 40))).astype(np.uint8))
    fscope("filter", "a.png", "--gaussian", "1px", "-o", "theirs.png")
    fs.write("ours.png", fs.filter(fs.read("a.png"), gaussian="1px"))
    assert np.array_equal(fs.read("ours.png"), fs.read("theirs.png"))


@pytest.mark.parametrize("data, keywords, words", [
    (np.zeros((0, 3)), {}, "<array>: the shape 0x3 has an empty axis"), (3.0, {}, "has 0 axes"),
    (np.ones((2,) * 5), {}, "has 5 axes"), (None, {}, "holds no numbers"),
    (np.array(["a"]), {}, "no numbers"),
    ([[1, 2], [3]], {}, "neither a file's name nor an array"),
    ([1, np.inf], {}, "1 of 2 values is not finite"),
    (np.ma.masked_less([1, 2, 3], 2), {}, "1 of 3 values is not finite"), ("none.tif", {}, "none.tif"),
    ("a\0b", {}, "null character"), (["a.npy", "b.npy"], {}, "takes one file"),
    ("<array>", {}, r"\./<array>"),
    ([1, 2], {"dtype": "uint8"}, "says how to read a file"), ([1, 2], {"roi": np.s_[1:]}, "with an end"),
    ([1, 2], {"axes": object()}, "--axes"), ([1, 2], {"step": {"type": "none"}}, "--step"),
    (np.full(9, 3e38, "f"), {}, "overflows")])
def test_bad_input_is_an_error(data, keywords, words):
    with pytest.raises(fs.Error, match=words):
        fs.fft(data, **keywords)


def test_any_name_of_a_file(normal):
    values = normal((4, 5))
    for name in "-o.npy", "--axes=x.npy", "<result>.npy", os.fsdecode(b"caf\xe9.npy"), Path("µ m.npy"):
        fs.write(name, values)
        assert np.array_equal(np.load(name), values) and np.array_equal(fs.read(name), values)


def test_show_hands_the_window_a_calibrated_copy_and_returns(normal, monkeypatch):
    stand_in = Path("bin/fourierscope")
    stand_in.parent.mkdir()
    stand_in.write_text('#!/bin/sh\nwhile [ ! -e go ]; do sleep 0.05; done\n'
                        'cp "$1" shown.tif; echo "$1" > n; mv n name\n')
    stand_in.chmod(0o755)
    monkeypatch.setattr(fs._files, "PREFIX", Path.cwd())
    for name in "DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM":
        monkeypatch.delenv(name, raising=False)
    values = normal((3, 9, 8))
    with pytest.raises(fs.Error, match="no display"):
        fs.show(values)
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    fs.show(fs.calibrated(values, "2um"), title="../$(my) cells")
    Path("go").touch()
    deadline = time.monotonic() + 60
    while not Path("name").exists() or Path(Path("name").read_text().strip()).parent.exists():
        assert time.monotonic() < deadline, "the copy was not removed"
        time.sleep(0.05)
    assert np.array_equal(fs.read("shown.tif"), values) and fs.read("shown.tif").spacing == (2, 2, 2)
    assert Path("name").read_text().endswith("my_ cells.tif\n")
