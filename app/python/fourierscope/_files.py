"""Reading, writing and showing, which are commands under the names that a script expects."""
import os
import re
import shutil
import subprocess
import tempfile
from typing import Any

from . import commands
from ._arrays import Array
from ._native import PREFIX, Error
from ._request import Data, Flag, Path, Request, Value, is_path, plain_name


def read(path: Path, **options: Any) -> Array:
    """Reads a file of any format, or a folder of images, with its calibration.

    It takes the options of `convert`. NaN stays unless `nan` is given. A file that is larger than memory is
    mapped, and then cannot be edited.
    """
    options.setdefault("columns", "auto")
    return commands.convert(os.fspath(path), output=None, **options)


def write(path: Path, data: Data, **options: Any) -> None:
    """Writes in the format that the extension names, with its calibration, whole or not at all."""
    commands.convert(data, output=path, **options)


def calibrated(array: Any, spacing: Value | None = None, frames: int | str | None = None) -> Array:
    """The array, in the same memory if its layout allows, with a spacing such as "0.3um,0.1um,0.1um".

    `frames` names an axis that moves first and counts as frames.
    """
    request = Request("convert")
    request.add_data(array)
    request.add(Flag("--spacing", "value"), spacing)
    request.add(Flag("--frames", "value"), frames)
    request.keep("--output")
    result: Array = request.run(warns=False)[1][""]
    return result


def show(*data: Data, title: str = "array", spacing: Value | None = None) -> None:
    """Opens the window on arrays or files, and returns at once. It has copies, and outlives the script."""
    program = shutil.which("fourierscope", path=f"{PREFIX / 'bin'}{os.pathsep}{os.environ.get('PATH', '')}")
    if program is None:
        raise Error("the window is not installed; install the .deb, or put `fourierscope` on the PATH")
    if not any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")):
        raise Error("there is no display for the window; save the array with fs.write, and open it elsewhere")
    folder = tempfile.mkdtemp(prefix="fourierscope-")
    try:
        files = []
        for index, each in enumerate(data):
            name = re.sub(r"[^\w -]", "_", title)[:60] + (f" {index + 1}" if index else "")
            files.append(os.path.abspath(plain_name(each)) if is_path(each) and spacing is None
                         else os.fsencode(f"{folder}/{name}.tif"))
            if files[-1].startswith(os.fsencode(folder)):
                request = Request("convert")
                request.add_data(each)
                request.add(Flag("--spacing", "value"), spacing)
                request.add(Flag("--output", "value"), files[-1])
                request.run(warns=False)
        # The shell stays behind, to remove the copies once the window has closed.
        subprocess.run(["/bin/sh", "-c", '("$@"; rm -rf -- "$0") &', folder, program, *files], check=True,
                       stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                       start_new_session=True)
    except BaseException:
        shutil.rmtree(folder)
        raise


def free_memory() -> None:
    """Frees the plans and buffers that earlier calls have left, on the CPU and on the GPU."""
    Request("free_memory").run()
