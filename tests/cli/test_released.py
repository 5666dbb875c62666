"""What scripts rely on: each released command's flags, JSON keys, values and files.

tests/fixtures/answers holds what each release answered. A later one may add to that, but take nothing away.
To record a release:

    FSCOPE=its/fscope python3 tests/cli/test_released.py > tests/fixtures/answers/VERSION.json
"""
import csv
import json
import os
import re
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pytest

from conftest import ROOT, CommandLine

RELEASES = {path.stem: json.loads(path.read_text() or "{}")
            for path in sorted((ROOT / "tests/fixtures/answers").glob("*.json"))}
# These depend on the machine, so only their type is held.
UNSTEADY = re.compile(r"device\w*|name|id|why_no_gpu|reason|error|notices|largest_cube|plans_made|"
                      r"faster_\w+|estimated|\w*(seconds|bytes)\w*|round_trip_error")
CALLS = """
info image.npy
info counts.npy --roi 2:9,:11 --spacing 0.2,0.1nm --channel luma --threads 1
info holes.npy
info spectrum.h5
info spectrum.tif
info raw.bin --shape 5x7 --dtype int16 --offset 6 --byte-order big --order F
info image.npy --shape 45x64 --dtype float64 --offset 128
convert holes.npy --nan mean --precision single -o out.npy
convert counts.npy --roi 1:3,4:20,0:9 --output out.npy
fft image.npy -o out.npy
fft image.npy --window none --window hann --detrend plane --part log-magnitude --shift -o out.npy
fft image.npy --half --norm ortho --pad fast --verify -o out.npy
fft counts.npy --axes y,x --tile 16 --average --part psd --window tukey --detrend mean -o out.npy
fft counts.npy --axes=-1,0 --pad 8x40 --part power --precision double --memory-limit 1GB -o out.npy
fft image.npy --window periodic --roi 3:40,5:50 --part magnitude -o out.npy
fft image.npy --step '{"type":"window","window":"blackman"}' --part real -o out.npy
fft waves.npy --inverse --shift --norm forward -o out.npy
fft waves.npy --inverse --half --length 17 -o out.npy
fft spectrum.h5 --inverse -o out.npy
fft spectrum.tif --inverse -o out.npy
fft image.npy --verify
dct image.npy -o out.npy --verify
dct counts.npy --axes y,x --block 8 --norm backward -o out.npy
dct image.npy --tile 16 --part power --window hamming --detrend quadratic --pad 20 -o out.npy
dct image.npy --inverse --norm forward -o out.npy
filter image.npy --low-pass 4px -o out.npy
filter image.npy --spacing 0.1nm --low-pass 3A --high-pass 2nm --soft 0 -o out.npy
filter image.npy --spacing 0.1nm --low-pass 3px --high-pass 2nm -o out.npy
filter image.npy --high-pass 9px --removed --part magnitude --norm ortho -o out.npy
filter image.npy --notch 5,12,2 --notch=-9,4,1.5 --wedge 30,12 --wedge 100,5 --soft 3 -o out.npy
filter image.npy --basis dct --block 8 --keep 0.2 -o out.npy
filter counts.npy --threshold 30 --axes y,x --roi 0:20,0:30 -o out.npy
filter image.npy --step '{"type":"lattice","vectors":[[5,12],[-9,4]],"radius":1}' -o out.npy
filter waves.npy --notch 1,2,1 -o out.npy
filter image.npy --low-pass 5px
profile image.npy --spacing 0.11,0.05mm -o out.csv
profile image.npy --angular --window none --detrend plane -o out.csv
profile counts.npy --axes y,x --tile 16 --pad 20 --roi 1:22,0:30
peaks image.npy --count 2 --spacing 0.05nm -o out.csv
peaks image.npy --count 1 --axes y,x --roi 0:44,0:60 --detrend plane --tile 40
fsc image.npy moved.npy --spacing 2A -o out.csv
fsc counts.npy counts.npy --axes z,y,x --window hann --detrend mean --roi 0:20,0:30
correlate image.npy moved.npy --spacing 0.5um -o out.npy
correlate counts.npy --axes y,x --roi 0:20,0:30 -o out.npy
plan 628x628x628 --precision double --gpu-memory 4GB
plan 64x33 --complex --dct --axes x --dtype complex64 --verify
devices
bench 16x12 9x7 --complex --dct --axes x
run recipe.json image.npy --out-dir . --name out --format npy --spacing 0.1nm --roi 0:40,0:60 --axes y,x
run recipe.json image.npy missing.npy --out-dir folder --skip-existing
""".strip().splitlines()


def write_inputs():
    noise = np.random.RandomState(5).standard_normal  # Its stream never changes.
    y, x = np.mgrid[:60, :80]
    scene = (3 * np.cos(2 * np.pi * (5 * y / 45 + 12 * x / 64)) + np.cos(2 * np.pi * (4 * x / 64 - y / 5))
             + 0.02 * x + 0.5 * noise(y.shape))
    np.save("image.npy", scene[5:50, 8:72].copy())
    np.save("moved.npy", scene[3:48, 11:75] + 0.1 * noise((45, 64)))
    np.save("counts.npy", (100 + 20 * noise((5, 23, 31))).astype("u2"))
    np.save("waves.npy", noise((7, 9)) + 1j * noise((7, 9)))
    np.save("holes.npy", np.where(x[:6, :7] == 2, np.nan, y[:6, :7]))
    Path("raw.bin").write_bytes(bytes(range(76)))
    Path("recipe.json").write_text(json.dumps({
        "format": "fourierscope-recipe", "version": 1, "output": {"extension": ".tif"},
        "steps": [{"type": "spot", "centre": [0.111, 0.1875], "unit": "px"},
                  {"type": "ring", "shortest": 3}]}))
    for extension in "h5", "tif":
        shutil.copy(ROOT / f"tests/fixtures/spectra/version-1.{extension}", f"spectrum.{extension}")


def answer(cli, call):
    done = cli.call(*shlex.split(call), "--json")
    found = {"status": done.returncode, "json": json.loads(done.stdout)}
    if Path("out.npy").exists():
        array = np.load("out.npy")
        weights = np.random.RandomState(6).standard_normal((3, array.size)) / np.sqrt(array.size)
        sums = weights @ array.ravel()
        found["array"] = {"shape": list(array.shape), "dtype": array.dtype.name,
                          "sums": [float(np.sqrt(np.mean(abs(array) ** 2))), *sums.real, *sums.imag]}
        os.remove("out.npy")
    if Path("out.csv").exists():
        header, *rows = csv.reader(Path("out.csv").read_text().splitlines())
        found["table"] = {"header": header, "columns": np.array(rows, float).T.tolist()}
        os.remove("out.csv")
    return found


def flags_of(cli, command):
    text = subprocess.check_output([cli.program, command, "--help"], text=True)
    return sorted(set(re.findall(r"^  (?:-\w,)?(--[\w-]+)", text, re.MULTILINE)))


def assert_keeps(now, then, place):
    key = place.rpartition(".")[2]
    if UNSTEADY.fullmatch(key):
        assert isinstance(now, (int, float) if isinstance(then, (int, float)) else type(then)), place
    elif isinstance(then, dict):
        for name in then:
            assert name in now or name == "why_no_gpu", f"{place} has lost {name}"
            assert_keeps(now.get(name, ""), then[name], f"{place}.{name}")
    elif isinstance(then, list) and any(isinstance(each, float) for each in then) and None not in then:
        assert now == pytest.approx(then, abs=1e-5 * np.max(np.abs(then))), place
    elif isinstance(then, list):
        assert len(now) == len(then) or key in ("header", "columns") and len(now) > len(then), place
        for index, each in enumerate(then):
            assert_keeps(now[index], each, f"{place}[{index}]")
    elif isinstance(then, float):
        assert now == pytest.approx(then, rel=1e-5), place
    else:
        assert now == then and type(now) is type(then), place


@pytest.mark.parametrize("release", RELEASES)
def test_every_flag_is_still_taken(cli, release):
    for command, flags in RELEASES[release]["flags"].items():
        assert set(flags) <= set(flags_of(cli, command)), command


@pytest.mark.parametrize("call, then", [
    pytest.param(call, then, id=f"{release} {call}")
    for release in RELEASES for call, then in RELEASES[release].get("calls", {}).items()])
def test_a_call_still_gives_its_answer(cli, call, then):
    write_inputs()
    assert_keeps(answer(cli, call), then, "answer")


def record():
    cli = CommandLine()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        write_inputs()
        calls = {call: answer(cli, call) for call in CALLS}
    sections = {"flags": {command: flags_of(cli, command) for command in (call.split()[0] for call in CALLS)},
                "calls": calls}
    text = ",\n".join(f'"{name}": {{\n' + ",\n".join(f"{json.dumps(key)}: {json.dumps(value)}"
                                                     for key, value in entries.items()) + "}"
                      for name, entries in sections.items())
    shorter = re.sub(r"\d+\.\d{8,}(e-?\d+)?", lambda number: repr(float(f"{float(number[0]):.8g}")), text)
    print("{" + shorter + "}")


if __name__ == "__main__":
    record()
