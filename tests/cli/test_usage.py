import os
import re
import shlex
import subprocess

import pytest

from conftest import CommandLine

OVERVIEW = subprocess.check_output([CommandLine.program, "--help"], text=True)
COMMANDS = re.findall(r"^  ([a-z]+) ", OVERVIEW, re.M)


@pytest.mark.parametrize("command", COMMANDS)
def test_each_help_has_an_example_that_parses(cli, command):
    text = subprocess.check_output([cli.program, command, "--help"], text=True)
    example = shlex.split(re.search(rf"Example:\s+fscope ({command}\b.*)", text)[1])
    # Its files are missing, which is a failure, but no wrong usage.
    assert cli.call(*(example[:2] if command == "bench" else example)).returncode in (0, 1)


@pytest.mark.parametrize("words, cause", [
    ("fft -o a.npy --half --axes x,y", "--axes y,x"),
    ("fft", "-o"), ("fft -o a.npy --part size", "magnitude"), ("fft -o a.npy --axes q", "--axes"),
    ("fft -o a.npy --roi 5", "--roi"), ("fft -o a.npy --roi 5:2", "--roi"),
    ("fft --verify --device gpu", "cuda"), ("fft --verify --memory-limit lots", "--memory-limit"),
    ("fft -o a.npy --length 7", "--half"), ("fft -o a.npy --tile 4", "--part"),
    ("fft -o a.npy --colour", "--colour"), ("info --shape 8x8", "--dtype"), ("filter -o a.npy", "mask"),
    ("filter -o a.npy --low-pass 4", "unit"), ("filter -o a.npy --keep 2", "share"),
    ("filter -o a.npy --keep 0.1 --block 8", "--basis"), ("profile -o a.png", ".csv"),
    ("fft -o a.npy --origin middle", "--origin"), ("fsc", "two files")])
def test_wrong_usage_exits_with_2_and_leaves_nothing(cli, normal, words, cause):
    command, *options = words.split()
    assert cause in cli.error(2, command, normal((8, 8)), *options)
    assert os.listdir() == ["input1.npy"]


def test_failures_name_the_file(cli, normal):
    assert "missing.tif" in cli.error(1, "fft", "missing.tif", "-o", "a.npy")
    assert "nowhere" in cli.error(1, "fft", normal((8, 8)), "-o", "nowhere/a.npy")
    assert "input1.npy" in cli.error(1, "fft", normal((8, 8)), "--roi", "0:9", "-o", "a.npy")
    assert "\x1b" not in cli.error(1, "info", "\x1b[2J.tif")
