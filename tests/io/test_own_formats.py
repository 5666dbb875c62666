"""DigitalMicrograph, NRRD, old MRC, Netpbm, raw files and folders, on files made from their descriptions."""
import gzip
import struct
from pathlib import Path

import numpy as np
import pytest
import tifffile
from PIL import Image

from writers import DM_IMAGE_TYPES, NRRD_TYPES, dm_file, dm_image, nrrd_file


def write(name, content):
    Path(name).write_bytes(content)
    return name


@pytest.mark.parametrize("dtype", DM_IMAGE_TYPES)
@pytest.mark.parametrize("version, order", [(3, ">"), (4, "<")])
def test_dm_types(fscope, noise, dtype, version, order):
    data = noise((3, 5, 7), dtype)
    fscope.check(write("a.dm", dm_file([dm_image(data)], version, order)), data)


def test_dm_calibration_and_several_images(fscope, ramp):
    first = dm_image(ramp, [(1, ""), (2, "Å"), (0.1, "1/µm")])
    write("a.dm4", dm_file([first]))
    fscope.check_scales("a.dm4", [None, 2, 0.1], [None, "A", "1/um"])
    write("a.dm4", dm_file([first, dm_image(ramp[2], name="survey")]))
    assert "1  (4x6 survey)" in fscope.refusal("a.dm4")
    fscope.check("a.dm4", ramp[2], "--dataset", "1")


def test_dm_colour(fscope, noise):
    bgra = noise((5, 7, 4), "u1")
    write("a.dm3", dm_file([dm_image(bgra.view("i4")[..., 0], code=23)]))
    fscope.check("a.dm3", bgra[..., 2], "--channel", "red")


@pytest.mark.parametrize("dtype, encoding", [(dtype, "raw") for dtype in NRRD_TYPES] + [
    (">f4", "gzip"), (">i2", "raw"), ("i4", "ascii"), ("f8", "ascii")])
def test_nrrd_types(fscope, noise, dtype, encoding):
    data = noise((3, 5, 7), dtype)
    fscope.check(write("a.nrrd", nrrd_file(data, encoding=encoding)), data)


@pytest.mark.parametrize("dtype, values", [("i8", [-2**63, 2**53 + 1]), ("u8", [2**64 - 1, 2**60 + 1])])
def test_integers_in_text_are_not_rounded(fscope, dtype, values):
    data = np.array([values, [0, 1]], dtype)
    assert fscope.read(write("a.nrrd", nrrd_file(data, encoding="ascii"))).tolist() == data.tolist()
    path = write("b.nrrd", nrrd_file(data, encoding="ascii").replace(b"%d" % values[1], b"1e30"))
    assert "'1e30' is not written as a whole" in fscope.call("convert", path, "-o", "a.npy").stderr


def test_a_second_picture_behind_a_large_one_is_noticed(fscope):
    picture = b"P5 2000 2000 255 " + bytes(2000 * 2000)
    fscope.read(write("a.pgm", 2 * picture), "--memory-limit", "8MB")
    assert "several pictures" in fscope.notices


@pytest.mark.parametrize("fields, spacing, units", [
    (["spacings: -2 nan", 'units: "cm" ""'], [None, 20], [None, "mm"]),
    (["space directions: (3, 4, 0) (0,0,-2)"], [2, 5], [None, None]),
    (["space directions: (0,1) (7,0)", 'space units: "nm" "microns"'], [7, 1], ["nm", "um"])])
def test_nrrd_calibration(fscope, ramp, fields, spacing, units):
    fscope.check_scales(write("a.nrrd", nrrd_file(ramp[0], *fields)), spacing, units)


def test_nrrd_kinds(fscope, noise, luma):
    rgb = noise((5, 7, 3), "u1")
    write("a.nrrd", nrrd_file(rgb, "kinds: RGB-color domain domain"))
    fscope.check("a.nrrd", luma(rgb), tolerance=1e-4)
    write("a.nrrd", nrrd_file(rgb, "kinds: list domain domain"))
    fscope.check("a.nrrd", np.moveaxis(rgb, -1, 0))
    pairs = noise((5, 2), "f4")
    fscope.check(write("a.nrrd", nrrd_file(pairs, "kinds: complex domain")), pairs.view("c8")[:, 0])


def test_detached_nrrd(fscope, ramp):
    write("whole.gz", b"a line\n" + gzip.compress(b"skip" + ramp.tobytes()))
    for z, plane in enumerate(ramp):
        write(f"z{z:02}", b"a header" + plane.tobytes())
    for encoding, *fields in [
            ("gzip", "line skip: 1", "byte skip: 4", "data file: whole.gz"),
            ("raw", "byte skip: -1", "data file: z%02d 0 4 1"),
            ("raw", "byteskip: 8", "datafile: LIST", "z00", "z01", "z02", "z03", "z04")]:
        fscope.check(write("a.nhdr", nrrd_file(ramp, *fields, encoding=encoding, attached=False)), ramp)
    Path("z03").unlink()
    assert "z03" in fscope.refusal("a.nhdr")


def old_mrc(lengths, mode, data, intervals=(0, 0, 0), cell=(0, 0, 0), axes=(1, 2, 3), span=(0, 0), order="<"):
    """With neither mark nor machine stamp."""
    header = struct.pack(order + "10i6f3i3fi", *lengths, mode, 0, 0, 0, *intervals, *cell, 90, 90, 90, *axes,
                         *span, 0, 1)
    return write("a.mrc", header.ljust(1024, b"\0") + data)


@pytest.mark.parametrize("order", "<>")
def test_mrc_axes_in_another_order(fscope, ramp, order):
    old_mrc((6, 4, 5), 6, ramp.astype(order + "u2").tobytes(), (4, 5, 6), (4, 10, 18), (3, 1, 2), order=order)
    fscope.check("a.mrc", ramp)
    fscope.check_scales("a.mrc", [2, 1, 3], ["A"] * 3)


@pytest.mark.parametrize("span, values", [((-128, 127), [-128, -1, 0, 127]), ((0, 255), [128, 255, 0, 127])])
def test_mrc_bytes(fscope, span, values):
    assert fscope.read(old_mrc((4, 1, 1), 0, bytes.fromhex("80ff007f"), span=span)).tolist() == values


def test_mrc_nibbles_and_integer_pairs(fscope):
    assert fscope.read(old_mrc((3, 2, 1), 101, bytes.fromhex("2103540f"))).tolist() == [[1, 2, 3], [4, 5, 15]]
    assert fscope.read(old_mrc((2, 1, 1), 3, struct.pack("<4h", 1, -2, 3, 4))).tolist() == [1 - 2j, 3 + 4j]


@pytest.mark.parametrize("content, values", [
    (b"P5 2 1 65535\n\x01\x02\xff\x00", [258, 65280]), (b"P5\n# made\n2 1 # by hand\n99\n\x0a\x20", [10, 32]),
    (b"P2 2 2 1000\n1 20\n300 1000\n", [[1, 20], [300, 1000]]), (b"P1 3 1 010", [1, 0, 1]),
    (b"P4 3 2\n\x40\xa0", [[1, 0, 1], [0, 1, 0]])])
def test_netpbm(fscope, content, values):
    assert fscope.read(write("a.pgm", content)).tolist() == values


@pytest.mark.parametrize("order", "CF")
def test_raw(fscope, ramp, order):
    write("a.raw", b"abc" + ramp.astype(">u2").tobytes(order))
    layout = ["--dtype", "uint16", "--offset", "3", "--byte-order", "big", "--order", order]
    fscope.check("a.raw", ramp, "--shape", "5x4x6", *layout)
    assert "cut short" in fscope.refusal("a.raw", "--shape", "5x4x7", *layout)
    assert "--shape" in fscope.refusal("a.raw")
    assert fscope.write(ramp, "b.raw").read_bytes() == ramp.tobytes()


@pytest.mark.parametrize("extension", ["png", "TIF"])
def test_a_folder_is_a_stack_in_natural_order(fscope, ramp, extension):
    folder = Path("серия 1")
    folder.mkdir()
    for number, plane in zip((1, 2, 10, 11, 100), ramp):
        Image.fromarray(plane).save(folder / f"frame {number}.{extension}")
    (folder / "notes.txt").write_text("1 2 3")
    (folder / f"._frame 1.{extension}").write_bytes(b"from a Mac")
    fscope.check(folder, ramp)
    assert "notes.txt" in fscope.notices
    (folder / f"frame 2.{extension}").write_bytes(b"")
    assert "frame 2" in fscope.refusal(folder)


def test_a_folder_that_is_no_stack(fscope, ramp):
    Path("f").mkdir()
    assert "no images" in fscope.refusal("f")
    tifffile.imwrite("f/1.tif", ramp[0])
    tifffile.imwrite("f/2.tif", ramp[0].T)
    assert "1.tif is 4x6 uint16, but 2.tif is 6x4 uint16" in fscope.refusal("f")


def test_files_that_are_no_arrays(fscope, ramp):
    assert "No such file" in fscope.refusal("absent.npy")
    assert "empty" in fscope.refusal(write("a.tif", b""))
    assert "ZIP" in fscope.refusal(write("a.xlsx", b"PK\3\4" + bytes(99)))
    tifffile.imwrite("a.tif", ramp)
    assert "unpack" in fscope.refusal(write("a.tif.gz", gzip.compress(Path("a.tif").read_bytes())))
