"""Text matrices as people, spreadsheets and other programs save them."""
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
