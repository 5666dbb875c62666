"""What the set-up says and fetches for each kind of machine, with stand-ins for the programs that it asks."""
import os
import shutil
import subprocess
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).resolve().parents[2] / "scripts"
NO_TOOLKIT = "no CUDA toolkit was found"


class Machine:
    def __init__(self, folder):
        self.folder = folder
        for name in "bin", "scripts", "build/lib/fourierscope":
            (folder / name).mkdir(parents=True)
        for tool in "bash sed tr sort head tail cat realpath rm dirname nproc tee grep paste".split():
            os.symlink(shutil.which(tool), folder / "bin" / tool)

    def has(self, name, script):
        (self.folder / "bin" / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.folder / "bin" / name).chmod(0o755)

    def has_driver(self, cuda, card="8.6"):
        self.has("nvidia-smi",
                 f'[ $# = 0 ] && echo "| Driver Version: 1.2  CUDA Version: {cuda} |" || echo {card}')

    def has_toolkit(self, version):
        self.has("nvcc", f"echo Cuda compilation tools, release {version}, V{version}.1")
        (self.folder / "build/nvcc-path").write_text(str(self.folder / "bin/nvcc"))

    def run(self, script, *words):
        own = shutil.copy(SCRIPTS / script, self.folder / "scripts")
        return subprocess.check_output([own, *words], cwd=self.folder, text=True,
                                       env={"PATH": str(self.folder / "bin")})


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


def test_without_a_driver_or_conda_it_says_what_to_do(machine):
    assert "No working NVIDIA driver" in machine.run("find-toolkit", "build", NO_TOOLKIT)
    machine.has_driver("11.4")
    assert "driver 525" in machine.run("find-toolkit", "build", NO_TOOLKIT)
    machine.has_driver("12.4")
    said = machine.run("find-toolkit", "build", NO_TOOLKIT)
    assert NO_TOOLKIT in said and "will use the CPU" in said and "from 12.0 to 12.4" in said


@pytest.mark.parametrize("conda", ["conda", "mamba", "micromamba"])
@pytest.mark.parametrize("driver, card, toolkit, newest", [
    ("12.4", "8.6", None, "12.4"), ("13.0", "6.1", None, "12.9"), ("12.8", "8.9", "13.0", "12.8"),
    ("13.0", "7.0", "13.0", "12.9"), ("12.2", "8.6", "12.9", None), ("13.0", "9.0", "12.0", None)])
def test_a_toolkit_that_suits_driver_and_card_is_fetched(machine, conda, driver, card, toolkit, newest):
    machine.has_driver(driver, card)
    machine.has(conda, 'echo "$@"')
    if toolkit:
        machine.has_toolkit(toolkit)
    said = machine.run("find-toolkit", "build", "" if toolkit else NO_TOOLKIT)
    assert f"--channel conda-forge cuda-version>=12,<={newest} " in said if newest else said == ""


def test_a_failed_fetch_leaves_the_cpu(machine):
    machine.has_driver("12.4")
    machine.has("conda", "exit 1")
    assert "will use the CPU" in machine.run("find-toolkit", "build", NO_TOOLKIT)


def test_a_toolkit_that_fails_leaves_the_programs_and_the_reason(machine):
    modules = machine.folder / "build/lib/fourierscope"
    (modules / "cuda.so").write_text("of an earlier build")
    machine.has("cmake", 'case "$*" in *cuda*) echo "pool.h(9): error: too old"; exit 1;; esac')
    assert "CPU only" in machine.run("build")
    assert os.listdir(modules) == ["cuda.txt"] and "error: too old" in (modules / "cuda.txt").read_text()


@pytest.mark.parametrize("level, card, cached, wanted", [
    ("program", "8.6", None, "8.6"), ("program", None, None, "none"), ("program", "9.0", "none", "9.0"),
    ("program", "9.0", "", ""), ("package", "9.0", "9.0", ""), ("tests", "9.0", "9.0", "")])
def test_only_a_run_builds_for_the_cards_at_hand(machine, level, card, cached, wanted):
    if card:
        machine.has_driver("13.0", card)
    if cached is not None:
        (machine.folder / "build/build.ninja").touch()
    (machine.folder / "build/CMakeCache.txt").write_text(f"FSCOPE_CUDA_CARDS:STRING={cached or ''}\n")
    machine.has("cmake", 'echo "$@" > configured')
    machine.run("setup", level)
    assert f"-DFSCOPE_CUDA_CARDS={wanted}" in (machine.folder / "configured").read_text().split()
