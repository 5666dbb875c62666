import subprocess
import sys
from pathlib import Path

import pytest

CHECK = Path(__file__).resolve().parents[2] / "scripts/check-includes"


@pytest.mark.parametrize("file, included, allowed", [
    ("core/methods/a.cpp", '"core/kernels/rings.h"', True), ("core/steps/a.h", '"core/data/shape.h"', True),
    ("core/steps/a.h", '"core/engine/engine.h"', False), ("core/report/a.h", '"core/io/io.h"', False),
    ("core/kernels/a.h", '"core/kernels/rings.h"', False), ("core/engine/a.cpp", "<QString>", False),
    ("core/backend/a.cpp", "<cufft.h>", False), ("core/new/a.h", "<vector>", False)])
def test_an_include_against_the_layers_fails(tmp_path, file, included, allowed):
    (tmp_path / file).parent.mkdir(parents=True)
    (tmp_path / file).write_text(f"#include {included}\n")
    done = subprocess.run([sys.executable, CHECK, tmp_path], capture_output=True, text=True)
    assert (done.returncode == 0) == allowed and (file in done.stdout) != allowed
