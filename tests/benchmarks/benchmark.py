#!/usr/bin/python3
"""Times FourierScope beside bare cuFFT and the installed peers, and checks that the results agree."""
import argparse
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
from pathlib import Path
from typing import Any

import numpy as np

import libraries
import window_peers
from operations import run_peer, start_engine
from rows import METHODS, ROWS, SIZES

BINARIES = Path(__file__).resolve().parents[2] / "build/bin"
# The most times bare cuFFT on a GPU, and the least speed-up over the peer's usual script on the CPU.
GPU_TARGETS: dict[str, Any] = {"view": 1.9, "dct": 2.0, "filter": 1.6, "profile": 1.0, "upload": None}
CPU_TARGETS: dict[str, dict[str, Any]] = {
    "4096x4096": {"transform": 1.3, "dct": 1.3, "view": 4.0},
    "3000x4000": {"transform": 1.3, "dct": 1.3, "view": 4.0},
    "256x256x256": {"transform": 1.0, "dct": 1.3, "view": 4.0},
    "4093x4093": {"transform": 1.0}}
GROWTH_SHAPES = [[f"{side}x{side}" for side in (4096, 6000, 8192, 10000, 13000)],
                 [f"{side}x{side}x{side}" for side in (256, 320, 400, 512, 560)]]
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
    for shape in sum(GROWTH_SHAPES, []):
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
        for row in (row for row in ROWS if re.search(OPTIONS.rows, row.name)):
            shape = SIZES[device][row.size]
            ours = engine.run(row, shape, True)
            own = ours["seconds"]
            try:
                theirs = library.seconds(run_peer(engine, library, row, shape, ours["values"]))
            except ValueError as error:
                FAILURES.append(str(error))
                continue
            least = 1 if device == "cpu" else row.least_gain
            line = (f"{row.name:36}{shape_text(shape):14}{1e3 * own:9.2f} ms, {library.name} {1e3 * theirs:8.2f}: "
                    f"{theirs / own:5.2f}x, at least {least:.2g}: {verdict(theirs / own >= least)}")
            if device != "cpu":
                line += f"; with copies {1e3 * ours['with_copies']:.1f}"
            if device != "cpu" and row.most_bare:
                bare = own / ask("bare_cufft", shape_text(shape))
                line += f"; {bare:.2f}x bare, at most {row.most_bare}: {verdict(bare <= row.most_bare)}"
            print(line, flush=True)
            if OPTIONS.profile and "profile" in ours:
                print("    " + ", ".join(f"{name} {calls}x {1e3 * seconds:.2f}" for name, (calls, seconds)
                                         in sorted(ours["profile"].items(), key=lambda item: -item[1][1])
                                         if seconds > 0.02 * own and name != "upload"))


def show_tenfold(device: str) -> None:
    with start_engine(program("operation_benchmark"), device) as engine:
        for row in (row for row in METHODS if re.search(OPTIONS.rows, row.name) and row.size != "camera"):
            shapes = [SIZES[scale][row.size] for scale in ("usual", "tenfold")]
            usual, large = (engine.run(row, shape, True) for shape in shapes)
            print(f"{row.name:36}{shape_text(shapes[0]):14}{1e3 * usual['seconds']:8.2f} ms "
                  f"{usual['peak_bytes'] / 1e6:5.0f} MB; ten times that: {large['seconds'] / usual['seconds']:5.1f}x "
                  f"the time, {large['peak_bytes'] / max(1, usual['peak_bytes']):4.1f}x the memory", flush=True)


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
        "tenfold": show_tenfold, "slabs": show_slabs, "memory": show_memory, "limited": show_limited, "stack": show_stack}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=["cpu", "cuda"], help="default: each that there is")
    parser.add_argument("--only", nargs="+", choices=list(parts), default=list(parts)[:-1],
                        help="default: all but stack, which writes 30 GB")
    parser.add_argument("--rows", default="", metavar="PATTERN", help="only the operations whose names match")
    parser.add_argument("--profile", action="store_true", help="list what a GPU spends each operation's time on")
    options = parser.parse_args(namespace=OPTIONS)
    has_gpu = len(ask("fscope", "devices", "--json")["devices"]) > 1
    for device in [options.device] if options.device else ["cuda", "cpu"] if has_gpu else ["cpu"]:
        for name in options.only:
            if device == "cuda" or name not in ("slabs", "memory"):
                print(f"== {name} on {device}", flush=True)
                parts[name](device)
    sys.exit("\n".join(FAILURES) or None)


if __name__ == "__main__":
    main()
