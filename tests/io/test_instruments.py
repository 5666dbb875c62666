"""MetaImage, TIA, BART, Gwyddion and sound."""
import zlib
from pathlib import Path

import nibabel
import numpy as np
import pytest
import scipy.io.wavfile
import soundfile

from writers import SER_TYPES, gwy_field, gwy_file, meta_file, ser_file, write_file as write


def test_metaimage_in_each_layout(fscope, ramp):
    big = ramp.astype(">u2").tobytes()
    fscope.check(write("a.mha", meta_file(ramp, "MET_USHORT", "ElementByteOrderMSB = True", body=big)), ramp)
    assert "means 1 mm" in fscope.notices
    words = " ".join(map(str, ramp.ravel())).encode()
    fscope.check(write("a.mha", meta_file(ramp, "MET_LONG", "BinaryData = False", body=words)),
                 ramp.astype("i4"))
    write("my data.zraw", b"front" + zlib.compress(ramp.tobytes()))
    header = meta_file(ramp, "MET_USHORT", "CompressedData = True", "HeaderSize = 5",
                       "ElementSpacing = 1 2 3",
                       body=b"", where="my data.zraw")
    fscope.check(write("a.mhd", b"\xef\xbb\xbf" + header.replace(b"\n", b"\r\n")), ramp)
    fscope.check_scales("a.mhd", [3, 2, 1], ["mm"] * 3)
    for index, plane in enumerate(ramp):
        write(f"s{index + 1:02}.raw", bytes(index) + plane.tobytes())
    for where, body in (("s%02d.raw 1 5 1", ""), ("LIST", "".join(f"s0{n}.raw\n" for n in range(1, 6)))):
        header = meta_file(ramp, "MET_USHORT", "HeaderSize = -1", body=body.encode(), where=where)
        fscope.check(write("a.mhd", header), ramp)
    Path("s03.raw").unlink()
    assert "s03.raw: cannot be opened" in fscope.refusal("a.mhd")


@pytest.mark.parametrize("name", ["out.mha", "out.mhd"])
def test_metaimage_keeps_its_place(fscope, ramp, name):
    write("a.mha", meta_file(ramp, "MET_USHORT", "ElementSpacing = 1 2 3", "Offset = 10 20 30",
                             "TransformMatrix = 0.6 0.8 0 -0.8 0.6 0 0 0 1"))
    fscope.run("convert", "a.mha", "--roi", "1:4,0:6", "-o", name)
    fscope.check(name, ramp[:, 1:])
    fscope.run("convert", name, "-o", "a.nii")
    # The columns are the steps along x, y and z, turned from left and back to right and front.
    np.testing.assert_allclose(nibabel.load("a.nii").affine[:3],
                               [[-0.6, 1.6, 0, -8.4], [-0.8, -1.2, 0, -21.2], [0, 0, 3, 30]], atol=1e-5)


def test_metaimage_invents_no_spacing(fscope, ramp):
    fscope.check_scales(fscope.write(ramp, "a.mha"), [None] * 3, [None] * 3)
    written = fscope.write(ramp, "a.mha", "--spacing", "0.5s,2um,4um")
    fscope.check_scales(written, [0.5, 0.002, 0.004], ["s", "mm", "mm"])


@pytest.mark.parametrize("wide", [False, True])
@pytest.mark.parametrize("dtype", SER_TYPES)
def test_tia_series(fscope, noise, dtype, wide):
    data = noise((3, 5, 7), dtype)
    fscope.check(write("a.ser", ser_file(data, [2e-10, 3e-10], wide=wide)), data)
    fscope.check_scales("a.ser", [None, 0.2, 0.3], [None, "nm", "nm"])


def test_tia_scans_patterns_and_settings(fscope, ramp):
    scan = [(2, 4e-9, "meters"), (10, 5e-9, "meters")]
    fscope.check(write("a.ser", ser_file(ramp.reshape(20, 6), [0.5], scan)), ramp.reshape(10, 2, 6))
    fscope.check_scales("a.ser", [5, 4, 0.5], ["nm", "nm", "eV"])
    fscope.check(write("a.ser", ser_file(ramp.reshape(20, 6), [0.5], scan, rows_first=False)),
                 ramp.reshape(2, 10, 6))
    fscope.check(write("b_1.ser", ser_file(ramp, [1e8, 1e8], total=9)), ramp)
    assert "stopped after 5 of 9" in fscope.notices
    write("b.emi", b"JK\0\2\0\0\0\0\4M<AcceleratingVoltage>300000</AcceleratingVoltage>"
                   b"<Label>Defocus</Label><Value>-2</Value><Unit>um</Unit>")
    fscope.check_scales("b.emi", [None, 0.1, 0.1], [None, "1/nm", "1/nm"])
    described = fscope.describe("b_1.ser")
    assert (described["voltage (kV)"], described["Defocus"]) == ("300", "-2 um")
    write("b_2.ser", ser_file(ramp[:1], [1e-9, 1e-9]))
    assert "b_2.ser" in fscope.refusal("b.emi")
    fscope.check("b.emi", ramp[0], "--dataset", "2")
    assert "c_1.ser, which is not beside it" in fscope.refusal(Path("b.emi").rename("c.emi"))


def test_bart_is_in_fortran_order(fscope, noise):
    data = noise((7, 5, 1, 3), "c8")
    write("k.cfl", data.tobytes(order="F"))
    assert "its header k.hdr" in fscope.refusal("k.cfl")
    write("k.hdr", "# Dimensions\n7 5 1 3 1 1 \n# Creator\nBART\n")
    for name in ("k.cfl", "k.hdr"):
        fscope.check(name, data.T.squeeze())
    fscope.run("convert", "k.cfl", "-o", "out.cfl")
    assert Path("out.cfl").read_bytes() == Path("k.cfl").read_bytes()
    assert Path("out.hdr").read_text().split()[2:7] == ["7", "5", "1", "3", "1"]
    for content, cause in ((bytes(839), "cut short"), (bytes(848), "the header describes 840")):
        assert cause in fscope.refusal(write("k.cfl", content))


def test_gwyddion_channels_are_datasets(fscope, noise):
    first, second, volume = noise((3, 5), "f8"), noise((4, 2), "f8"), noise((2, 3, 5), "f8")
    brick = {"xres": 5, "yres": 3, "zres": 2, "xreal": 5.0, "yreal": 6.0, "zreal": 8.0, "data": volume}
    write("a.gwy", gwy_file({"/0/data": gwy_field(first, 1e-6, 3e-7), "/0/data/title": "Höhe",
                             "/0/mask": gwy_field(first, 1.0, 1.0), "/3/data": gwy_field(second, 4e-5, 4e-5),
                             "/0/meta": ("GwyContainer", {"Tip": "new"}), "/brick/0": ("GwyBrick", brick)}))
    assert "holds 3 arrays" in fscope.refusal("a.gwy")
    fscope.check("a.gwy", first, "--dataset", "Höhe")
    fscope.check_scales("a.gwy", [100, 200], ["nm", "nm"], "--dataset", "Höhe")
    assert fscope.describe("a.gwy", "Höhe")["Tip"] == "new"
    fscope.check("a.gwy", second, "--dataset", "/3/data")
    fscope.check("a.gwy", volume, "--dataset", "/brick/0")


@pytest.mark.parametrize("dtype", ["u1", "i2", "i4", "f4", "f8"])
def test_wave_values_are_as_stored(fscope, noise, dtype):
    data = noise((5001, 2), dtype)
    scipy.io.wavfile.write("a.wav", 44100, data)
    fscope.check("a.wav", data[:, 1], "--channel", "1")
    fscope.check_scales("a.wav", [1 / 44100], ["s"])


@pytest.mark.parametrize("name", ["a.wav", "a.flac"])
def test_sound_of_24_bits(fscope, noise, name):
    data = noise(9001, "i4") >> 8
    soundfile.write(name, data << 8, 96000, "PCM_24")
    fscope.check(name, data)
    fscope.check_cuts(Path(name), spare=1)
