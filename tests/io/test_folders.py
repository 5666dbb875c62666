"""Folders that are read as stacks: gaps, and formats that take two files."""
import os
from pathlib import Path

import nibabel
import numpy as np
import pytest
import tifffile

from writers import write_file


@pytest.mark.parametrize("target", ["gone.tif", "3.tif"])
def test_a_link_that_leads_nowhere_fails_its_stack(fscope, ramp, target):
    Path("f").mkdir()
    for index in 1, 2, 4:
        tifffile.imwrite(f"f/{index}.tif", ramp[index])
    fscope.read("f")
    assert "from 2.tif to 4.tif" in fscope.notices
    os.symlink(target, "f/3.tif")
    assert "f: 3.tif: cannot be opened" in fscope.refusal("f")


def test_half_of_a_pair_fails_its_stack(fscope, ramp):
    Path("f").mkdir()
    for index in range(3):
        nibabel.save(nibabel.Nifti1Pair(ramp.T, np.eye(4)), f"f/{index}.img")
    assert fscope.read("f").shape == (3, *ramp.shape)
    Path("f/2.hdr").unlink()
    assert "2.img" in fscope.refusal("f")


def test_a_pair_of_files_counts_once_in_a_folder_and_replaces_no_stranger(fscope, ramp):
    Path("coils").mkdir()
    for index in range(2):
        fscope.write(ramp[index], f"coils/{index}.cfl")
    fscope.check("coils", ramp[:2].astype("c8"))
    write_file("scan.raw", "mine")
    assert "would replace scan.raw" in fscope.call("convert", "written.npy", "-o", "scan.mhd").stderr
    assert Path("scan.raw").read_text() == "mine" and not Path("scan.mhd").exists()
