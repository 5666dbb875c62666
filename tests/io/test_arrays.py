"""NumPy, MRC, NIfTI and FITS, against their usual Python readers."""
import gzip
from pathlib import Path

import mrcfile
import nibabel
import numpy as np
import pytest
from astropy.io import fits

from writers import write_file

REAL = "u1 i1 u2 i2 u4 i4 u8 i8 f4 f8".split()


@pytest.mark.parametrize("dtype", REAL + ["c8", "c16"])
def test_npy_orders(fscope, noise, dtype):
    for data in noise((3, 1, 70, 67), dtype), np.asfortranarray(noise((67, 2, 3, 70), ">" + dtype)):
        np.save("a.npy", data)
        fscope.check("a.npy", data)


@pytest.mark.parametrize("stored, read", [("?", "u1"), (">f2", "f4"), ("g", "f8"), ("G", "c16")])
def test_npy_other_types(fscope, noise, stored, read):
    data = noise((5, 3), stored)
    with open("a.npy", "wb") as file:
        np.lib.format.write_array(file, data, version=(3, 0))
    fscope.check("a.npy", data.astype(read))


def test_every_half_float(fscope):
    data = np.arange(65536, dtype="u2").view("f2")
    data = data[np.isfinite(data)]
    np.save("a.npy", data)
    fscope.check("a.npy", data.astype("f4"))


@pytest.mark.parametrize("data, cause", [
    (np.array(["a"]), "not a number type"), (np.zeros(2, "f4,i4"), "named fields"),
    (np.zeros((2,) * 5), "5 axes"), (np.zeros((0, 3)), "empty axis")])
def test_npy_refusals(fscope, data, cause):
    np.save("a.npy", data)
    assert cause in fscope.refusal("a.npy")


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_an_archive_has_datasets(fscope, noise, save):
    arrays = {"half": noise((3, 5), ">f2"), "waves": np.asfortranarray(noise((2, 3, 7), "c16"))}
    save("a.npz", pixel=0.5, **arrays)
    assert "waves  (2x3x7 complex128)" in fscope.refusal("a.npz")
    fscope.check("a.npz", arrays["waves"], "--dataset", "waves")
    fscope.check("a.npz", arrays["half"].astype("f4"), "--dataset", "half")
    save("b.npz", pixel=0.5, names=np.array(["a", "b"]), only=arrays["waves"])
    fscope.check("b.npz", arrays["waves"])
    assert "Left out names" in fscope.notices


def test_a_changed_byte_of_an_archive_is_found(fscope, ramp):
    np.savez("a.npz", ramp)
    damaged = bytearray(Path("a.npz").read_bytes())
    damaged[300] ^= 1
    assert "CRC" in fscope.refusal(write_file("a.npz", damaged))


@pytest.mark.parametrize("dtype", ["i1", "i2", "u2", "f2", "f4", "c8", ">i2", ">f4", ">c8"])
def test_mrc_modes(fscope, noise, dtype):
    data = noise((3, 5, 7), dtype)
    with mrcfile.new("a.mrc", data) as file:
        file.set_extended_header(np.zeros(37, "V4"))
        file.voxel_size = (1.5, 2.5, 3.5)
    fscope.check("a.mrc", data.astype("f4") if dtype == "f2" else data)
    fscope.check_scales("a.mrc", [3.5, 2.5, 1.5], ["A"] * 3)


def test_mrc_stacks(fscope, noise):
    data = noise((2, 3, 5, 7), "f4")
    mrcfile.new("a.mrc.gz", data, compression="gzip").close()
    fscope.check("a.mrc.gz", data)
    with mrcfile.new("a.mrcs", data[0]) as file:
        file.set_image_stack()
        file.voxel_size = 2
    fscope.check_scales("a.mrcs", [None, 2, 2], [None, "A", "A"])


@pytest.mark.filterwarnings("ignore:Casting complex")
@pytest.mark.parametrize("dtype, shape, name", [
    ("i1", (5, 7), "a.mrc"), ("u1", (3, 5, 7), "a.map.gz"), ("i2", (2, 3, 5, 7), "a.mrc"),
    ("f4", (3, 5, 7), "a.MRC"), ("c8", (5, 7), "a.mrc")])
def test_mrcfile_reads_ours(fscope, noise, dtype, shape, name):
    data = noise(shape, dtype)
    path = fscope.write(data, name, "--spacing", "0.2,0.3nm")
    assert mrcfile.validate(path)
    with mrcfile.open(path) as file:
        assert np.array_equal(file.data, data)
        assert [file.voxel_size.y, file.voxel_size.x] == pytest.approx([2, 3])


@pytest.mark.parametrize("kind, name", [
    (nibabel.Nifti1Image, "a.nii"), (nibabel.Nifti2Image, "a.nii.gz"), (nibabel.Nifti1Pair, "a.img"),
    (nibabel.Nifti2Pair, "a.hdr.gz")])
@pytest.mark.parametrize("order", "<>")
def test_nifti_kinds(fscope, noise, kind, name, order):
    data = noise((2, 3, 5, 7), "i2")
    image = kind(data.T, np.diag([0.5, 0.7, 3, 1]), kind.header_class(endianness=order), dtype="i2")
    image.header.set_xyzt_units("micron", "msec")
    image.header["pixdim"][4] = 40
    nibabel.save(image, name)
    fscope.check(name, data)
    fscope.check_scales(name, [0.04, 3, 0.7, 0.5], ["s", "um", "um", "um"])


def test_analyze(fscope, ramp):
    nibabel.save(nibabel.AnalyzeImage(ramp.T.astype("i2"), np.diag([1, 2, 3, 1])), "a.hdr")
    fscope.check("a.img", ramp.astype("i2"))
    fscope.check_scales("a.hdr", [3, 2, 1], ["mm"] * 3)
    Path("a.img").unlink()
    assert ".img" in fscope.refusal("a.hdr")


def test_nifti_slope(fscope, ramp):
    whole = bytearray(nibabel.Nifti1Image(ramp.T, np.eye(4)).to_bytes())
    for slope in 0, np.nan, 2:
        whole[112:120] = np.array([slope, -1000], "f4").tobytes()
        Path("a.nii").write_bytes(whole)
        assert fscope.read("a.nii")[4, 1, 2] == (-176 if slope == 2 else 412)


@pytest.mark.parametrize("dtype, shape, name", [(dtype, (3, 5, 7), "a.nii") for dtype in REAL] + [
    ("c8", (2, 3, 5, 7), "a.nii.gz"), ("c16", (2, 40000), "a.nii")])
def test_nibabel_reads_ours(fscope, noise, dtype, shape, name):
    data = noise(shape, dtype)
    image = nibabel.load(fscope.write(data, name, "--spacing", "0.2,0.3mm"))
    assert np.array_equal(np.asarray(image.dataobj).T, data)
    assert image.header.get_zooms()[:2] == pytest.approx((0.3, 0.2))
    assert image.header.get_xyzt_units()[0] == "mm"


@pytest.mark.parametrize("dtype", REAL)
def test_fits_both_ways(fscope, noise, dtype):
    data = noise((3, 5, 7), dtype)
    fits.writeto("a[1].fits", data)
    fscope.check("a[1].fits", data)
    back, header = fits.getdata(fscope.write(data, "!b.fits", "--spacing", "0.2,0.3A"), header=True)
    assert np.array_equal(back, data)
    assert (header["CDELT1"], header["CUNIT1"]) == (0.3, "Angstrom")
    fscope.check_scales(fscope.folder / "!b.fits", [None, 0.2, 0.3], [None, "A", "A"])


def test_fits_unsigned_words(fscope):
    fits.writeto("a.fits", np.array([0, 65535], "u2"))
    assert Path("a.fits").read_bytes()[2880:2884] == bytes.fromhex("80007fff")
    assert fscope.read("a.fits").tolist() == [0, 65535]


def test_fits_extensions_tiles_and_gzip(fscope, noise):
    first, second = noise((19, 23), "i2"), noise((5, 7), "f4")
    table = fits.BinTableHDU(np.zeros(3, "f4,i4"))
    fits.HDUList([fits.PrimaryHDU(), table, fits.CompImageHDU(first), fits.ImageHDU(second, name="ERR")]
                 ).writeto("a.fits")
    Path("a.fits.gz").write_bytes(gzip.compress(Path("a.fits").read_bytes()))
    for name in "a.fits", "a.fits.gz":
        fscope.check(name, first)
        fscope.check(name, second, "--dataset", "err")
        fscope.check_cuts(Path(name))


def test_fits_blanks_and_wavelengths(fscope):
    cards = {"BLANK": -1, "CTYPE1": "WAVE", "CUNIT1": "nm", "CDELT1": 2}
    fits.writeto("a.fits", np.array([3, -1, 5], "i2"), fits.Header(cards.items()))
    fscope.check("a.fits", np.array([3, np.nan, 5], "f4"))
    fscope.check_scales("a.fits", [None], [None])


@pytest.mark.parametrize("dtype", ["u1", "i2", "i4", "i8"])
@pytest.mark.parametrize("slope, zero", [(0.5, 0), (1, 0.25), (3, -7)])
def test_fits_is_scaled_at_every_width(fscope, dtype, slope, zero):
    data = np.array([[1, 3], [5, 127]], dtype)
    fits.writeto("a.fits", data)
    with fits.open("a.fits", "update", do_not_scale_image_data=True) as file:
        file[0].header.update(BSCALE=slope, BZERO=zero)
    assert np.array_equal(fscope.read("a.fits"), data.astype(float) * slope + zero)
