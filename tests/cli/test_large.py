"""Jobs that do not fit --memory-limit or the system's limits: by frames, or through scratch files."""
import json
import os
import resource
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
import scipy.fft
import zarr

LIMIT = ("--memory-limit", "1500kB")
ON_CPU = (*LIMIT, "--device", "cpu")


@pytest.fixture
def stack(cli, normal):
    y, x = np.mgrid[:61, :74]
    data = normal((47, 61, 74)) + 3 * np.cos(0.9 * x + 0.4 * y) + 0.05 * x
    np.save("stack.npy", data)
    return data


def run_within(cli, kind, size, *words):
    """Under the system's limit of that kind, in bytes."""
    done = subprocess.run([cli.program, *words], capture_output=True, text=True,
                          preexec_fn=lambda: resource.setrlimit(kind, (size, size)))
    if kind != resource.RLIMIT_FSIZE and "Sanitizer" in done.stderr:
        pytest.skip("a sanitizer reserves more memory than the limit allows")
    return done


@pytest.mark.parametrize("axes, numbers", [("y,x", (1, 2)), ("z,y,x", (0, 1, 2)), ("z", (0,))])
def test_transforms_equal_scipys(cli, stack, close, axes, numbers):
    close(cli.array("dct", "stack.npy", "--axes", axes, *LIMIT),
          scipy.fft.dctn(stack, axes=numbers, norm="ortho"))
    close(cli.array("fft", "stack.npy", "--axes", axes, "--roi", "3:44,1:60,0:74", *LIMIT),
          np.fft.fftn(stack[3:44, 1:60], axes=numbers))
    assert cli.report["peak_bytes"] <= 1_500_000
    cli.json("fft", "stack.npy", "--axes", axes, "--half", "--shift", "-o", "half.h5", *LIMIT)
    close(cli.array("fft", "half.h5", "--inverse", *LIMIT), stack)


@pytest.mark.parametrize("axes", ["y,x", "z,y,x"])
@pytest.mark.parametrize("masks",
                         ["--low-pass 5px", "--gaussian 2px --edges extend --removed", "--remove-peaks 1",
                          "--keep 0.1", "--denoise", "--low-pass 4px --roi 5:40,2:60,3:70"])
def test_filters_equal_those_with_no_limit(cli, stack, close, axes, masks):
    whole = cli.array("filter", "stack.npy", "--axes", axes, *masks.split())
    expected = {key: pytest.approx(cli.report[key]) for key in ("energy_kept", "psnr")}
    close(cli.array("filter", "stack.npy", "--axes", axes, *masks.split(), *LIMIT), whole, 1e-9)
    for report in (cli.report, cli.json("filter", "stack.npy", "--axes", axes, *masks.split(), *LIMIT)):
        assert {key: report[key] for key in expected} == expected


@pytest.mark.parametrize("words",
                         ["profile --axes y,x", "profile --axes y,x --tile 16 --detrend plane", "profile",
                          "profile --axes y,x --angular --roi 4:46,0:60,0:60", "peaks --axes y,x"])
def test_tables_equal_those_with_no_limit(cli, stack, words):
    command, *flags = words.split()
    tables = [np.genfromtxt(cli.call(command, "stack.npy", *flags, "-o", "-", *limit).stdout.splitlines(),
                            delimiter=",", skip_header=1) for limit in ((), LIMIT)]
    assert tables[0].size > 3
    np.testing.assert_allclose(tables[1], tables[0], rtol=1e-8, atol=1e-20)


@pytest.mark.parametrize("words", ["convolve k.npy --roi 2:45,0:61,1:70", "combine flat.npy --op divide",
                                   "reduce --op std", "reduce --op max --axes z,x --roi 3:40,1:60,2:70",
                                   "reduce --axes y",
                                   "align", "deconvolve k.npy --method wiener",
                                   "fft --axes y,x --average --part power"])
def test_images_equal_those_with_no_limit(cli, stack, close, words):
    np.save("k.npy", np.outer([1, 2, 1.5], [1, 3, 4, 2, 1]))
    np.save("flat.npy", 9 + stack[0])
    command, *flags = words.split()
    close(cli.array(command, "stack.npy", *flags, *LIMIT), cli.array(command, "stack.npy", *flags), 1e-7)


@pytest.mark.parametrize("words", ["fft --axes y,x", "filter --axes y,x --low-pass 5px", "profile --axes y,x",
                                   "peaks --axes y,x", "convolve k.npy", "combine k.npy", "reduce"])
def test_work_on_frames_needs_no_scratch_disk(cli, stack, words):
    zarr.save_array("stack.zarr", stack, chunks=(1, 61, 74))
    np.save("k.npy", stack[0] if words.startswith("combine") else stack[0, :3, :3])
    command, *flags = words.split()
    output = "out.csv" if command in ("profile", "peaks") else "out.npy"
    done = subprocess.run([cli.program, command, "stack.zarr", *flags, "-o", output, *ON_CPU],
                          env={**os.environ, "TMPDIR": "nowhere"}, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("axes", ["y,x", "z,y,x"])
def test_the_plan_is_the_run(cli, stack, axes):
    plan = cli.json("plan", "47x61x74", "--dtype", "float64", "--axes", axes, *ON_CPU)
    report = cli.json("fft", "stack.npy", "--axes", axes, "-o", "out.npy", *ON_CPU)
    keys = ("peak_bytes", "disk_bytes", "slabs")
    assert [plan[key] for key in keys] == [report[key] for key in keys]
    assert plan["can_run"] and (plan["frames_at_once"] > 0) == (plan["disk_bytes"] == 0) == (axes == "y,x")


@pytest.mark.parametrize("axes", ["y,x", "z,y,x"])
def test_values_that_are_not_finite_are_found_late_in_a_file(cli, stack, close, axes):
    stack[40, 3, 4:6] = np.nan
    np.save("stack.npy", stack)
    words = ("fft", "stack.npy", "--axes", axes)
    for limit in LIMIT, ():
        message = cli.error(1, *words, "-o", "out.npy", *limit)
        assert message.startswith("fscope: stack.npy: 2 of 212158 values are")
        assert "one of them at z 40, y 3, x 4;" in message
    assert not Path("out.npy").exists()
    close(cli.array(*words, "--nan", "mean", *LIMIT), cli.array(*words, "--nan", "mean"))


def test_a_full_scratch_disk_loses_nothing(cli, stack):
    Path("scratch").mkdir()
    Path("out.npy").write_text("earlier")
    words = ("fft", "stack.npy", "--scratch", "scratch", "-o", "out.npy", *ON_CPU)
    done = run_within(cli, resource.RLIMIT_FSIZE, 500_000, *words)
    assert done.returncode == 1 and "scratch disk" in done.stderr and "--scratch" in done.stderr
    assert Path("out.npy").read_text() == "earlier"
    assert "scratch disk" in cli.error(1, *words, "--pad", "9000")
    assert cli.json(*words)["disk_bytes"] > 0 and not list(Path("scratch").iterdir())
    assert "scratch folder absent" in cli.error(1, "fft", "stack.npy", "--verify", "--scratch", "absent")


def test_a_late_bad_chunk_names_its_file_and_leaves_the_earlier_output(cli, stack):
    zarr.save_array("in.zarr", stack, chunks=(1, 61, 74))
    Path("in.zarr/44.0.0").write_bytes(b"short")
    zarr.save_array("out.zarr", np.arange(3))
    message = cli.error(1, "fft", "in.zarr", "--axes", "y,x", "-o", "out.zarr", *ON_CPU)
    assert message.startswith("fscope: in.zarr: its chunk 44.0.0: it is cut short")
    assert zarr.load("out.zarr").tolist() == [0, 1, 2] and not list(Path().glob(".fscope*"))


def test_a_killed_job_leaves_no_scratch_file(cli):
    Path("scratch").mkdir()
    np.save("a.npy", np.ones((2, 2, 2), "f4"))
    job = subprocess.Popen([cli.program, "fft", "a.npy", "--pad", "400", "--verify", "--scratch", "scratch",
                            "--memory-limit", "8MB", "--device", "cpu"])
    while job.poll() is None and "scratch/.fscope" not in Path(f"/proc/{job.pid}/maps").read_text():
        pass
    job.kill()
    assert job.wait() == -signal.SIGKILL and not list(Path("scratch").iterdir())


def test_a_tight_cap_rules_a_gpu_out(cli):
    done = run_within(cli, resource.RLIMIT_DATA, 350_000_000, "devices", "--json")
    assert "capped at 350 MB" in json.loads(done.stdout)["why_no_gpu"]


def test_a_volume_is_filtered_in_a_process_smaller_than_itself(cli):
    np.save("volume.npy", np.random.default_rng(1).standard_normal((320, 301, 256), "f4"))
    words = ("filter", "volume.npy", "--low-pass", "6px", "--device", "cpu", "--threads", "2", "--json")
    done = run_within(cli, resource.RLIMIT_DATA, 64_000_000, *words, "--memory-limit", "24MB",
                      "-o", "capped.npy")
    assert json.loads(done.stdout)["disk_bytes"] > 190e6
    cli.json(*words[:-1], "-o", "whole.npy")
    np.testing.assert_allclose(np.load("capped.npy"), np.load("whole.npy"), rtol=0, atol=1e-6)


def test_a_long_signal_takes_few_times_its_memory_and_too_little_is_said_plainly(cli, normal):
    np.save("long.npy", normal(4_000_000).astype("f4"))
    flags = ("-o", "out.csv", "--device", "cpu", "--threads", "2")
    assert run_within(cli, resource.RLIMIT_DATA, 400 << 20, "profile", "long.npy", *flags).returncode == 0
    for megabytes in 40, 100, 200:
        done = run_within(cli, resource.RLIMIT_DATA, megabytes << 20, "profile", "long.npy", "long.npy",
                          *flags)
        assert done.returncode == 1 and "memory" in done.stderr and "alloc" not in done.stderr


def test_an_output_that_the_host_cannot_hold_beside_its_job_is_written_in_pieces(cli):
    # Either the spectrum of 0.58 GB or the output of 1.15 GB would fit on its own.
    np.save("dot.npy", np.ones((2, 2), "f4"))
    done = run_within(cli, resource.RLIMIT_AS, 1_600_000_000, "fft", "dot.npy", "--pad", "12000",
                      "--device", "cpu", "--threads", "1", "-o", "out.npy")
    assert done.returncode == 0, done.stderr
    row = np.load("out.npy", mmap_mode="r")[3000]
    np.testing.assert_allclose(row, (1 - 1j) * np.fft.fft([1, 1], 12000), atol=1e-5)
    Path("out.npy").unlink()
