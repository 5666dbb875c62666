import json
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest


@pytest.fixture
def names(cli, normal):
    Path("recipe.json").write_text(json.dumps(
        {"format": "fourierscope-recipe", "version": 1, "steps": [{"type": "ring", "shortest": 4}]}))
    for index in range(6):
        np.save(f"scan {index}.npy", normal((20, 31)))
    return [f"scan {index}.npy" for index in range(6)]


def test_a_bad_file_is_reported_and_a_second_run_resumes(cli, names, close):
    whole = Path(names[2]).read_bytes()
    Path(names[2]).write_bytes(whole[:500])
    done = cli.call("run", "recipe.json", *names, "--out-dir", "out/deep", "--json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["done"], report["failed"], report["plans_made"]) == (1, 5, 1, 2)
    assert names[2] in done.stderr
    Path(names[2]).write_bytes(whole)
    report = cli.json("run", "recipe.json", *names, "--out-dir", "out/deep", "--skip-existing")
    assert (report["done"], report["skipped"]) == (1, 5)
    close(np.load(f"out/deep/{names[2]}"), cli.array("filter", names[2], "--low-pass", "4px"))


def test_processes_share_a_folder(cli, names):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: cli.json("run", "recipe.json", *names, "--out-dir", "out"), range(4)))
    assert sorted(os.listdir("out")) == names
    assert all(np.load(f"out/{name}").shape == (20, 31) for name in names)


def test_no_input_and_no_other_output_is_replaced(cli, names):
    before = Path(names[0]).read_bytes()
    assert "would replace the input" in cli.call("run", "recipe.json", names[0], "--out-dir", ".").stderr
    assert Path(names[0]).read_bytes() == before
    os.mkdir("day2")
    os.rename(names[1], f"day2/{names[0]}")
    twins = ["run", "recipe.json", names[0], f"day2/{names[0]}", "--out-dir", "out"]
    assert "--name" in cli.call(*twins).stderr
    assert cli.json(*twins, "--name", "{folder}-{stem}", "--format", "tif")["done"] == 2
    assert Path("out/day2-scan 0.tif").exists()


def test_a_damaged_recipe_stops_before_any_work(cli, names):
    Path("recipe.json").write_text(Path("recipe.json").read_text().replace("shortest", "shotest"))
    assert "shotest" in cli.error(1, "run", "recipe.json", *names, "--out-dir", "out")
    assert not Path("out").exists()


def test_a_difference_that_a_recipe_finds_sets_the_exit_status(cli, names):
    Path("recipe.json").write_text(json.dumps(
        {"format": "fourierscope-recipe", "version": 2, "methods": [{"type": "compare", "with": names[0]}]}))
    assert cli.call("run", "recipe.json", names[0], "--out-dir", "out").returncode == 0
    assert cli.call("run", "recipe.json", *names[:2], "--out-dir", "out").returncode == 3


def test_a_step_without_its_file_does_not_read_the_recipes_folder(cli, names):
    Path("recipe.json").write_text(json.dumps(
        {"format": "fourierscope-recipe", "version": 2, "steps": [{"type": "mask"}]}))
    assert "needs a file" in cli.call("run", "./recipe.json", names[0], "--out-dir", "out").stderr


def test_the_example_recipes_run(cli, normal):
    recipes = sorted((cli.root / "resources/recipes").glob("*.json"))
    assert recipes
    for recipe in recipes:
        assert cli.json("run", recipe, normal((300, 280)), "--out-dir", recipe.stem)["done"] == 1
