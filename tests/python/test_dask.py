"""The manual's examples, on a cluster of worker processes."""
import os
import pickle
import re
import shutil
import signal
import threading
import time
from pathlib import Path

import dask.array
import fourierscope as fs
import numpy as np
import pytest
import zarr
from conftest import ROOT
from dask.distributed import Client, LocalCluster

pytestmark = pytest.mark.filterwarnings("ignore::fourierscope.Notice")


@pytest.fixture
def client(in_own_folder):
    with LocalCluster(n_workers=2, threads_per_worker=1, processes=True, host="127.0.0.1",
                      dashboard_address=None,
                      memory_limit=0) as cluster, Client(cluster) as started:
        yield started


def striped(normal, shape):
    return (normal(shape)
            + 3 * np.cos(0.9 * np.arange(shape[-1]) + 0.3 * np.arange(shape[-2])[:, None])).astype("f")


def test_the_manuals_examples(client, normal, fscope, close):
    shutil.copy(ROOT / "resources/recipes/remove-stripes.json", "stripes.json")
    Path("scans").mkdir()
    stack = striped(normal, (9, 60, 70))
    for index, frame in enumerate(stack):
        fs.write(f"scans/{index}.tif", frame)
    if zarr.__version__ < "3":
        zarr.save_array("movie.zarr", stack, chunks=(2, 32, 70))
    else:
        zarr.create_array("movie.zarr", data=stack, chunks=(2, 32, 70))
    section = (ROOT / "docs/python.md").read_text().split("## Dask")[1].split("\n## ")[0]
    names = {"fs": fs}
    for example in re.findall(r"```python\n(.*?)```", section, re.DOTALL):
        exec(example.replace("client = Client(", "client = Client.current("), names)

    fscope("run", "stripes.json", *Path("scans").iterdir(), "--out-dir", "alone", "--format", "tif")
    frames = zarr.open("clean.zarr", mode="r")
    for index in range(len(stack)):
        expected = fs.read(f"alone/{index}.tif")
        close(fs.read(f"clean/{index}.tif"), expected, 1e-6)
        close(frames[index], expected, 1e-6)
    assert names["periods"] == [pytest.approx(0.1 * 2 * np.pi / np.hypot(0.9, 0.3), rel=5e-3)] * len(stack)


def test_frames_of_any_array_keep_their_calibration_and_may_change_their_shape(client, normal, close):
    recipe = pickle.loads(pickle.dumps(fs.Recipe({"steps": [], "output": {"part": "psd", "half": True}})))
    stack = fs.calibrated(striped(normal, (2, 3, 20, 31)), "2nm,0.5nm")
    expected = 1.0 * abs(np.fft.rfft2(stack)) ** 2 / (20 * 31)
    close(recipe.map_frames(stack).compute(), expected, 1e-5)
    close(recipe.map_frames(dask.array.from_array(np.asarray(stack), 2), spacing="2nm").compute(),
          4 * expected, 1e-5)


def test_an_axis_without_a_spacing_does_not_take_its_neighbours(normal, close):
    recipe = fs.Recipe({"output": {"part": "psd"}})
    stack = fs.calibrated(normal((2, 8, 8)), "1px,0.5nm")
    close(recipe.map_frames(stack).compute(scheduler="synchronous"), recipe(stack), 1e-12)


def test_a_recipes_spacing_comes_before_the_stacks(normal, close):
    recipe = fs.Recipe({"input": {"spacing": [{"spacing": 2, "unit": "nm"}] * 2}, "output": {"part": "psd"}})
    stack = fs.calibrated(normal((2, 8, 8)), "0.5nm")
    close(recipe.map_frames(stack).compute(scheduler="synchronous")[1], recipe(stack[1]), 1e-12)


def test_a_worker_that_is_killed_as_it_writes_costs_nothing(client, normal, close):
    recipe = fs.Recipe({"steps": [{"type": "gaussian"}], "output": {"extension": ".nii.gz"}})
    files = [f"{index}.npy" for index in range(4)]
    for name in files:
        np.save(name, normal((2000, 2000), np.float32))
    Path("out").mkdir()
    workers, killed = list(client.run(os.getpid).values()), []

    def kill_a_writer():
        deadline = time.monotonic() + 100
        while not killed and time.monotonic() < deadline:
            for worker in workers:
                if any(os.path.realpath(link).endswith(".part")
                       for link in Path(f"/proc/{worker}/fd").iterdir()):
                    os.kill(worker, signal.SIGKILL)
                    return killed.append(worker)
            time.sleep(0.002)

    killer = threading.Thread(target=kill_a_writer)
    killer.start()
    outputs = [f"out/{Path(name).stem}.nii.gz" for name in files]
    results = client.gather(client.map(recipe, files, outputs, device="cpu"))
    killer.join()
    assert killed and [result["output"] for result in results] == outputs
    assert sorted(os.listdir("out")) == [Path(name).name for name in outputs]
    for name, output in zip(files, outputs):
        close(fs.read(output), recipe(name, device="cpu"), 0)
