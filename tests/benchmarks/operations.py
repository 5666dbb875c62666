"""Runs rows in the engine and in a peer, and holds their results equal."""
import json
import os
import subprocess
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from libraries import Library
from rows import METHODS, ROWS, Row, Scene
from scenes import Shape

STRIDE = 61


@dataclass
class Engine:
    process: "subprocess.Popen[str]"
    folder: Path

    def answer(self) -> Any:
        assert self.process.stdout
        found = json.loads(self.process.stdout.readline())
        if "error" in found:
            raise ValueError(found["error"])
        return found

    def file_of(self, scene: Scene, shape: Shape) -> Path:
        path = self.folder / f"{scene.__name__}-{'x'.join(map(str, shape))}.npy"
        if not path.exists():
            np.save(path, scene(shape))
        return path

    def files_of(self, row: Row, shape: Shape) -> list[Path]:
        return [self.file_of(scene, shape) for scene in row.all_scenes]

    def write_scenes(self, rows: list[Row], sizes: dict[str, Shape]) -> None:
        """All at once, which is far sooner than each as it is needed."""
        needed = {(scene, sizes[row.size]) for row in rows for scene in row.all_scenes}
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            list(pool.map(lambda each: self.file_of(*each), needed))

    def run(self, row: Row, shape: Shape, is_timed: bool) -> Any:
        """What operation_benchmark answers, and under `values` what a peer's result is compared with."""
        files = self.files_of(row, shape)
        own: dict[str, Any] = {"type": row.operation, **(row.keys(shape) if callable(row.keys) else row.keys)}
        if row.other:
            own[row.other[0]] = str(files[1])
        recipe: dict[str, Any] = {"format": "fourierscope-recipe", "version": 2, "output": row.output,
                                  "steps": list(row.steps_before), "methods": []}
        is_method = any(row.operation == each.operation for each in METHODS)
        recipe["methods" if is_method else "steps"].append(own)
        if len(shape) == 3:
            axes = [1, 2] if row.is_stack else [0, 1, 2]
            if row.operation == "transform":
                own["axes"] = axes
            else:
                recipe["steps"].insert(0, {"type": "transform", "axes": axes})
        if row.spacing:
            recipe["input"] = {"spacing": [{"spacing": row.spacing, "unit": "A"}]}
        (self.folder / "recipe.json").write_text(json.dumps(recipe))
        request = {"recipe": str(self.folder / "recipe.json"), "input": str(files[0]), "is_timed": is_timed}
        if not row.numbers:
            request |= {"result": str(self.folder / "result.npy"), "stride": STRIDE}
        print(json.dumps(request), file=self.process.stdin, flush=True)
        found = self.answer()
        values = row.numbers(found["report"]) if row.numbers else np.load(self.folder / "result.npy")
        return {**found, "values": np.ravel(values)}


@contextmanager
def start_engine(program: str, device: str) -> Iterator[Engine]:
    """Refuses to start while a step or a method has no row."""
    with tempfile.TemporaryDirectory() as folder, subprocess.Popen(
            [program, device], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        engine = Engine(process, Path(folder))
        if missing := set(engine.answer()) - {row.operation for row in ROWS}:
            raise LookupError(f"rows.py has no row for {', '.join(sorted(missing))}")
        yield engine


def run_peer(engine: Engine, library: Library, row: Row, shape: Shape, ours: Any) -> Any:
    """Returns its work, once that has given our values."""
    arrays = [library.upload(np.load(path)) for path in engine.files_of(row, shape)]
    work = row.peer(library, len(shape) - row.is_stack, *arrays)
    theirs = np.ravel(library.download(work() if row.numbers else work().reshape(-1)[::STRIDE]))
    if theirs.shape != ours.shape:
        raise ValueError(f"we give {len(ours)} values, and {library.name} {len(theirs)}")
    error = np.linalg.norm(ours - theirs) / np.linalg.norm(theirs)
    if not error <= row.tolerance:
        raise ValueError(f"we differ from {library.name} by {error:.2g}: {ours[:4]}, {theirs[:4]}")
    return work
