"""Headers that claim too much are refused for that reason, with little memory to spare."""
import gzip
import resource
import struct
import zipfile
import zlib
from pathlib import Path

import h5py
import nibabel
import numpy as np
import pytest
import tifffile
from astropy.io import fits


def npy(shape):
    text = f"{{'descr': '<f8', 'fortran_order': False, 'shape': {shape}}}".encode()
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(text)) + text


def tiff(description=None, side=4, **options):
    tifffile.imwrite("t.tif", np.zeros((4, 4), "u2"), description=description, metadata=None, **options)
    with tifffile.TiffFile("t.tif", mode="r+") as file:
        for name in "ImageWidth", "ImageLength", "RowsPerStrip":
            file.pages[0].tags[name].overwrite(side)
    return Path("t.tif").read_bytes()


def nifti():
    header = nibabel.Nifti1Header()
    header.set_data_shape((30000, 30000, 30))
    return header.binaryblock + bytes(100)


def hdf5():
    with h5py.File("t.h5", "w") as file:
        file.create_dataset("a", (90000, 90000), "f8", chunks=(8, 8))[0, 0] = 1
    return Path("t.h5").read_bytes()


def npz(member):
    with zipfile.ZipFile("t.npz", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.npy", member)
    return Path("t.npz").read_bytes()


def png():
    chunk = b"IHDR" + struct.pack(">IIBBBBB", 30000, 30000, 16, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n\0\0\0\x0d" + chunk + struct.pack(">I", zlib.crc32(chunk))


def fits_cube():
    cards = {"SIMPLE": True, "BITPIX": 16, "NAXIS": 2, "NAXIS1": 90000, "NAXIS2": 90000}
    return fits.Header(cards.items()).tostring().encode() + bytes(2880)


def endless(start, filler):
    """Eight gigabytes in eight megabytes."""
    return gzip.compress(start) + gzip.compress(filler * (2**24 // len(filler))) * 500


CLAIMS = {
    "size.npy": (lambda: npy((90000, 90000)), "cut short"),
    "count.npy": (lambda: npy((2**30, 2**30, 2**30)), "beyond the limits"),
    "header.npy": (lambda: b"\x93NUMPY\2\0\xff\xff\xff\xff", "limit of 1 MiB"),
    "size.npy.gz": (lambda: gzip.compress(npy((90000, 90000))), "cannot hold"),
    "axes.npy": (lambda: npy((2,) * 5) + bytes(256), "1 to 4 are supported"),
    "tail.npy.gz": (lambda: endless(npy((2,)), b"\0"), "unpack it first"),
    "endless.txt.gz": (lambda: endless(b"", b"1 2\n"), "unpack it first"),
    "endless.fits.gz": (lambda: endless(fits_cube(), b"\0"), "unpack it first"),
    "size.mrc": (lambda: struct.pack("<4i", 9000, 9000, 9000, 2).ljust(2000, b"\0"), "cut short"),
    "size.nii.gz": (lambda: gzip.compress(nifti()), "cannot hold"),
    "size.nrrd": (lambda: b"NRRD0004\ntype: float\ndimension: 2\nsizes: 90000 90000\nencoding: ascii\n\n1",
                  "cut short"),
    "header.nrrd": (lambda: b"NRRD0004\n" + b"#\n" * 2**20, "limit of 1 MiB"),
    "nesting.dm3": (lambda: struct.pack(">3i", 3, 9, 1) + b"\0\0\0\0\0\1\x14\0\0" * 9999, "64 levels"),
    "size.pgm": (lambda: b"P5 90000 90000 255 abc", "cut short"),
    "size.tif": (lambda: tiff(side=90000, compression="zlib"), "cannot hold"),
    "planes.tif": (lambda: tiff("ImageJ=1.5\nimages=900000000\n"), "beyond the limit"),
    "nesting.tif": (lambda: tiff("<OME>" + "<a>" * 9999), "64 levels"),
    "record.tif": (lambda: tiff("ImageJ=1.5\nfourierscope=" + "[" * 9999), "nested too deeply"),
    "size.h5": (hdf5, "cannot hold"),
    "size.npz": (lambda: npz(npy((90000, 90000))), "cannot hold"),
    "endless.npz": (lambda: npz(npy((2,)) + bytes(2**25)), "goes on beyond"),
    "size.mha": (lambda: b"NDims = 2\nDimSize = 90000 90000\nCompressedData = True\nElementType = MET_INT\n"
                 b"ElementDataFile = LOCAL\n" + zlib.compress(bytes(99)), "cannot hold"),
    "nesting.gwy": (lambda: b"GWYP" + b"A\0\1\0\0\0a\0o" * 9999, "limit of 64"),
    "count.ser": (lambda: struct.pack("<3h6i", 0x4949, 0x197, 0x210, 0x4122, 0, 2**30, 2**30, 0, 0),
                  "more than"),
    "size.png": (png, "cannot hold"),
    "size.fits": (fits_cube, "cut short"),
}


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (4_096_000_000,) * 2)


@pytest.fixture
def capped(fscope):
    """A sanitizer reserves more addresses than the cap allows."""
    np.save("small.npy", np.zeros(3))
    if "Sanitizer" in fscope.call("info", "small.npy", preexec_fn=cap_memory).stderr:
        pytest.skip("built with a sanitizer")
    return {"preexec_fn": cap_memory}


@pytest.mark.parametrize("name", CLAIMS)
def test_claims_are_refused(fscope, capped, name):
    content, cause = CLAIMS[name]
    Path(name).write_bytes(content())
    assert cause in fscope.refusal(name, **capped)


def test_a_file_larger_than_memory(fscope, capped):
    with open("a.npy", "wb") as file:
        file.write(npy((30000, 30000)))
        file.truncate(8 * 30000**2 + 200)
    done = fscope.call("info", "a.npy", "--roi", "29000:30000,5:9", **capped)
    assert "1000 x 4" in done.stdout, done.stderr
