"""What a file is taken for: formats that are named and not read, and files without a header."""
import bz2
import struct
from pathlib import Path

import h5py
import mrcfile
import nibabel
import numpy as np
import pytest
import tifffile
from pydicom import uid

from writers import dicom_image, save_dicom


def igor_wave():
    words = np.zeros(192, "<u2")
    words[[0, 2, 40]] = 5, 400, 2
    words[1] = -int(words.sum()) % 65536
    return words.tobytes() + bytes(80)


@pytest.mark.parametrize("name", ["unnamed", "a.txt", "a.mrc"])
@pytest.mark.parametrize("start, words", [
    (b"\\*File list\r\n\\Version: 0x09\r\n", "Nanoscope.*Gwyddion"), (b"\\*Force file list\r\n", "Nanoscope"),
    (igor_wave(), "Igor.*Gwyddion"), (b"ZISRAWFILE\0\0", "CZI.*Bio-Formats"), (b"\xda\xce\xbe\x0a ", "ND2"),
    (struct.pack("<IIBI", 0x70, 99, 0x2A, 47) + "<LMSDataContainerHeader".encode("utf-16-le"), "LIF"),
    (bz2.compress(b"1 2\n"), "bzip2.*bunzip2"), (b"CDF\1\0\0\0\0xspace", "MINC.*mnc2nii")])
def test_foreign_files_are_named(fscope, name, start, words):
    Path(name).write_bytes(start + bytes(2000))
    message = fscope.refusal(name)
    assert all(word in message for word in words.split(".*"))


def minc(name, data):
    with h5py.File(name, "w") as file:
        file["minc-2.0/image/0/image"] = data
        file["minc-2.0/image/0/image-max"] = np.ones(3)


def jpk(name, data):
    with tifffile.TiffWriter(name) as file:
        file.write(np.zeros((8, 8), "u1"), metadata=None,
                   extratags=[(32768, "s", 0, "8.0"), (32769, "s", 0, "2.0")])
        file.write(data, metadata=None)


@pytest.mark.parametrize("write, word", [
    (minc, "MINC"), (jpk, "JPK"),
    (lambda name, data: tifffile.imwrite(name, data, extratags=[(50434, "B", 9, bytes(9))]), "Park"),
    (lambda name, data: np.savetxt(name, data, header="=== DATA DESCRIPTION FILE ==="), "Philips")])
def test_a_disguised_file_opens_only_on_request(fscope, ramp, write, word):
    write("unnamed", ramp[0])
    message = fscope.refusal("unnamed")
    assert word in message
    assert np.array_equal(fscope.read("unnamed", *message.split()[-2:]), ramp[0])
    assert word in fscope.notices


def test_compressions_that_are_named(fscope, ramp):
    tifffile.imwrite("a.eer", ramp[0], bigtiff=True)
    with tifffile.TiffFile("a.eer", mode="r+") as file:
        file.pages[0].tags["Compression"].overwrite(65001)
    assert "EER" in fscope.refusal("a.eer", "--dataset", "0")
    save_dicom("a.dcm", dicom_image(ramp[0], uid.ExplicitVRLittleEndian))
    Path("a.dcm").write_bytes(Path("a.dcm").read_bytes().replace(
        b"UI\x14\x001.2.840.10008.1.2.1\0", b"UI\x18\x001.2.840.10008.1.2.4.201\0"))
    assert "high-throughput JPEG 2000" in fscope.refusal("a.dcm")


def test_which_files_have_a_header(fscope, ramp):
    for name in "a.raw", "a.img", "a.map", "a.tif", "a.txt", "a":
        Path(name).write_bytes(np.tile(ramp, 9).astype("f4").tobytes())
        assert fscope.describe(name)["header"] == "false", name
    nibabel.save(nibabel.AnalyzeImage(ramp.T.astype("i2"), np.eye(4)), "b.img")
    with mrcfile.new("b.map", np.zeros((12, 13, 14), "f4")) as file:
        file.voxel_size, file.header.map = 1.5, b""
    np.savetxt("b.dat", ramp[0])
    for name in "b.img", "b.hdr", "b.map", "b.dat", fscope.write(ramp, "b.npy").rename("b.raw"):
        assert fscope.describe(name)["header"] == "true", name
