"""What each axis is, as files say it and as exports keep it."""
import itertools
import json
from pathlib import Path

import h5py
import mrcfile
import nibabel
import numpy as np
import pytest
import scipy.io
import tifffile

from writers import dm_file, dm_image, nrrd_file

FILM = np.zeros((12, 13, 14), "f4")
FILM[5] = np.random.default_rng(3).normal(size=(13, 14))


def mrc_stack(name, **fields):
    with mrcfile.new(name, FILM) as file:
        file.voxel_size = 1.5
        for key, value in fields.items():
            file.header[key] = value


def hyperspy(name):
    with h5py.File(name, "w") as file:
        file["Experiments/a/data"] = FILM
        for axis in range(3):
            file.create_group(f"Experiments/a/axis-{axis}").attrs.update(scale=1.0, navigate=axis == 0)


def tiff(**options):
    return lambda name: tifffile.imwrite(name, FILM, **options)


def content(data):
    return lambda name: Path(name).write_bytes(data)


FILMS = {
    "relion.mrcs": lambda name: mrc_stack(name, ispg=0),
    "volume.mrcs": mrc_stack,
    "tilts.st": mrc_stack,
    "standard.mrc": lambda name: mrc_stack(name, ispg=0, mz=1),
    "imagej.tif": tiff(imagej=True, metadata={"axes": "TYX"}),
    "tifffile.tif": tiff(metadata={"axes": "TYX"}),
    "plain.ome.tif": tiff(metadata={"axes": "TYX"}),
    "hours.ome.tif": tiff(metadata={"axes": "TYX", "TimeIncrement": 2, "TimeIncrementUnit": "h",
                                    "PhysicalSizeX": 0.5, "PhysicalSizeY": 0.5}),
    "slice.nii": lambda name: nibabel.save(nibabel.Nifti1Image(FILM[:, None].T, np.eye(4)), name),
    "list.nrrd": content(nrrd_file(FILM, "kinds: domain domain list")),
    "sequence.dm3": content(dm_file([{**dm_image(FILM),
                                      "ImageTags": {"Meta Data": {"IsSequence": np.uint8(1)}}}])),
    "series.hspy": hyperspy,
}


def stay_apart(fscope, name, *options):
    fscope.run("filter", name, "--low-pass", "3px", *options, "-o", "filtered.npy")
    filtered = np.load("filtered.npy")
    assert filtered.shape == FILM.shape and abs(filtered[5]).max() > 0.1
    return abs(filtered[6]).max() < 1e-6


@pytest.mark.parametrize("name", FILMS)
def test_frames_stay_apart(fscope, name):
    FILMS[name](name)
    assert stay_apart(fscope, name)
    assert stay_apart(fscope, name, "--spacing", "2nm")
    assert not stay_apart(fscope, name, "--axes", "t,y,x")


@pytest.mark.parametrize("target", ["b.tif", "b.h5", "b.mrc", "b.mrcs", "b.nii", "b.fits"])
@pytest.mark.parametrize("name", ["relion.mrcs", "imagej.tif", "hours.ome.tif", "slice.nii"])
def test_an_export_keeps_the_mark(fscope, name, target):
    FILMS[name](name)
    fscope.run("filter", name, "--low-pass", "3px", "-o", target)
    assert stay_apart(fscope, target)
    assert fscope.describe(target)["kinds"].split()[0] in ("frames", "time")
    if target == "b.tif":
        assert tifffile.TiffFile(target).series[0].axes == "TYX"
    if target == "b.nii":
        assert nibabel.load(target).shape == (14, 13, 1, 12)
    if "mrc" in target:
        assert mrcfile.open(target).is_image_stack()


def test_frames_stored_last(fscope):
    scipy.io.savemat("a.mat", {"stack": np.moveaxis(FILM, 0, -1)})
    fscope.check("a.mat", FILM, "--frames", "-1")
    assert stay_apart(fscope, "a.mat", "--frames", "x", "--spacing", "3,2,2nm")


def test_a_map_with_the_space_group_of_a_stack_stays_a_volume(fscope):
    mrc_stack("a.mrc", ispg=0)
    assert not stay_apart(fscope, "a.mrc")
    assert "--frames z" in fscope.notices


@pytest.mark.parametrize("name", ["a.mrc", "a.nii", "a.tif", "a.h5", "a.fits"])
def test_a_thin_tomogram_is_a_volume(fscope, noise, name):
    with mrcfile.new("thin.mrc", noise((3, 40, 40), "f4")) as file:
        file.voxel_size = 10
    fscope.run("convert", "thin.mrc", "-o", name)
    assert json.loads(fscope.run("filter", name, "--low-pass", "3px", "--json"))["axes"] == ["z", "y", "x"]


@pytest.mark.parametrize("unit, seconds", [
    ("h", 3600), ("d", 86400), ("ns", 1e-9), ("µs", 1e-6), ("ks", 1e3)])
def test_any_unit_of_time(fscope, unit, seconds):
    tifffile.imwrite("a.ome.tif", FILM,
                     metadata={"axes": "TYX", "TimeIncrement": 2, "TimeIncrementUnit": unit})
    fscope.check_scales("a.ome.tif", [2 * seconds, None, None], ["s", None, None])


@pytest.mark.parametrize("order", list(map("".join, itertools.permutations("czt"))))
def test_every_order_of_imagej_planes(fscope, noise, order):
    data = noise((2, 3, 4, 5, 7), "u2")
    planes = data.transpose(["tzc".index(axis) for axis in order[::-1]] + [3, 4]).reshape(-1, 5, 7)
    tifffile.imwrite("a.tif", planes, metadata=None, photometric="minisblack", description=(
        f"ImageJ=1.54f\nimages=24\nchannels=4\nslices=3\nframes=2\nhyperstack=true\norder={order}\n"))
    fscope.check("a.tif", data[:, :, 1], "--channel", "1")
