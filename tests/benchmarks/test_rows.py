"""The benchmark's rows at a small size, untimed: each step and method has one that agrees with its peer."""
import os
from pathlib import Path

import libraries
import pytest
from operations import run_peer, start_engine
from rows import ROWS, SIZES

PROGRAM = str(Path(os.environ["FSCOPE"]).with_name("operation_benchmark"))


@pytest.fixture(scope="module")
def engine():
    with start_engine(PROGRAM, os.environ.get("FSCOPE_TEST_DEVICE", "cpu")) as started:
        yield started


@pytest.mark.parametrize("row", ROWS, ids=lambda row: f"{row.name}, {row.size}")
def test_a_row_agrees_with_scipy(engine, row):
    shape = SIZES["test"][row.size]
    run_peer(engine, libraries.scipy(), row, shape, engine.run(row, shape, False)["values"])


def test_a_wrong_result_is_noticed(engine):
    row, shape = ROWS[0], SIZES["test"][ROWS[0].size]
    with pytest.raises(ValueError, match="we differ from SciPy by 0.01"):
        run_peer(engine, libraries.scipy(), row, shape, 1.01 * engine.run(row, shape, False)["values"])


def test_an_operation_without_a_row_stops_the_benchmark(monkeypatch):
    monkeypatch.setattr("operations.ROWS", [row for row in ROWS if row.operation != "wedge"])
    with pytest.raises(LookupError, match="no row for wedge"), start_engine(PROGRAM, "cpu"):
        pass
