"""Each function gives what its command does."""
import inspect
import json
import re
import subprocess
import sys
import warnings
from pathlib import Path

import fourierscope as fs
import numpy as np
import pytest
from conftest import PROGRAM, ROOT

sys.path.append(str(ROOT / "tests/benchmarks"))
import scenes  # noqa: E402

pytestmark = pytest.mark.filterwarnings("ignore::fourierscope.Notice")
SQUARE, STACK = (192, 256), (4, 96, 128)
LATTICE, PLAIN = scenes.lattice(SQUARE), scenes.plain(SQUARE)
# The arrays, the words, and the same as keywords.
CASES = {
    "info": ([LATTICE], "--roi 3:40,0:9", {"roi": np.s_[3:40, :9]}),
    "convert": ([LATTICE], "--precision double --spacing 0.2,0.1nm",
                {"precision": "double", "spacing": (0.2, "0.1nm")}),
    "fft": ([LATTICE], "--shift --window hann --pad 200x300",
            {"shift": True, "window": "hann", "pad": (200, 300)}),
    "dct": ([scenes.plain(STACK)], "--axes y,x --block 20", {"axes": ("y", "x"), "block": 20}),
    "filter": ([LATTICE], "--notch 12,32,2 --notch=-24,16,3 --low-pass 3px --soft 0",
               {"notch": [(12, 32, 2), np.array([-24, 16, 3])], "low_pass": "3px", "soft": 0}),
    "profile": ([PLAIN], "--roi 0:64,0:64 --roi 100:164,90:154",
                {"roi": [np.s_[:64, :64], "100:164,90:154"]}),
    "peaks": ([LATTICE], "--count 2 --spacing 0.1nm", {"count": 2, "spacing": "0.1nm"}),
    "mtf": ([scenes.edge(SQUARE)], "", {}),
    "demodulate": ([LATTICE], "--at 12,32 --unwrap", {"at": (12, 32), "unwrap": True}),
    "strain": ([LATTICE], "--at 12,32 --at=-24,16", {"at": [(12, 32), (-24, 16)]}),
    "map": ([LATTICE], "--tile 32", {"tile": np.int64(32)}),
    "ctf": ([scenes.micrograph((512, 512))], "--spacing 1.5A --voltage 300",
            {"spacing": "1.5A", "voltage": 300.0}),
    "resolution": ([scenes.blurred(SQUARE)], "", {}),
    "fsc": ([PLAIN, scenes.noisier(SQUARE)], "", {}),
    "correlate": ([PLAIN, scenes.moved(SQUARE)], "", {"image": True}),
    "compare": ([PLAIN, scenes.mistaken(SQUARE)], "--as fft", {"as_": "fft", "image": True}),
    "combine": ([scenes.plain(STACK), scenes.lattice(STACK[1:])], "--op divide", {"op": "divide"}),
    "convolve": ([LATTICE, scenes.blob(SQUARE)], "--edges extend", {"edges": "extend"}),
    "deconvolve": ([LATTICE], "--psf-sigma 1px,2px --iterations 3",
                   {"psf_sigma": ("1px", "2px"), "iterations": 3}),
    "align": ([scenes.movie(STACK)], "--sum", {"sum": True}),
    "kspace": ([scenes.waves(STACK)], "--window hamming", {"window": "hamming"}),
    "spectrogram": ([scenes.plain((999,))], "--tile 64", {"tile": 64}),
    "reduce": ([scenes.plain(STACK)], "--axes z --op std", {"axes": "z", "op": "std"}),
    "verify": ([PLAIN], "--basis dct", {"basis": "dct"})}
# What depends on the moment, on earlier calls, or on being a file.
PASSING = {"seconds", "peak_bytes", "output", "format", "free_bytes", "budget_bytes"}


def assert_same(ours, theirs):
    if isinstance(theirs, dict):
        assert ours.keys() - PASSING - {"image"} == theirs.keys() - PASSING
        for key in theirs.keys() - PASSING:
            assert_same(ours[key], theirs[key])
    elif isinstance(theirs, list):
        for one, other in zip(ours, theirs, strict=True):
            assert_same(one, other)
    else:
        assert ours == (pytest.approx(theirs, rel=1e-5, abs=1e-7) if isinstance(theirs, float) else theirs)


def test_every_command_is_a_function_with_a_case_here():
    listing = subprocess.check_output([PROGRAM, "--help"], text=True).split("Commands:")[1]
    names = set(re.findall(r"^  (\w+) ", listing, re.MULTILINE))
    assert names == set(fs.commands.__all__) == CASES.keys() | {"plan", "bench", "devices", "run"}
    for name in names:
        options = subprocess.check_output([PROGRAM, name, "--help"], text=True)
        flags = set(re.findall(r"^  (?:-o,)?--([\w-]+)", options, re.MULTILINE)) - {"json"}
        keywords = {key.rstrip("_").replace("_", "-")
                    for key in inspect.signature(getattr(fs, name)).parameters}
        assert flags <= keywords
        assert all(flag.replace("-", "_") in getattr(fs, name).__doc__ for flag in flags)


@pytest.mark.parametrize("from_files", [False, True])
@pytest.mark.parametrize("name", CASES)
def test_a_function_gives_what_its_command_does(name, from_files, fscope, device, close):
    arrays, words, keywords = CASES[name]
    files = [Path(f"{index}.npy") for index in range(len(arrays))]
    for path, array in zip(files, arrays):
        np.save(path, array)
    ours = getattr(fs, name)(*(files if from_files else arrays), **keywords, device=device)
    report, image = (ours.report, ours) if isinstance(ours, fs.Array) else (ours, ours.get("image"))
    output = [] if image is None else ["-o", "out.npy"]
    assert_same(report, fscope(name, *files, *words.split(), *output, "--device", device))
    if output:
        assert image.dtype == np.load("out.npy").dtype
        close(image, np.load("out.npy"), 0 if device == "cpu" else 1e-5)


def test_the_commands_that_take_no_array(fscope, device):
    assert_same(fs.devices(), fscope("devices"))
    assert_same(fs.plan((300, 200), gpu_memory="1GB"), fscope("plan", "300x200", "--gpu-memory", "1GB"))
    assert fs.bench("64x64", (30, 20), device=device).keys() == fscope("bench", "64x64", "--device",
                                                                       device).keys()


def test_many_files_and_a_recipe(fscope, device):
    files = [f"{index}.npy" for index in range(3)]
    for index, path in enumerate(files):
        np.save(path, LATTICE[:, index:])
    Path("1.npy").write_bytes(b"\x93NUMPY")
    with pytest.warns(fs.Notice, match="1.npy"):
        assert_same(fs.peaks(files, device=device), fscope("peaks", *files, "--device", device))
    np.save("same.npy", LATTICE)
    shifts = fs.correlate("0.npy", "same.npy", with_=np.roll(LATTICE + PLAIN, 3, 0), device=device)
    assert [each["shift"] for each in shifts["files"]] == [pytest.approx([3, 0], abs=0.05)] * 2

    Path("recipes").mkdir()
    np.save("recipes/kernel.npy", scenes.blob(SQUARE))
    Path("recipes/r.json").write_text(json.dumps({
        "format": "fourierscope-recipe", "version": 2, "steps": [{"type": "kernel", "file": "kernel.npy"}],
        "methods": [{"type": "peaks"}, {"type": "map", "tile": 32}]}))
    recipe = fs.Recipe.load("recipes/r.json")
    ours = recipe.run(files, out_dir="out", device=device)
    theirs = fscope("run", "recipes/r.json", *files, "--out-dir", "out", "--device", device)
    assert_same({**ours, "plans_made": 0}, {**theirs, "plans_made": 0})
    assert fs.run("recipes/r.json", *files, out_dir="out", shard="2/3")["done"] == 1
    alone = recipe(LATTICE, device=device)
    assert_same(alone["results"], theirs["files"][0]["results"])
    assert np.allclose(alone["output"], np.load("out/0.npy"), rtol=1e-5)
    assert np.allclose(alone["results"]["map"]["image"], np.load("out/0-map.npy"), rtol=1e-5)


@pytest.mark.parametrize("name, words, keywords", [
    ("filter", "--low-pass 4", {"low_pass": 4}), ("filter", "", {}), ("fft", "--axes q", {"axes": "q"}),
    ("fft", "--roi 0:999,0:4", {"roi": np.s_[:999, :4]}), ("peaks", "--count 0", {"count": 0}),
    ("dct", "--device gpu", {"device": "gpu"}), ("mtf", "", {}), ("convolve", "", {}),
    ("fft", "--pad 1000000000x1000", {"pad": (10 ** 9, 1000)}),
    ("fft", "--scratch none", {"scratch": "none"})])
def test_an_error_has_the_words_of_the_command_line(name, words, keywords, fscope):
    np.save("a.npy", PLAIN)
    message = re.sub(r"[\d.]+ GB is free", "", fscope(name, "a.npy", *words.split(), "-o",
                                                      "b.csv" if name in ("peaks", "mtf") else "b.npy"))
    for data, label in ("a.npy", "a.npy"), (PLAIN, "<array>"):
        with pytest.raises(fs.Error) as raised:
            getattr(fs, name)(data, **keywords)
        assert re.sub(r"[\d.]+ GB is free", "", str(raised.value)) == message.replace("a.npy", label)


def test_a_note_is_a_warning_at_the_callers_line():
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        report = fs.peaks(PLAIN)
    assert [(str(each.message), each.category, each.filename) for each in caught] == [
        ("no peak stands above the background", fs.Notice, __file__)]
    assert report["notices"] == ["no peak stands above the background"]


def test_a_numpy_type_describes_raw_samples():
    np.arange(6, dtype=np.complex64).tofile("a.raw")
    assert fs.read("a.raw", shape=(2, 3), dtype=np.complex64)[1, 2] == 5
