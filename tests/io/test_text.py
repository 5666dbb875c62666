"""Text matrices and signals as people, spreadsheets and other programs save them."""
import json

import numpy as np
import pytest

from writers import write_file

MATRIX = np.array([[1.5, -2, 3000], [0.25, 5, 6]])


def save(text, name="a.csv"):
    return write_file(name, text)


@pytest.mark.parametrize("text", [
    "1.5\t-2\t3000\n0.25\t5\t6", "  1.5  -2 3e3\n .25\t+5   6.\n", "1.5, -2, 3000,\n0.25, 5, 6,\n",
    "1,5;-2;3000\r\n0,25;5;6\r\n;;\r\n", "1,5\t-2\t3000\r0,25\t5\t6\r", "1,5 -2 3000\n0,25 5 6\n",
    '"1,5","-2","3000"\n"0,25","5","6"\n', "\ufeff1.5,\u22122,3000\n\n\n0.25,5,6\n\x1a",
    "Scan 3 of 2024\n\nx,y,z\n1.5,-2,3000\n0.25,5,6\n", "sep=;\n1,5;-2;3000\n0,25;5;6\n",
    "# 2 by 3\n% more\n1.5 -2 3000 # first\n0.25 5 6\n", "0.15D+01 -2d0 3D3\n2.5D-1 5 6\n",
    ",0,1,2\n0,1.5,-2,3000\n1,0.25,5,6\n", " \tX0\tX1\tX2\nY0\t1.5\t-2\t3000\nY1\t0.25\t5\t6\n",
    ",,,\n,1.5,-2,3000\n,0.25,5,6\n", "µm\tb\tc\r\n1.5\t-2\t3000\r\n0.25\t5\t6\r\n".encode("utf-16"),
    "µm;b;c\n1,5;-2;3000\n0,25;5;6\n".encode("cp1252")])
def test_the_same_matrix(fscope, text):
    fscope.check(save(text), MATRIX)


@pytest.mark.parametrize("text", [
    "1+2i,3\n-4i,5e-1-6I\n", " (1+2j)  (3+0j)\n (-0-4j)  (0.5+-6j)\n", "(1,2) (3,0)\n(0,-4) (0.5,-6)\n",
    "1.000000+i*2.000000\t3.000000+i*0.000000\t\n0.000000+i*-4.000000\t0.500000+i*-6.000000\t\n",
    "1 + 2i;3\n-4*i;0,5 - 6i\n"])
def test_the_same_complex_matrix(fscope, text):
    fscope.check(save(text, "a.txt"), np.array([[1 + 2j, 3], [-4j, 0.5 - 6j]]))


def test_complex_text_is_written_with_tabs(fscope, noise):
    path = fscope.write(np.array([[1 + 2j, -0.5 - 2j], [1e-7j, 3]]), "a.txt")
    assert path.read_text() == ("1.000000+i*2.000000\t-0.500000+i*-2.000000\n"
                                "0.000000+i*0.0000001\t3.000000+i*0.000000\n")
    data = noise((7, 5), "c16") * 10.0 ** np.arange(-20, 30, 10)
    fscope.check(fscope.write(data, "a.txt"), data)


@pytest.mark.parametrize("text, cause", [
    ("1,2,3\n\n4,5\n", "line 3 has 2 values, but line 1 has 3"), ("1,2\n3,x\n", "line 2, column 2: 'x'"),
    (",2,3\n4,5,6\n", "line 1, column 1 is empty"), ("1,2,3\n4,,6\n", "line 2, column 2 is empty"),
    ("value\n#DIV/0!\n2\n", "line 2, column 1: '#DIV/0!'"), ("n/a\n2\n3\n", "write nan"),
    ("4.000;5\n6;12.345\n", "decimals or thousands"), ("4,000\t5\n6\t7\n", "decimals or thousands"),
    ("1,5\t2.5\n", "one decimal mark"), ("1 100\t2 200\n3 300\t4 400\n", "no rows of numbers"),
    ("999\n1\u00a0100\n", "line 2, column 1"), ("1,(3)\n", "'(3)' is not a number"),
    ("a,b\n", "line 1 reads 'a,b'"), ("1,2\n\0\0", "binary")])
def test_a_doubtful_file_is_refused_with_its_cause(fscope, text, cause):
    assert cause in fscope.refusal(save(text))


@pytest.mark.parametrize("text, notice", [
    ("value\nabout 1\n2\n3\n", "line 2 reads 'about 1'"), ("2\n\n3\n", "blank lines from line 2"),
    ("2\n# a remark\n3\n\n", "")])
def test_what_is_skipped_in_a_column_is_told(fscope, text, notice):
    assert fscope.read(save(text)).tolist() == [2, 3]
    assert notice in fscope.notices and ("Skipped" in fscope.notices) == bool(notice)


@pytest.mark.parametrize("dtype", ["i4", "f4", "f8", "c8", "c16"])
def test_numpy_and_we_share_text(fscope, noise, dtype):
    data = noise((5, 3), dtype)
    wide = "c16" if data.dtype.kind == "c" else "f8"
    assert np.array_equal(np.loadtxt(fscope.write(data, "a.csv"), wide, delimiter=",").astype(dtype), data)
    np.savetxt("a.txt", data, header="made by NumPy")
    fscope.check("a.txt", data.astype(wide))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
@pytest.mark.parametrize("labels", [("Width:", "Height:"), ("Largeur :", "Hauteur :"), ("宽度：", "高度：")])
def test_gwyddions_text_in_any_language(fscope, labels, encoding):
    text = "\r\n".join(["# Kanal: Höhe", f"# {labels[0]} 1,5 µm", f"# {labels[1]} 800 nm", "# Value units: m",
                        "1\t2\t3", "4\t5\t6"])
    save(text.encode(encoding if labels[0].isascii() else encoding.replace("latin-1", "utf-8")), "a.txt")
    fscope.check_scales("a.txt", [0.4, 0.5], ["um", "um"])


def test_other_lengths_in_comments_are_no_calibration(fscope):
    write_file("a.txt", "# Run 4\n# Wavelength: 532 nm\n# Focus: 3 mm\n1 2 3\n4 5 6\n")
    fscope.check_scales("a.txt", [None, None], [None, None])


@pytest.mark.parametrize("heading, separator, unit, factor", [
    ("Distance_(microns),Gray_Value", ",", "um", 1), ("# time [ms] signal [V]", " ", "s", 1e-3),
    ("x/nm;y/V", ";", "nm", 1), ('"t_s","u"', ",", "s", 1), ("Depth\tPower\nmm\tW", "\t", "mm", 1),
    ("A,B", ",", None, 1), ("", ",", None, 1)])
def test_positions_and_values_are_a_signal(fscope, heading, separator, unit, factor):
    table = np.c_[3 + np.arange(41) * 0.0625, np.cos(np.arange(41))].round(3)
    write_file("a.csv", heading + "\n" + "".join(f"{x}{separator}{y}\n" for x, y in table))
    fscope.check_scales("a.csv", [0.0625 * factor], [unit])
    assert "--columns matrix" in fscope.notices
    fscope.check("a.csv", table[:, 1], "--columns", "x,y")
    fscope.check("a.csv", table)
    assert "--columns x,y" in fscope.notices
    fscope.run("fft", "a.csv", "-o", "f.npy")
    assert np.load("f.npy").shape == (41, 2) and "--columns x,y" in fscope.notices
    assert json.loads(fscope.run("info", "a.csv", "--columns", "matrix", "--json"))["shape"] == [41, 2]


def test_columns_are_chosen_and_checked(fscope):
    write_file("a.csv", "n,Time (s),left,right\n" + "".join(f"{n * n},{n / 4},1,{-n}\n" for n in range(9)))
    fscope.check("a.csv", -np.arange(9.0), "--columns", "time,right")
    fscope.check_scales("a.csv", [0.25], ["s"], "--columns", "1,3")
    assert "do not rise evenly" in fscope.refusal("a.csv", "--columns", "0,2")
    assert "no column 'middle'" in fscope.refusal("a.csv", "--columns", "1,middle")
    fscope.check_scales(write_file("kernel.txt", "1 0\n2 0\n3 0\n"), [None, None], [None, None])
