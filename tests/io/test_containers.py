"""HDF5 and MATLAB files, against h5py and SciPy."""
import json
from pathlib import Path

import h5py
import numpy as np
import pytest
import scipy.io

from writers import TYPES, mark_as_matlab_73


@pytest.mark.parametrize("dtype", TYPES)
def test_hdf5_both_ways(fscope, noise, dtype):
    data = noise((2, 3, 5, 7), dtype)
    with h5py.File("a.h5", "w", userblock_size=1024) as file:
        file["plain"] = data
        file.create_dataset("deep/packed", data=data.astype(">" + dtype), compression="gzip", shuffle=True)
    fscope.check("a.h5", data, "--dataset", "plain")
    fscope.check("a.h5", data, "--dataset", "/deep/packed")
    with h5py.File(fscope.write(data, "b.h5")) as file:
        assert file["data"].dtype == data.dtype and np.array_equal(file["data"], data)


def test_hdf5_in_several_slabs(fscope):
    data = np.arange(5 * 1500 * 1501, dtype="u4").reshape(5, 1500, 1501).astype("u1")
    with h5py.File("a.h5", "w") as file:
        file.create_dataset("a", data=data, chunks=(2, 500, 500))
    fscope.run("convert", "a.h5", "-o", "b.h5")
    assert np.array_equal(h5py.File("b.h5")["data"], data)


def test_hdf5_with_the_compression_of_h5py(fscope, noise):
    data = np.repeat(np.tile(noise((9, 40), "u2"), (7, 5)), [1, 200] * 100, axis=1)
    with h5py.File("a.h5", "w") as file:
        file.create_dataset("a", data=data, compression="lzf", chunks=(20, 3000))
    assert Path("a.h5").stat().st_size < data.nbytes / 10
    fscope.check("a.h5", data)


def test_hdf5_other_types(fscope, noise, luma):
    halves, bits, rgb, pairs = noise((5, 7), "f2"), noise((5, 7), "?"), noise((5, 7, 3), "u1"), noise(9, "c8")
    with h5py.File("a.h5", "w") as file:
        file.update(halves=halves, bits=bits, rgb=rgb.view([(name, "u1") for name in "RGB"])[..., 0],
                    swapped=pairs.view([("imag", "f4"), ("real", "f4")]), words=["a", "b"], one=3)
    fscope.check("a.h5", halves.astype("f4"), "--dataset", "halves")
    fscope.check("a.h5", bits.astype("i1"), "--dataset", "bits")
    fscope.check("a.h5", luma(rgb), "--dataset", "rgb", tolerance=1e-4)
    fscope.check("a.h5", 1j * pairs.conj(), "--dataset", "swapped")
    for options in [], ["--dataset", "absent"]:
        listing = fscope.refusal("a.h5", *options)
        assert "/halves  (5x7 float32)" in listing and "/words" not in listing and "/one" not in listing


def test_hyperspy_axes(fscope, ramp):
    with h5py.File("a.hspy", "w") as file:
        group = file.create_group("Experiments/scan")
        group["data"] = ramp
        group["original_metadata/table"] = np.zeros((9, 9))
        for axis, (scale, units) in enumerate([(1, "_None_"), (0.5, "1 / nm"), (0.25, "µm")]):
            group.create_group(f"axis-{axis}").attrs.update(scale=scale, units=units, navigate=axis == 0)
    fscope.check_scales("a.hspy", [None, 0.5, 0.25], [None, "1/nm", "um"])


def test_velox_frames_come_first(fscope, ramp):
    result = {"PixelSize": {"width": "2e-10", "height": "3e-10"}, "PixelUnitX": "m", "PixelUnitY": "m"}
    text = np.frombuffer(json.dumps({"BinaryResult": result}).encode().ljust(600, b"\0"), "u1")
    with h5py.File("a.emd", "w") as file:
        file["Data/Image/5f/Data"] = np.moveaxis(ramp, 0, -1)
        file["Data/Image/5f/Metadata"] = np.tile(text[:, None], 5)
    fscope.check("a.emd", ramp)
    fscope.check_scales("a.emd", [None, 3e-10, 2e-10], [None, "m", "m"])


def test_berkeley_emd(fscope, ramp):
    with h5py.File("a.emd", "w") as file:
        group = file.create_group("signals/one")
        group.attrs["emd_group_type"] = 1
        group["data"] = ramp
        for number, units in (1, "frame"), (2, "[n_m]"), (3, "[n_m^-1]"):
            group.create_dataset(f"dim{number}", data=[1, 1 + number / 4]).attrs["units"] = units
    fscope.check_scales("a.emd", [None, 0.5, 0.75], [None, "nm", "1/nm"])


def test_hdf5_stays_within_its_file(fscope, ramp):
    with h5py.File("other.h5", "w") as file:
        file["a"] = ramp
    with h5py.File("a.h5", "w") as file:
        file["link"] = h5py.ExternalLink("other.h5", "a")
    assert "other files" in fscope.refusal("a.h5", "--dataset", "link")
    with h5py.File("a.h5", "w") as file:
        file.create_dataset("a", (4,), "u1", external=[("other.h5", 0, 4)])
    assert "other files" in fscope.refusal("a.h5")


def test_hdf5_names_a_missing_filter(fscope):
    with h5py.File("a.h5", "w") as file:
        dataset = file.create_dataset("a", (4,), "u1", compression=400, allow_unknown_filter=True)
        dataset.id.write_direct_chunk((0,), b"1234")
    assert "filter 400" in fscope.refusal("a.h5")


def test_a_record_for_another_shape_is_dropped(fscope, ramp):
    with h5py.File(fscope.write(ramp, "a.h5", "--spacing", "2nm")) as ours, h5py.File("b.h5", "w") as theirs:
        theirs.create_dataset("data", data=ramp[1:]).attrs.update(ours["data"].attrs)
    fscope.check("b.h5", ramp[1:])
    assert "plain data" in fscope.notices


@pytest.mark.parametrize("dtype", TYPES)
def test_matlab_both_ways(fscope, noise, dtype):
    data = noise((3, 5, 7), dtype)
    others = {"name": "text", "count": 3, "cells": np.array([[1, "a"]], object), "none": np.zeros((0, 0))}
    scipy.io.savemat("a.mat", {**others, "a": data}, do_compression=dtype[0] in "uc")
    fscope.check("a.mat", data)
    back = scipy.io.loadmat(fscope.write(data, "b.mat"))["data"]
    assert back.dtype == data.dtype and np.array_equal(back, data)


def test_matlab_73(fscope, noise):
    data = noise((3, 5, 7), "c16")
    with h5py.File("a.mat", "w", userblock_size=512) as file:
        stored = np.ascontiguousarray(data.T).view([("real", "f8"), ("imag", "f8")])
        file.create_dataset("z", data=stored).attrs["MATLAB_class"] = np.bytes_("double")
        file.create_dataset("name", data=np.ones((4, 1), "u2")).attrs["MATLAB_class"] = np.bytes_("char")
    mark_as_matlab_73("a.mat")
    fscope.check("a.mat", data)
    fscope.check_cuts(Path("a.mat"))


@pytest.mark.parametrize("compressed", [False, True])
def test_damaged_matlab(fscope, noise, compressed):
    scipy.io.savemat("a.mat", {"a": noise((9, 11), "f8")}, do_compression=compressed)
    whole = bytearray(Path("a.mat").read_bytes())
    whole[500 if compressed else 160] ^= 0x40  # a sample, or the number of rows
    Path("a.mat").write_bytes(whole)
    assert "damaged" in fscope.refusal("a.mat")


def test_matlab_arrays_in_a_struct_are_named_as_the_cause(fscope, ramp):
    scipy.io.savemat("a.mat", {"scan": {"image": ramp}})
    assert "structs" in fscope.refusal("a.mat")
