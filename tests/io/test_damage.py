"""Cuts and seeded mutations, by fuzz/damage.cpp. FSCOPE_EFFORT=20 tries twenty times as many."""
import json
import os
import subprocess
from pathlib import Path

import pytest

from conftest import PROGRAM
from specimens import OURS, THEIRS, write_specimen

EFFORT = int(os.environ.get("FSCOPE_EFFORT", 1))
# Text has no length or end mark, so a cut between two numbers cannot be seen. The rest are no whole files.
UNCUT = ("txt/", "nrrd/words", "pgm/plain", "nrrd/detached", "description/", "recipe/", "unpacking/words",
         "files/")
# So many bytes at the end hold nothing, and a file without them has all of its values.
PADDING = {"dm3/stack.dm3": 4, "dm3/big.dm3": 4, "tif/pages.tif": 16, "tif/confocal.lsm": 16,
           "dcm/deflated.dcm": 1, "dcm/runs.dcm": 4, "ser/images.ser": 24, "ser/scan.ser": 24}


def damage(folder, name, *words):
    done = subprocess.run([Path(PROGRAM).with_name("fscope-damage"), write_specimen(name, folder),
                           *map(str, words)], cwd=folder, capture_output=True, text=True, errors="replace",
                          timeout=120 * EFFORT)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)


@pytest.mark.parametrize("name", [name for name in {**OURS, **THEIRS} if not name.startswith(UNCUT)])
def test_a_cut_file_is_an_error(tmp_path, name):
    # After each error a library's process is started anew, which takes time.
    result = damage(tmp_path, name, (3 if name in THEIRS or name.endswith(".bmp") else 400) * EFFORT)
    needed = (tmp_path / name).stat().st_size - PADDING.get(name, 0)
    assert [length for length in result["read"] if length < needed] == []


@pytest.mark.parametrize("name", OURS)
def test_mutations_are_read_or_refused(tmp_path, name):
    result = damage(tmp_path, name, 500 * EFFORT, name.split("/")[0])
    never_refused = name.startswith(("description/", "unpacking/words"))
    assert result["refused"] > 0 or never_refused, "the mutations reach no check"
