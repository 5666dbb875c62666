"""What calls share within a process: plans, limits, threads, signals and forks."""
import os
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import fourierscope as fs
import numpy as np
import pytest


def test_plans_are_kept_and_limits_end_with_their_call(normal, close, device):
    recipe, values = fs.Recipe({"steps": [{"type": "gaussian"}]}), normal((40, 256, 256))
    np.save("a.npy", values[0])
    fs.free_memory()
    made = [recipe.run("a.npy", out_dir="out", device=device)["plans_made"] for _ in range(3)]
    assert made == [2, 2, 2]
    Path("scratch").mkdir()
    limited = fs.fft(values, memory_limit="8MB", scratch="scratch", threads=1, device=device)
    Path("scratch").rmdir()
    close(limited, np.fft.fftn(values))
    assert limited.report["slabs"] > 1
    assert fs.fft(values, device=device).report["slabs"] == 1
    assert fs.fft(values, memory_limit="8MB", device=device).report["slabs"] > 1


def test_several_threads_at_once(normal, close, device):
    arrays = [normal((20 + index % 7, 33)) for index in range(120)]

    def work(index):
        limits = {"threads": 1} if index % 10 == 0 else {}
        close(fs.fft(arrays[index], device=device, **limits), np.fft.fftn(arrays[index]))

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, range(len(arrays))))


FOR_HOURS = {"psf_sigma": "2px", "iterations": 100000, "device": "cpu"}


def test_a_call_leaves_python_running_and_stops_on_ctrl_c(close):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A job in the background starts without it.
    # The signal comes from a thread, which could not run if the call held the interpreter.
    threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        fs.deconvolve(np.random.rand(900, 900), **FOR_HOURS)
    used = time.process_time()
    time.sleep(0.3)
    assert time.process_time() - used < 0.15, "the work goes on"
    close(fs.fft([1.0, 2.0]), np.array([3, -1]))


def test_the_interpreter_ends_well_during_a_call_and_after_a_fork(script):
    process = script(f"""
import multiprocessing, threading, time
fs.write("a.h5", np.eye(300))
def total(factor):
    return round(fs.fft(fs.read("a.h5") * factor, device="cpu")[0, 0].real)
assert total(1) == 300
with multiprocessing.get_context("fork").Pool(3) as pool:
    print(sum(pool.map(total, range(30))), total(2))
threading.Thread(target=lambda: fs.deconvolve(np.random.rand(900, 900), **{FOR_HOURS}), daemon=True).start()
time.sleep(0.3)""")
    output, errors = process.communicate(timeout=100)
    assert (process.returncode, output) == (0, f"{300 * 435} 600\n"), errors
