#!/usr/bin/python3
"""Times FourierScope beside bare cuFFT and the installed peers, and checks that the results agree."""
import argparse
import importlib
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import tifffile

import libraries
import step_peers
import window_peers
from operations import STRIDE, run_peer, start_engine
from rows import METHODS, ROWS, SIZES

BINARIES = Path(__file__).resolve().parents[2] / "build/bin"
# The most times bare cuFFT on a GPU, and the least speed-up over the peer's usual script on the CPU.
GPU_TARGETS: dict[str, Any] = {"view": 1.9, "dct": 2.0, "filter": 1.6, "profile": 1.0, "upload": None}
CPU_TARGETS: dict[str, dict[str, Any]] = {
    "4096x4096": {"transform": 1.3, "dct": 1.5, "view": 4.0},
    "3000x4000": {"transform": 1.3, "dct": 1.5, "view": 4.0},
    "256x256x256": {"transform": 1.3, "dct": 1.5, "view": 4.0},
    "4093x4093": {"transform": 1.0}}
GROWTH_SHAPES = ([f"{side}x{side}" for side in (4096, 6000, 8192, 10000, 13000)]
                 + [f"{side}x{side}x{side}" for side in (256, 320, 400, 512, 560)])
MEMORY_CASES = ([f"{side}x{side}x{side} float64 fft z,y,x 4GB" for side in (480, 476, 628)]
                + [f"{side}x{side} complex128 fft y,x" for side in (2390, 2500, 3000, 12000)]
                + [f"{side}x{side}x{side} complex128 fft z,y,x" for side in (171, 172, 181, 184)]
                + ["200x1023x1024 float32 dct y,x", "1024x1024x1024 float32 fft z,y,x 2GB"])
OPTIONS = argparse.Namespace()
FAILURES: list[str] = []
WHOLE_SCRIPT = """import os, sys, numpy as np, scipy.fft as fft
spectrum = fft.fftn(np.load(sys.argv[1]), workers=len(os.sched_getaffinity(0)))
np.save(sys.argv[2], np.log1p(np.abs(fft.fftshift(spectrum))))"""


def program(name: str) -> str:
    return str(BINARIES / name) if (BINARIES / name).exists() else shutil.which(name) or name


def ask(name: str, *words: object) -> Any:
    return json.loads(subprocess.check_output([program(name), *map(str, words)]))


def require_agreement(what: str, ours: Any, theirs: Any) -> None:
    if theirs is None:
        return
    ours = ours[..., -theirs.shape[-1]:]  # A view of the half spectrum is the right half of ours.
    error = np.linalg.norm(ours - theirs) / np.linalg.norm(theirs)
    if not error < 1e-3:
        sys.exit(f"{what}: the results differ by {error:.2g}")


def verdict(holds: bool) -> str:
    return "holds" if holds else "MISSED"


def time_peers(peers: list[libraries.Library], data: Any, rows: list[str],
               folder: Path) -> dict[str, dict[str, float]]:
    times: dict[str, dict[str, float]] = {row: {} for row in rows}
    for library in peers:
        work = window_peers.Rows(library, data)
        for row in rows:
            for kind, form in getattr(work, row)().items():
                name = f"{library.name} {kind}".strip()
                times[row][name] = library.seconds(form.work)
                if (folder / f"{row}.npy").exists():
                    require_agreement(f"{row} in {name}", np.load(folder / f"{row}.npy"),
                                      form.comparable(form.work()))
    return times


def time_whole_programs(folder: Path) -> None:
    def seconds(*command: object) -> float:
        times = []
        for _ in range(4):
            start = time.perf_counter()
            subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL)
            times.append(time.perf_counter() - start)
        return statistics.median(times[1:])

    source, ours, theirs = (folder / name for name in ("input.npy", "ours.npy", "theirs.npy"))
    own = seconds(program("fscope"), "fft", source, "--part", "log-magnitude", "--shift", "--device", "cpu",
                  "-o", ours)
    script = seconds(sys.executable, "-c", WHOLE_SCRIPT, source, theirs)
    require_agreement("the whole program", np.load(ours), np.load(theirs))
    print(f"  {'program':10}{1e3 * own:9.3f} ms  {script / own:5.2f}x script, at least 2.0: "
          f"{verdict(script / own >= 2)}  | script {1e3 * script:.3f}")


def show_rows(device: str) -> None:
    peers = libraries.installed(*[libraries.scipy] if device == "cpu" else [libraries.cupy, libraries.torch])
    for shape in CPU_TARGETS if device == "cpu" else ["8192x8192", "512x512x512"]:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            data = np.random.default_rng(1).standard_normal([int(n) for n in shape.split("x")], np.float32)
            np.save(folder / "input.npy", data)
            ours = ask("engine_benchmark", "rows", device, folder)
            bare = None if device == "cpu" else ask("bare_cufft", shape)
            print(f"{shape} on {ours['device']}" + (f"; bare cuFFT {1e3 * bare:.3f} ms" if bare else ""))
            targets = GPU_TARGETS if bare else CPU_TARGETS[shape]
            for row, others in time_peers(peers, data, list(targets), folder).items():
                own, target = ours["seconds"][row], targets[row]
                peer = "CuPy" if bare else "SciPy"
                if bare and target:
                    ratio = f"{own / bare:5.2f}x bare, at most {target}: {verdict(own / bare <= target)}"
                elif peer in others:
                    gain, target = others[peer] / own, target or 3.0
                    ratio = f"{gain:5.2f}x {peer}, at least {target}: {verdict(gain >= target)}"
                else:
                    ratio = f"no {peer} to compare with"
                listed = ", ".join(f"{name} {1e3 * seconds:.3f}" for name, seconds in others.items())
                print(f"  {row:10}{1e3 * own:9.3f} ms  {ratio}  | {listed}", flush=True)
            if not bare and peers and "view" in targets:
                time_whole_programs(folder)


def show_growth(device: str) -> None:
    for shape in GROWTH_SHAPES:
        found = ask("engine_benchmark", "growth", device, shape)
        size, peak = found["data_bytes"], found["peak_bytes"]
        bare = "" if device == "cpu" else f"  {found['seconds'] / ask('bare_cufft', shape):.2f}x bare"
        print(f"view {shape:12}{1e3 * found['seconds']:9.2f} ms {4e9 * found['seconds'] / size:7.4f} "
              f"ns/sample  peak {peak / 1e6:6.0f} MB = {peak / size:.2f}x data{bare}", flush=True)


def shape_text(shape: tuple[int, ...]) -> str:
    return "x".join(map(str, shape))


def show_operations(device: str) -> None:
    library = libraries.scipy() if device == "cpu" else libraries.torch()
    with start_engine(program("operation_benchmark"), device) as engine:
        rows = [row for row in ROWS if re.search(OPTIONS.rows, row.name)]
        engine.write_scenes(rows, SIZES[device])
        for row in rows:
            shape = SIZES[device][row.size]
            try:
                ours = engine.run(row, shape, True)
                theirs = library.seconds(run_peer(engine, library, row, shape, ours["values"]))
            except (ValueError, TypeError, RuntimeError, IndexError) as error:
                FAILURES.append(f"{row.name}: {error}")
                continue
            own, least = ours["seconds"], 1 if device == "cpu" else row.least_gain
            line = (f"{row.name:36}{shape_text(shape):14}{1e3 * own:9.2f} ms, "
                    f"{library.name} {1e3 * theirs:8.2f}: "
                    f"{theirs / own:5.2f}x, at least {least:.2g}: {verdict(theirs / own >= least)}")
            if device != "cpu":
                line += f"; with copies {1e3 * ours['with_copies']:.1f}"
            if device != "cpu" and row.most_bare:
                bare = own / ask("bare_cufft", shape_text(shape))
                line += f"; {bare:.2f}x bare, at most {row.most_bare}: {verdict(bare <= row.most_bare)}"
            print(line, flush=True)
            if OPTIONS.profile and "profile" in ours:
                parts = [(seconds, calls, name) for name, (calls, seconds) in ours["profile"].items()]
                print("    " + ", ".join(f"{name} {calls}x {1e3 * seconds:.2f}"
                                         for seconds, calls, name in sorted(parts, reverse=True)
                                         if seconds > 0.02 * own and name != "upload"))


def show_tenfold(device: str) -> None:
    with start_engine(program("operation_benchmark"), device) as engine:
        for row in (row for row in METHODS if re.search(OPTIONS.rows, row.name) and row.size != "camera"):
            shapes = [SIZES[scale][row.size] for scale in ("usual", "tenfold")]
            usual, large = (engine.run(row, shape, True) for shape in shapes)
            print(f"{row.name:36}{shape_text(shapes[0]):14}{1e3 * usual['seconds']:8.2f} ms "
                  f"{usual['peak_bytes'] / 1e6:5.0f} MB; "
                  f"ten times that: {large['seconds'] / usual['seconds']:5.1f}x "
                  f"the time, {large['peak_bytes'] / max(1, usual['peak_bytes']):4.1f}x the memory",
                  flush=True)


def show_slabs(_: str) -> None:
    for shape, limit in ("1024x1024x1024", "2GB"), ("24000x24000", "1GB"):
        found = ask("engine_benchmark", "slabs", shape, limit)
        ratio = found["seconds"] / found["copy_seconds"]
        print(f"{shape} under {limit}: {found['slabs']} slabs, {found['seconds']:.3f} s, copies alone "
              f"{found['copy_seconds']:.3f} s, {ratio:.2f}x, at most 1.5: {verdict(ratio <= 1.5)}; "
              f"round trip {found['round_trip_error']:.1e}", flush=True)


def show_memory(_: str) -> None:
    for case in MEMORY_CASES:
        found = ask("engine_benchmark", "memory", *case.split())
        predicted, recorded, driver, work = (found[f"{key}_bytes"] / 1e6
                                             for key in ("predicted", "recorded", "driver", "work"))
        holds = predicted == recorded and abs(driver - predicted) <= 0.02 * driver + 64
        print(f"{case:40} slabs {found['slabs']:2} work {work:5.0f} predicted {predicted:5.0f} recorded "
              f"{recorded:5.0f} driver {driver:5.0f} MB, error {found['round_trip_error']:.1e}: "
              f"{verdict(holds)}", flush=True)


def show_window(device: str, *flags: str) -> None:
    subprocess.run([program("window_benchmark"), "--device", device, *flags], check=True,
                   env={"QT_QPA_PLATFORM": "offscreen", **os.environ})


def run_measured(*command: object) -> tuple[float, float]:
    """Its seconds, and the most megabytes that it held. A child of Python would count Python's too."""
    done = subprocess.run(["/usr/bin/time", "-f", "%e %M", *map(str, command)], check=True, text=True,
                          capture_output=True)
    seconds, kibibytes = done.stderr.split()[-2:]
    return float(seconds), float(kibibytes) * 1024e-6


def show_limited(device: str) -> None:
    with tempfile.TemporaryDirectory() as name:
        source, output = Path(name, "in.npy"), Path(name, "out.npy")
        np.save(source, np.random.default_rng(1).standard_normal((512, 512, 512), np.float32))
        for axes, limit, target in ("y,x", "50MB", 1.3), ("z,y,x", "128MB", 3):
            found, results = [], []
            for flags in list[str](), ["--memory-limit", limit]:
                found.append(sorted(run_measured(program("fscope"), "filter", source, "--low-pass", "8px",
                                                 "--axes",
                                                 axes, "--device", device, "-o", output, *flags)
                                    for _ in range(5))[2])
                results.append(np.load(output))
            require_agreement(axes, results[1], results[0])
            (whole, whole_size), (limited, size) = found
            print(f"filter 512³ over {axes}: {whole:.2f} s in {whole_size:.0f} MB; under {limit} "
                  f"{limited:.2f} s in {size:.0f} MB, at most {target}x: "
                  f"{verdict(limited <= target * whole)}", flush=True)


def median_seconds(work: Callable[[], object], folder: Path) -> float:
    """Each run finds the folder empty."""
    times = []
    for _ in range(3):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def show_files(device: str) -> None:
    """Needs 11 GB in $TMPDIR, which should be a RAM disk."""
    def fscope(*words: object) -> None:
        subprocess.run([program("fscope"), *map(str, words), "--device",
                        "auto" if device == "cuda" else device],
                       check=True, stdout=subprocess.DEVNULL)

    def show(name: str, ours: float, reference: str, alone: float, target: float) -> None:
        print(f"{name}: {ours:.2f} s, {reference} {alone:.2f} s, {ours / alone:.2f}x, at most {target}: "
              f"{verdict(ours <= target * alone)}", flush=True)

    with tempfile.TemporaryDirectory() as name:
        folder, out = Path(name), Path(name, "out")
        counts = np.random.default_rng(1).poisson(200, (4196, 4096)).astype(np.uint16)
        files = [folder / f"{index}.tif" for index in range(100)]
        for index, path in enumerate(files):
            tifffile.imwrite(path, counts[index:index + 4096])
        recipe, floats = folder / "recipe.json", bytes(counts[:4096].astype(np.float32))
        recipe.write_text(json.dumps({"format": "fourierscope-recipe", "version": 2,
                                      "output": {"extension": ".tif"},
                                      "steps": [{"type": "ring", "shortest": 4}]}))

        def copy(some: list[Path]) -> None:
            buffer = bytearray(files[0].stat().st_size)
            for path in some:
                with path.open("rb", buffering=0) as file:
                    file.readinto(buffer)
                (out / path.name).write_bytes(floats)

        with ThreadPoolExecutor(8) as pool:
            alone = median_seconds(lambda: list(pool.map(copy, [files[first::8] for first in range(8)])), out)
        ours = median_seconds(lambda: fscope("run", recipe, *files, "--out-dir", out), out)
        expected = step_peers.masked(step_peers.ring)(libraries.scipy(), 2,
                                                      counts[99:4195].astype(np.float32))()
        require_agreement("the last file", tifffile.imread(out / "99.tif") - 200, expected - 200)
        show("run, 100 TIFFs of 4096²", ours, "reading and writing alone", alone, 2.5)

        volume = folder / "volume.npy"
        np.save(volume, np.random.default_rng(1).standard_normal((512, 512, 512), np.float32))
        ours = median_seconds(lambda: fscope("filter", volume, "--low-pass", "4px", "--axes", "z,y,x",
                                             "-o", out / "filtered.npy"), out)
        show("filter, 512³", ours, "cp", median_seconds(lambda: subprocess.run(["cp", volume, out]), out),
             1.5)


def show_scikit_image(_: str) -> None:
    """It takes the data as zero past their edges, and we extend them, so only the middle can agree."""
    restoration = importlib.import_module("skimage.restoration")
    with start_engine(program("operation_benchmark"), "cpu") as engine:
        for row in (row for row in METHODS if "Richardson" in row.name):
            shape = SIZES["cpu"][row.size]
            ours = engine.run(replace(row, keys={"iterations": 10}), shape, True)
            data, psf = (np.load(path) for path in engine.files_of(row, shape))
            start = time.perf_counter()
            theirs = restoration.richardson_lucy(data, psf, 10, clip=False)
            gain = (time.perf_counter() - start) / ours["seconds"]
            middle = np.pad(np.ones(np.subtract(shape, 96), bool), 48).ravel()[::STRIDE]
            require_agreement(row.name, ours["values"][middle], theirs.ravel()[::STRIDE][middle])
            print(f"{row.name} {shape_text(shape)}: {ours['seconds']:.2f} s, "
                  f"{gain:.2f}x scikit-image, at least 3: "
                  f"{verdict(gain >= 3)}", flush=True)


def show_stack(device: str) -> None:
    """Needs 31 GB in $TMPDIR."""
    noise = np.random.default_rng(1).poisson(200, (2048 + 3600, 2048)).astype(np.uint16)
    with tempfile.TemporaryDirectory() as name:
        path = Path(name, "stack.mrcs")
        with path.open("wb") as file:
            file.write(np.array([2048, 2048, 3600, 6], np.int32).tobytes().ljust(1024, b"\0"))
            for frame in range(3600):
                file.write(noise[frame:frame + 2048].tobytes())
            file.flush()
            os.fsync(file.fileno())
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
        show_window(device, "--stack", str(path))
        seconds, size = run_measured(program("fscope"), "profile", path, "--device", device, "--memory-limit",
                                     "1GB")
        print(f"Its profile under 1GB: {seconds:.0f} s in {size:.0f} MB", flush=True)


def main() -> None:
    parts: dict[str, Callable[[str], None]] = {
        "rows": show_rows, "window": show_window, "growth": show_growth, "operations": show_operations,
        "tenfold": show_tenfold, "slabs": show_slabs, "memory": show_memory, "limited": show_limited,
        "files": show_files, "scikit-image": show_scikit_image, "stack": show_stack}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=["cpu", "cuda"], help="default: each that there is")
    parser.add_argument("--only", nargs="+", choices=list(parts), default=list(parts)[:-1],
                        help="default: all but stack, which writes 30 GB")
    parser.add_argument("--rows", default="", metavar="PATTERN", help="only the operations whose names match")
    parser.add_argument("--profile", action="store_true",
                        help="list what a GPU spends each operation's time on")
    options = parser.parse_args(namespace=OPTIONS)
    has_gpu = len(ask("fscope", "devices", "--json")["devices"]) > 1
    for device in [options.device] if options.device else ["cuda", "cpu"] if has_gpu else ["cpu"]:
        for name in options.only:
            if name not in (["scikit-image"] if device == "cuda" else ["slabs", "memory"]):
                print(f"== {name} on {device}", flush=True)
                parts[name](device)
    sys.exit("\n".join(FAILURES) or None)


if __name__ == "__main__":
    main()
