"""What `cmake --install` gives works wherever it lies, and its types hold."""
import os
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import PROGRAM


def test_the_installed_package_finds_its_codecs():
    subprocess.run(["cmake", "--install", Path(PROGRAM).parents[1], "--prefix", Path("first").absolute()],
                   check=True)
    package, = Path("first").rename("moved").glob("lib/python*/dist-packages")
    assert {"py.typed", "commands.pyi"} <= set(os.listdir(package / "fourierscope"))
    code = ("import fourierscope as fs; fs.write('a.h5', fs.fft([1, 2]));"
            "print(fs.read('a.h5').real.tolist(), fs.__file__)")
    output = subprocess.check_output([sys.executable, "-c", code], text=True,
                                     env={"PYTHONPATH": str(package)})
    assert output.startswith("[3.0, -1.0] ") and "moved/lib" in output


def test_the_stubs_accept_a_script_and_refuse_mistakes():
    pytest.importorskip("mypy")
    Path("use.py").write_text('''import fourierscope as fs
spacing: float | None = fs.fft(fs.read("a.tif"), shift=True).spacing[0]
period: float = fs.peaks([[1.0, 2.0]], count=6)["peaks"][0]["period"]
fs.filter("a.tif", lowpass="4px")
fs.filter("a.tif", low_pass="4px", output="b.tif").spacing
''')
    done = subprocess.run([sys.executable, "-m", "mypy", "--follow-imports=silent", "use.py"],
                          capture_output=True,
                          text=True, env={**os.environ, "MYPYPATH": str(Path(PROGRAM).parents[1] / "python")})
    assert [line.split(":")[1]
            for line in done.stdout.splitlines() if ": error" in line] == ["4", "5"], done.stdout
