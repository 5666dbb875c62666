"""Measurements over many files, methods in recipes, and shards."""
import csv
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest


def stripes(period, normal, shape=(48, 60)):
    return 5 * np.cos(2 * np.pi * np.arange(shape[1]) / period) + 0.1 * normal(shape)


def rows_of(text):
    return list(csv.DictReader(text.splitlines()))


def write_recipe(**sections):
    Path("recipe.json").write_text(json.dumps({"format": "fourierscope-recipe", "version": 2, **sections}))


@pytest.fixture
def periods(cli, normal):
    found = {"a.npy": 4, "=SUM(1,2).npy": 5, 'c "quoted";.npy': 6}
    for name, period in found.items():
        np.save(name, stripes(period, normal))
    return found


def test_one_table_has_every_file_and_a_row_for_each_that_fails(cli, periods):
    np.save("flat.npy", np.ones((8, 8)))
    first, *others = periods
    done = cli.call("peaks", "missing.npy", first, "flat.npy", *others, "--count", 1, "-o", "all.csv")
    assert done.returncode == 1 and "missing.npy" in done.stderr
    rows = rows_of(Path("all.csv").read_text())
    assert [row["file"] for row in rows] == ["missing.npy", first, "flat.npy", "'=SUM(1,2).npy", others[1]]
    assert list(rows[0])[:2] == ["file", "period (px)"] and list(rows[0])[-1] == "error"
    assert "constant" in rows[2]["error"] and rows[0]["error"] and rows[2]["period (px)"] == ""
    measured = [float(row["period (px)"]) for row in rows if not row["error"]]
    assert measured == pytest.approx(list(periods.values()), rel=1e-3)


def test_each_entry_of_the_json_is_as_for_one_file(cli, periods):
    for entry, name in zip(cli.json("profile", *periods, "--tile", 16)["files"], periods, strict=True):
        alone = cli.json("profile", name, "--tile", 16)
        assert entry["input"] == name and entry["psd"] == pytest.approx(alone["psd"], rel=1e-9, abs=1e-20)
        assert set(alone) - set(entry) == {"peak_bytes", "predicted_peak_bytes"}


def test_a_dash_prints_the_csv_and_a_list_names_the_files(cli, periods):
    Path("list.txt").write_bytes(b"\xef\xbb\xbf" + "\r\n".join(periods).encode() + b"\r\n\r\n")
    assert len(rows_of(cli.call("peaks", "--list", "list.txt", "--count", 1, "-o", "-").stdout)) == 3
    assert "file" not in rows_of(cli.call("peaks", "a.npy", "-o", "-").stdout)[0]
    assert "--json" in cli.error(2, "peaks", "a.npy", "-o", "-", "--json")
    assert "no.txt" in cli.error(1, "peaks", "--list", "no.txt")


def test_many_files_are_measured_against_one(cli, normal):
    scene = normal((90, 90))
    for shift in range(3):
        np.save(f"{shift}.npy", scene[10:74, 10 + shift:74 + shift])
    names = ["0.npy", "1.npy", "2.npy"]
    rows = rows_of(cli.call("correlate", *names, "--with", "0.npy", "-o", "-", "--out-dir", "maps").stdout)
    assert [float(row["shift x (px)"]) for row in rows] == pytest.approx([0, 1, 2], abs=0.03)
    assert np.argmax(np.load("maps/2-correlate.npy")[32]) == 34
    assert "--with" in cli.error(2, "fsc", *names)


def test_a_recipe_holds_methods_and_peak_removal(cli, periods):
    os.mkdir("recipes")
    write_recipe(steps=[{"type": "remove-peaks", "count": 1}],
                 methods=[{"type": "peaks", "count": 1}, {"type": "profile"},
                          {"type": "profile", "angular": True},
                          {"type": "correlate", "with": "../a.npy"}])
    os.rename("recipe.json", "recipes/all.json")
    for options in [], ["--skip-existing"]:
        report = cli.json("run", "recipes/all.json", *periods, "--out-dir", "out", *options)
        tables = ("peaks", "profile", "profile-2", "correlate")
        assert report["tables"] == [f"out/{name}.csv" for name in tables]
        assert len(rows_of(Path("out/peaks.csv").read_text())) == 3
    assert report["files"][1]["results"]["peaks"]["peaks"][0]["period"] == pytest.approx(5, rel=1e-3)
    assert all(np.load(f"out/{name}").std() < 0.11 for name in periods)
    assert np.load("out/a-correlate.npy").max() == pytest.approx(1)


def test_a_recipe_that_only_measures_writes_only_tables_and_one_failure_spares_the_rest(cli, periods, normal):
    np.save("line.npy", normal(64))
    write_recipe(methods=[{"type": "profile", "angular": True}, {"type": "profile"}])
    assert cli.call("run", "recipe.json", "line.npy", "a.npy", "--out-dir", "out").returncode == 1
    assert sorted(os.listdir("out")) == ["profile-2.csv", "profile.csv"]
    assert "two transformed axes" in rows_of(Path("out/profile.csv").read_text())[0]["error"]
    assert not any(row["error"] for row in rows_of(Path("out/profile-2.csv").read_text()))


def test_shards_take_each_file_once_and_see_each_others_names(cli, normal):
    write_recipe(steps=[{"type": "ring", "shortest": 4}], methods=[{"type": "peaks", "count": 1}])
    names = [f"day{day}/{index}.npy" for day, index in [(1, 0), (1, 1), (1, 2), (1, 3), (2, 0)]]
    for name in names:
        os.makedirs(os.path.dirname(name), exist_ok=True)
        np.save(name, stripes(5, normal))
    runs = [json.loads(cli.call("run", "recipe.json", *names, "--out-dir", "out", "--shard", f"{shard}/3",
                                "--json").stdout) for shard in range(3)]
    taken = [[file["input"] for file in run["files"]] for run in runs]
    assert taken == [names[shard::3] for shard in range(3)]
    assert "would replace that of day1/0.npy" in runs[1]["files"][1]["error"]
    assert "would replace" in rows_of(Path("out/peaks.1-of-3.csv").read_text())[1]["error"]
    assert "0/20 to 19/20" in cli.error(2, "run", "recipe.json", *names, "--out-dir", "out", "--shard", "3/3")


@pytest.mark.skipif(not shutil.which("parallel"), reason="GNU parallel is not installed")
def test_the_manuals_lines_for_gnu_parallel_lose_no_file(cli, normal):
    manual = (cli.root / "docs/recipes.md").read_text()
    script = re.search(r"```sh\n([^`]*parallel[^`]*)```", manual)[1]
    shutil.copy(cli.root / "resources/recipes/band-pass.json", "stripes.json")
    for day in range(3):
        os.makedirs(f"scans/day {day}")
        for index in range(3):
            cli.json("convert", normal((64, 64)), "-o", f"scans/day {day}/{index}.tif")
    subprocess.run(["bash", "-e", "-c", script], check=True, env={
        **os.environ, "HOME": os.getcwd(), "PATH": f"{Path(cli.program).parent}:{os.environ['PATH']}"})
    assert len({path.read_bytes() for path in Path("clean").iterdir()}) == 9


def test_a_summary_has_one_row_for_each_file(cli, periods):
    rows = rows_of(cli.call("profile", *periods, "--summary", "-o", "-").stdout)
    peaks = [float(row["peak frequency (cycles/px)"]) for row in rows]
    assert peaks == pytest.approx([1 / period for period in periods.values()], abs=0.02)
    assert len(rows_of(cli.call("profile", "a.npy", "--summary", "-o", "-").stdout)) == 1
    write_recipe(methods=[{"type": "profile"}])
    tables = cli.json("run", "recipe.json", *periods, "--summary", "--out-dir", "out")["tables"]
    assert tables == ["out/profile-summary.csv"]

    def with_numbers(row):
        return {title: float(cell) if title.endswith(")") else cell for title, cell in row.items()}

    # A GPU adds in no fixed order.
    for saved, row in zip(rows_of(Path(tables[0]).read_text()), rows, strict=True):
        assert with_numbers(saved) == pytest.approx(with_numbers(row), rel=1e-6)


def test_lengths_share_a_column_and_a_replaced_spacing_is_noted(cli, periods):
    for name, spacing in ("nm.tif", "0.2nm"), ("um.tif", "0.003um"):
        cli.json("convert", "a.npy", "--spacing", spacing, "-o", name)
    rows = rows_of(cli.call("peaks", "a.npy", "nm.tif", "um.tif", "--count", 1, "-o", "-").stdout)
    assert [float(row["period (nm)"]) for row in rows[1:]] == pytest.approx([0.8, 12], rel=1e-3)
    assert rows[0]["period (nm)"] == "" and "period (um)" not in rows[0]
    write_recipe(input={"spacing": [{"spacing": 0.2, "unit": "nm"}]})
    notices = cli.json("run", "recipe.json", "a.npy", "nm.tif", "um.tif", "--out-dir", "out")["notices"]
    assert len(notices) == 1 and "um.tif" in notices[0] and "was replaced by" in notices[0]
