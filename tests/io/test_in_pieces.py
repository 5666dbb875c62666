"""Under a small --memory-limit a file of some megabytes is large, and is read and written in pieces."""
import os
from pathlib import Path

import h5py
import mrcfile
import nibabel
import numpy as np
import pytest
import tifffile
import zarr
from astropy.io import fits

from writers import (dicom_image, mark_as_matlab_73, meta_file, nrrd_file, save_dicom, ser_file, write_files,
                     zarr3_files)

LIMIT = ("--memory-limit", "2MB", "--device", "cpu")


def hdf5(**options):
    def write(name, data):
        with h5py.File(name, "w") as file:
            file.create_dataset("a", data=data, **options)
    return write


def scaled_nifti(name, data):
    image = nibabel.Nifti1Image(data.T, np.eye(4))
    image.header.set_slope_inter(0.5, 3)
    nibabel.save(image, name)


def folder(name, data):
    Path(name).mkdir()
    for index, frame in enumerate(data):
        tifffile.imwrite(f"{name}/{index}.tif", frame)


def dicom_series(name, data, **values):
    for index, frame in enumerate(data):
        slice_ = dicom_image(frame, ImagePositionPatient=[0, 0, index], PixelSpacing=[1, 1],
                             ImageOrientationPatient=[1, 0, 0, 0, 1, 0], **(values if index == 20 else {}))
        save_dicom(f"{name}/{index * 7 % len(data)}", slice_)


def velox(chunk_frames):
    def write(name, data):
        with h5py.File(name, "w") as file:
            file.create_dataset("Data/Image/5f/Data", data=np.moveaxis(data, 0, -1),
                                chunks=(50, data.shape[2], chunk_frames))
    return write


def matlab(name, data):
    with h5py.File(name, "w", userblock_size=512) as file:
        file.create_dataset("a", data=data.T, compression="gzip", chunks=(2, 50, 41))
        file["a"].attrs["MATLAB_class"] = np.bytes_("uint16")
    mark_as_matlab_73(name)


def scaled_fits(name, data):
    unit = fits.PrimaryHDU(data.astype("i2")[None])
    unit.header.update(BSCALE=0.5, BZERO=3)
    unit.writeto(name)


WRITERS = {
    "plain.npy": np.save,
    "swapped.npy": lambda name, data: np.save(name, data.astype(">f2")),
    "fortran.npy": lambda name, data: np.save(name, np.asfortranarray(data)),
    "plain.npz": np.savez,
    "packed.npz": np.savez_compressed,
    "plain.tif": tifffile.imwrite,
    "tiles.tif": lambda name, data: tifffile.imwrite(name, data, compression="zlib", tile=(32, 48)),
    "colour.tif": lambda name, data: tifffile.imwrite(name, np.stack([data, data // 2, ~data], -1)),
    "palette.tif": lambda name, data: tifffile.imwrite(
        name, data.astype("u1"), colormap=np.arange(768, dtype="u2").reshape(3, 256) * 80),
    "plain.mrc": mrcfile.write,
    "packed.mrc.gz": lambda name, data: mrcfile.new(name, data, compression="gzip").close(),
    "scaled.nii": scaled_nifti,
    "unsigned.fits": fits.writeto,
    "scaled.fits": scaled_fits,
    "packed.fits": lambda name, data: fits.CompImageHDU(data).writeto(name),
    "movie.emd": velox(1),
    "pairs.emd": velox(2),
    "deep.emd": velox(41),
    "columns.mat": matlab,
    "dicom": dicom_series,
    "dicom-scaled": lambda name, data: dicom_series(name, data, RescaleSlope=2, RescaleIntercept=-5),
    "plain.h5": hdf5(),
    "chunks.h5": hdf5(chunks=(3, 50, 50), compression="gzip"),
    "deep.h5": hdf5(chunks=(20, 16, 16)),
    "plain.nrrd": lambda name, data: Path(name).write_bytes(nrrd_file(data)),
    "plain.mha": lambda name, data: Path(name).write_bytes(meta_file(data, "MET_USHORT")),
    "series.ser": lambda name, data: Path(name).write_bytes(ser_file(data, [1e-9, 1e-9])),
    "chunks.zarr": lambda name, data: zarr.save_array(name, data, chunks=(3, 50, 50)),
    "shards.zarr": lambda name, data: write_files(
        name, zarr3_files(data, [10, 64, 64], ["bytes", "zstd"], [20, 128, 128])),
    "folder": folder,
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_large_file_reads_as_a_small_one_does(fscope, noise, name):
    WRITERS[name](name, noise((41, 101, 127), "u2") >> 2)
    whole = fscope.read(name)
    assert whole.shape == (41, 101, 127)
    fscope.check(name, whole, *LIMIT)
    fscope.check(name, whole[2:39, 3:99, 5:], "--roi", "2:39,3:99,5:127", *LIMIT)
    fscope.check(name, whole[17:18], "--roi", "17:18,0:101,0:127", *LIMIT)
    fscope.run("reduce", name, "--op", "max", "-o", "max.npy", *LIMIT)
    np.testing.assert_array_equal(np.load("max.npy"), whole.max(0))


@pytest.mark.parametrize("name, frames", [
    ("scaled.fits", 0), ("packed.fits", 0), ("movie.emd", 0), ("pairs.emd", 0), ("dicom", 0),
    ("dicom-scaled", 0), ("fortran.npy", 2), ("columns.mat", 2), ("plain.npy", 1)])
def test_frames_come_from_their_file_with_no_copy_of_the_whole(fscope, noise, name, frames):
    data = noise((41, 101, 127), "u2") >> 2
    WRITERS[name](name, data)
    expected = np.moveaxis(data, frames, 0).astype(float)
    expected = expected * 0.5 + 3 if name == "scaled.fits" else expected
    if name == "dicom-scaled":
        expected[20] = expected[20] * 2 - 5
    done = fscope.call("convert", name, "--frames", frames, "-o", "out.npy", *LIMIT,
                       env={**os.environ, "TMPDIR": "nowhere"})
    # Only frames that lie across the whole file need a copy.
    assert ("scratch" in done.stderr) == (name == "plain.npy"), done.stderr
    if name == "plain.npy":
        fscope.run("convert", name, "--frames", frames, "-o", "out.npy", *LIMIT)
    np.testing.assert_array_equal(np.load("out.npy"), expected)


def test_a_packed_archive_is_inflated_only_as_far_as_it_is_used(fscope, noise):
    data = noise((41, 301, 327), "u2")
    np.savez_compressed("a.npz", data)
    np.savez_compressed("b.npz", data // 3)
    fscope.run("combine", "a.npz", "b.npz", "--op", "subtract", "-o", "out.npy", *LIMIT)
    np.testing.assert_array_equal(np.load("out.npy"), data - data // 3)
    whole = bytearray(Path("a.npz").read_bytes())
    whole[-5000] ^= 1
    Path("a.npz").write_bytes(whole)
    fscope.check("a.npz", data[:2], "--roi", "0:2,0:301,0:327", *LIMIT)
    assert "damaged" in fscope.refusal("a.npz", *LIMIT)


def test_a_bad_slice_of_a_large_series_is_named_when_it_is_reached(fscope, noise):
    data = noise((41, 101, 127), "u2")
    dicom_series("ct", data)
    Path("ct/7").write_bytes(Path("ct/7").read_bytes()[:-100])
    assert "ct: 7: " in fscope.refusal("ct", *LIMIT)


@pytest.mark.parametrize("extension",
                         ["npy", "tif", "mrc", "mrc.gz", "nii", "h5", "fits", "mat", "mha", "cfl",
                          "zarr", "png"])
def test_what_is_written_in_pieces_is_the_same(fscope, noise, extension):
    np.save("a.npy", noise((41, 101, 127), "f4"))
    for name, limit in (("whole", ()), ("pieces", LIMIT)):
        fscope.run("filter", "a.npy", "--axes", "y,x", "--low-pass", "5px", "-o", f"{name}.{extension}",
                   *limit)
    fscope.check(f"pieces.{extension}", fscope.read(f"whole.{extension}"), tolerance=1e-6)
    if extension == "mrc":
        with mrcfile.open("pieces.mrc") as file:
            assert (file.header.dmin, file.header.dmax) == (file.data.min(), file.data.max())
            assert file.header.dmean == pytest.approx(file.data.mean(dtype="f8"), rel=1e-5)


@pytest.mark.parametrize("name", ["plain.npy", "packed.mrc.gz", "tiles.tif", "plain.npz", "chunks.h5"])
def test_a_large_file_that_is_cut_is_an_error(fscope, noise, name):
    WRITERS[name](name, noise((41, 101, 127), "u2"))
    Path(name).write_bytes(Path(name).read_bytes()[:-5000])
    assert fscope.refusal(name, *LIMIT).count(name) == 1
