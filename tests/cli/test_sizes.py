"""Where a job of some size runs, and at what cost: plan, devices and bench."""
import pytest


def test_a_described_card(cli):
    plan = cli.json("plan", "628x628x628", "--precision", "double", "--gpu-memory", "4GB", "--device", "cpu")
    assert (plan["input_bytes"], plan["spectrum_bytes"]) == (628 ** 3 * 8, 628 * 628 * 315 * 16)
    assert (plan["fits"], plan["can_run"], plan["estimated"]) == (False, True, True)
    assert plan["slabs"] > 1 and plan["peak_bytes"] <= plan["budget_bytes"] == 4e9
    assert [630] * 3 in plan["faster_shapes"]
    cube = "x".join([str(plan["largest_cube"])] * 3)
    assert cli.json("plan", cube, "--precision", "double", "--gpu-memory", "4GB", "--device", "cpu")["fits"]


@pytest.mark.parametrize("side", [1000, 1024])
def test_the_largest_cube_is_a_power_of_two_where_that_needs_no_work_area(cli, side):
    plan = cli.json("plan", f"{side}x{side}x{side}", "--complex", "--gpu-memory", "17.5GB", "--device", "cpu")
    assert plan["largest_cube"] >= 1024


def test_what_the_host_cannot_hold(cli):
    plan = cli.json("plan", "9000x9000x9000")
    assert not plan["can_run"] and "2.92 TB of scratch disk" in plan["reason"]


def test_the_cpu_refuses_a_limit_below_one_line(cli, normal):
    message = cli.error(1, "fft", normal((300, 300)), "--verify", "--memory-limit", "1kB", "--device", "cpu")
    assert "the memory limit is 1" in message


def test_a_named_gpu_never_falls_back(cli, normal):
    listed = cli.json("devices")
    assert listed["devices"][0]["id"] == "cpu" and listed["devices"][0]["free_bytes"] > 0
    assert ("why_no_gpu" in listed) == (len(listed["devices"]) == 1)
    assert "cuda:99 cannot be used" in cli.error(1, "fft", normal(8), "--verify", "--device", "cuda:99")
    assert cli.json("fft", normal(8), "--verify", "--device", "auto")["device"] == "cpu"


def test_shapes_are_timed_side_by_side(cli):
    results = cli.json("bench", "16x30", "30x16")["results"]
    assert [result["shape"] for result in results] == [[16, 30], [30, 16]]
    assert results[0]["nanoseconds_per_sample"] == pytest.approx(results[0]["seconds"] * 1e9 / 480)
