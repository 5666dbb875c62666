import json
import resource
import shutil
from pathlib import Path

import numcodecs
import numpy as np
import pytest
import zarr

from writers import write_files, zarr3_files

PACKERS = [None, numcodecs.Blosc("zstd", shuffle=2), numcodecs.Zlib(), numcodecs.GZip(), numcodecs.Zstd()]


@pytest.mark.parametrize("packer", PACKERS, ids=str)
@pytest.mark.parametrize("dtype, order, separator", [("<u2", "C", "."), (">c8", "F", "/"), (">f2", "F", ".")])
def test_version_2(fscope, noise, packer, dtype, order, separator):
    data = noise((5, 11, 7), dtype)
    zarr.open("a.zarr", "w", shape=data.shape, dtype=dtype, chunks=(2, 4, 5), compressor=packer, order=order,
              dimension_separator=separator)[:] = data
    fscope.check("a.zarr", data.astype("f4") if dtype == ">f2" else data)


@pytest.mark.parametrize("shards, index_first", [(None, False), ([4, 8, 5], False), ([2, 4, 10], True)])
@pytest.mark.parametrize("codecs", [["bytes"], ["big", "gzip"], ["transpose", "bytes", "zstd", "crc32c"],
                                    ["bytes", "crc32c", "blosc"]], ids="-".join)
def test_version_3(fscope, noise, codecs, shards, index_first):
    data = noise((5, 11, 7), "i2")
    data[:2, :4] = 7
    write_files("a.zarr", zarr3_files(data, [2, 4, 5], codecs, shards, index_first, fill=7))
    for name in ("a.zarr", "a.zarr/", "a.zarr/zarr.json"):
        fscope.check(name, data)


def test_ome_has_levels_channels_and_calibration(fscope, noise):
    data = noise((3, 2, 4, 6, 10), "u2")
    root = zarr.open_group("a.ome.zarr", "w")
    image = root.create_group("0")
    image["full"], image["half"] = data, data[..., ::2, ::2]
    image.create_group("labels")["cells"] = data
    axes = [{"name": "t", "type": "time", "unit": "millisecond"}, {"name": "c", "type": "channel"}]
    axes += [{"name": name, "type": "space", "unit": "micrometer"} for name in "zyx"]
    image.attrs["multiscales"] = [{
        "axes": axes, "coordinateTransformations": [{"type": "scale", "scale": [20, 1, 1, 1, 1]}],
        "datasets": [{"path": path, "coordinateTransformations": [
            {"type": "scale", "scale": [1, 1, 2, step, step]},
            {"type": "translation", "translation": [0, 0, 7, 8, 9]}]}
            for path, step in (("full", 0.25), ("half", 0.5))]}]
    units = ["s", "um", "um", "um"]
    fscope.check("a.ome.zarr", data[:, 1], "--channel", "1")
    fscope.check_scales("a.ome.zarr", [0.02, 2, 0.25, 0.25], units)
    fscope.check_scales("a.ome.zarr", [0.02, 2, 0.5, 0.5], units, "--dataset", "0/half")
    fscope.check_scales("a.ome.zarr/0/half", [0.02, 2, 0.5, 0.5], units)
    fscope.run("convert", "a.ome.zarr", "--roi", "2:6,0:10", "-o", "b.ome.zarr")
    written = zarr.open("b.ome.zarr", "r")
    level = written.attrs["multiscales"][0]["datasets"][0]
    np.testing.assert_array_equal(written[level["path"]], data[:, 0, :, 2:])
    assert [step[step["type"]] for step in level["coordinateTransformations"]] == [
        [0.02, 2, 0.25, 0.25], [0, 7, 8.5, 9]]
    root["other"] = data[0, 0]
    assert "0/full  (3x2x4x6x10)" in fscope.refusal("a.ome.zarr")
    assert "leads out of the store" in fscope.refusal("a.ome.zarr", "--dataset", "../b.ome.zarr")


@pytest.mark.parametrize("shape, dtype", [((7,), "c16"), ((3, 5, 7), "i1"), ((2, 3, 301, 257), "f4"),
                                          ((1201, 1103), "f8"), ((1_300_001,), "u4")])
def test_python_reads_what_is_written(fscope, noise, shape, dtype):
    data = noise(shape, dtype)
    path = fscope.write(data, "a.zarr", "--spacing", "2nm")
    assert zarr.open(path, "r").dtype == data.dtype
    np.testing.assert_array_equal(zarr.open(path, "r"), data)
    fscope.check(path, data)
    fscope.check_scales(path, [2] * len(shape), ["nm"] * len(shape))


def test_a_saved_spectrum_inverts(fscope, noise):
    np.save("a.npy", noise((5, 7), "f8"))
    fscope.run("fft", "a.npy", "--half", "--shift", "-o", "s.zarr")
    fscope.run("fft", "s.zarr", "--inverse", "-o", "b.npy")
    np.testing.assert_allclose(np.load("b.npy"), np.load("a.npy"), atol=1e-14)


def test_a_missing_chunk_is_an_error_or_a_notice(fscope, ramp):
    Path(fscope.write(ramp, "ours.zarr"), "0/0/0").unlink()
    assert "chunk 0/0/0 is missing" in fscope.refusal("ours.zarr")
    zarr.open("a.zarr", "w", shape=ramp.shape, dtype="u2", chunks=(1, 4, 6), fill_value=9)[:4] = ramp[:4]
    fscope.check("a.zarr", np.r_[ramp[:4], np.full((1, 4, 6), 9, "u2")])
    assert "1 of 5 chunks are missing, such as 4.0.0" in fscope.notices
    zarr.open("a.zarr", "w", shape=(9000, 90), dtype="u2")
    assert "no data were written" in fscope.refusal("a.zarr")


@pytest.mark.parametrize("shards", [None, [6, 4, 6]])
@pytest.mark.parametrize("codec", ["bytes", "gzip", "zstd", "blosc", "crc32c"])
def test_a_cut_chunk_is_an_error(fscope, ramp, codec, shards):
    files = zarr3_files(ramp, [3, 4, 6], list({"bytes": 0, codec: 0}), shards)
    for name, cause in (("c/0/0/0", "chunk c/0/0/0"), ("zarr.json", "zarr.json")):
        for length in np.linspace(0, len(files[name]) - 1, 6).astype(int):
            message = fscope.refusal(write_files("a.zarr", {**files, name: files[name][:length]}))
            assert cause in message and "cut short" in message


def test_claims_and_unknown_codecs_are_refused(fscope, ramp):
    files = zarr3_files(ramp, [5, 4, 6], ["bytes", "zstd"])
    endless = {"c/0/0/0": numcodecs.Zstd().encode(bytes(2**27))}
    assert "does not unpack to 240 bytes" in fscope.refusal(write_files("a.zarr", {**files, **endless}))
    grid = {"name": "regular", "configuration": {"chunk_shape": [9000] * 3}}
    for change, cause in (({"chunk_grid": grid}, "limit of 1 GiB"),
                          ({"shape": [2**30] * 3}, "beyond the limits"),
                          ({"codecs": ["vlen-utf8"]}, "'vlen-utf8' is not supported"),
                          ({"data_type": "string"}, "not a number type"), ({"chunk_grid": 4}, "damaged")):
        description = json.dumps({**json.loads(files["zarr.json"]), **change}).encode()
        assert cause in fscope.refusal(write_files("a.zarr", {**files, "zarr.json": description}))


def test_an_earlier_store_is_replaced_whole_or_not_at_all(fscope, ramp, noise):
    fscope.write(ramp, "a.zarr")
    np.save("large.npy", noise((300, 300), "f8"))
    done = fscope.call("convert", "large.npy", "-o", "a.zarr",
                       preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9999, 9999)))
    assert done.returncode == 1 and "cannot be written" in done.stderr
    np.testing.assert_array_equal(zarr.open("a.zarr", "r"), ramp)
    fscope.run("convert", "a.zarr", "--roi", "1:2,0:6", "-o", "a.zarr/")
    np.testing.assert_array_equal(zarr.open("a.zarr", "r"), ramp[:, 1:2])
    assert not list(Path().glob(".fscope*"))
    shutil.rmtree("a.zarr")
    write_files("a.zarr", {"notes.txt": b"mine"})
    assert "is no Zarr store" in fscope.call("convert", "large.npy", "-o", "a.zarr").stderr
    assert Path("a.zarr/notes.txt").read_text() == "mine"


def test_the_stored_fixture_opens_as_its_twin_does(fscope):
    folder = Path(__file__).resolve().parents[1] / "fixtures/spectra"
    ours, twin = (json.loads(fscope.run("info", folder / name, "--json"))
                  for name in ("version-1.zarr", "version-1.h5"))
    assert "spectrum" in ours and ours == {**twin, "format": "Zarr"}
    fscope.check(folder / "version-1.zarr", fscope.read(folder / "version-1.h5"))
