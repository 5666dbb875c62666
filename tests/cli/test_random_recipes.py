"""Random arrays under random recipes, against numpy_model.py.

FSCOPE_RANDOM_RECIPES is the number of cases, and FSCOPE_RANDOM_SEED the seed of the first. Each case has the
next seed, so a count of 1 with the seed of a failure repeats it.
"""
import json
import os
from pathlib import Path

import numpy as np
import pytest
from numpy_model import PARTS, WINDOWS, Model, along, default_axes

FIRST = int(os.environ.get("FSCOPE_RANDOM_SEED", 1))
COUNT = int(os.environ.get("FSCOPE_RANDOM_RECIPES", 150))
# The manual's bound for a transform there and back.
ROUNDING = {"single": 4e-6, "double": 2e-13}
LENGTHS = {1: (16, 37, 64, 105, 131, 250, 1009), 2: (5, 8, 13, 16, 21, 30, 37, 64, 131),
           3: (2, 3, 5, 8, 11, 12, 17, 30), 4: (2, 3, 4, 5, 7, 9, 12)}
ENDINGS = 4 * ["spectrum"] + 7 * ["filter"] + 2 * ["profile", "deconvolve"] + [
    "inverse", "compare", "fsc", "correlate", "reduce", "combine", "convolve", "demodulate", "spectrogram",
    "kspace"]


def wide(array):
    return array.astype(complex if np.iscomplexobj(array) else float)


class Case:
    """A valid recipe with its files. `shape` is that of the region."""

    def __init__(self, seed):
        self.rng = np.random.default_rng(seed)
        self.ending = self.pick(*ENDINGS)
        # A spectrogram adds an axis, and there can be only four.
        rank = self.pick(*{"kspace": (2, 3, 4), "reduce": (2, 3, 4), "spectrogram": (1, 2, 3)}.get(
            self.ending, (1, 2, 2, 2, 3, 3, 4)))
        self.shape = [self.pick(*LENGTHS[rank]) for _ in range(rank)]
        if max(self.shape) < 4 or self.chance(0.05):
            self.shape[self.pick(*range(rank))] = self.pick(127, 256, 300)
        self.axes = self.some(range(rank))
        self.dtype = self.pick("f4", "f4", "f8", "u1", "i2", "u2", "i4", "c8", "c16")
        self.files, self.steps, self.output, self.methods = {}, [], {"extension": ".npy"}, []
        self.transform = {"precision": self.pick("single", "double")}
        self.spacing = [{"spacing": self.number(0.5, 2), "unit": "nm"} for _ in self.shape] * self.chance(0.6)
        if self.spacing and self.chance(0.3):
            self.spacing[self.pick(*range(rank))] = {"spacing": self.number(5, 20), "unit": "A"}
        self.unit = "nm" if self.spacing else "px"
        self.whole = self.shape
        if self.ending not in ("inverse", "combine", "compare", "kspace") and self.chance(0.3):
            starts = [self.integer(0, 3) for _ in range(self.integer(1, rank))]
            ranges = [[at, at + n] for at, n in zip(starts, self.shape[-len(starts):])]
            self.whole = self.shape[:-len(starts)] + [end + self.integer(0, 3) for _, end in ranges]
            self.step("region", ranges=ranges)
        self.data = None
        getattr(self, self.ending)()
        if self.data is None:
            self.data = self.array(self.whole, self.dtype)
        has_own_default = self.ending in ("compare", "kspace", "spectrogram")
        is_default = self.axes == default_axes(self.whole) and not has_own_default
        self.step("transform", axes=[] if is_default and self.chance(0.5) else self.axes, **self.transform)
        if self.methods and any(other.ndim < rank for other in self.files.values()):
            self.spacing = []  # The model resamples no kernel.
        if self.chance(0.1):
            self.step("window", window="blackman", enabled=False)
        self.recipe = {"format": "fourierscope-recipe", "version": 2, "methods": self.methods,
                       "input": {"spacing": self.spacing} if self.spacing else {}, "output": self.output,
                       "steps": [self.steps[at] for at in self.rng.permutation(len(self.steps))]}
        # A line must fit ten times, and padding or margins may double it.
        limit = max(self.data.size * self.pick(4, 16, 64), 10 * 16 * (2 * max(self.whole) + 32))
        self.flags = ["--memory-limit", f"{limit / 1000}kB"] * self.chance(0.3)

    def pick(self, *choices):
        return choices[self.rng.integers(len(choices))]

    def chance(self, share):
        return bool(self.rng.random() < share)

    def integer(self, least, most):
        return int(self.rng.integers(least, most + 1))

    def number(self, least, most):
        return round(float(self.rng.uniform(least, most)), 5)

    def some(self, axes):
        return [axis for axis in axes if self.chance(0.7)] or [self.pick(*axes)]

    def lengths(self):
        return [self.shape[axis] for axis in self.axes]

    def step(self, kind, **keys):
        self.steps.append({"type": kind, **keys})

    def method(self, **keys):
        self.methods.append({"type": self.ending, **keys})

    def file(self, array):
        name = f"file{len(self.files)}.npy"
        self.files[name] = array
        return name

    def array(self, shape, dtype, level=None):
        """Noise on a level and a curved slope."""
        kind = np.dtype(dtype).kind
        u = self.rng.normal(0, 10, shape) + (1j * self.rng.normal(3, 10, shape) if kind == "c" else 0)
        for axis, n in enumerate(shape):
            u = u + along(np.polyval(self.rng.normal(0, 4, 3), np.linspace(-1, 1, n)), axis, len(shape))
        u = u + (level or (120 if kind == "u" else self.pick(0, 0, -30, 200)))
        return (np.clip(u, 1, 255) if kind == "u" or level else u).astype(dtype)

    def kernel(self, least=-1):
        return self.rng.uniform(least, 1, [self.integer(1, min(n, 6)) for n in self.lengths()])

    def is_real(self):
        return self.dtype[0] != "c"

    def choose_basis(self, share):
        self.transform["norm"] = self.pick(None, "backward", "ortho", "forward")
        self.transform["basis"] = "dct" if self.chance(share) else "fft"
        return self.transform["basis"] == "fft"

    def choose_block(self):
        self.transform["block"] = self.pick(2, 3, 4, 8)

    def pad(self, lengths):
        self.step("pad", lengths=[n + self.integer(0, min(n, 9)) for n in lengths] * self.chance(0.6))
        return self.steps[-1]["lengths"]

    def prepare(self, tiles=True, fourier=True):
        lengths = self.lengths()
        # A polynomial through every sample would leave nothing but rounding.
        if self.chance(0.6) and max(lengths) > 3:
            self.step("detrend", trend=self.pick("none", "mean", "plane", "quadratic"))
        if self.chance(0.6):
            self.step("window", window=self.pick("none", *WINDOWS, *["periodic"] * fourier))
        if tiles and min(lengths) >= 4 and self.chance(0.4):
            least = min(max(4, max(lengths) // 8), min(lengths))
            lengths = [self.integer(least, min(lengths))] * len(lengths)
            self.step("average", tile=lengths[0], frames=self.chance(0.5))
        elif tiles and self.chance(0.15):
            self.step("average", frames=True)
        if tiles and self.chance(0.3):
            self.pad(lengths)

    def spectrum(self):
        fourier = self.choose_basis(0.3)
        if not fourier and self.chance(0.3):
            return self.choose_block()
        self.prepare(fourier=fourier)
        parts = [*PARTS, "phase", "complex"] + ["psd", "psd"] * fourier
        is_averaged = any(step["type"] == "average" for step in self.steps)
        if is_averaged:
            parts = [part for part in parts if part not in ("complex", "phase")]
        self.output.update(part=self.pick(*parts))
        if fourier:
            self.output.update(shift=self.chance(0.5), half=self.is_real() and self.chance(0.3),
                               centred_phase=self.chance(0.3) and not is_averaged)

    def inverse(self):
        keys = {}
        if self.choose_basis(0.3):
            keys = {"shifted": self.chance(0.5), "centred_phase": self.chance(0.3)}
            if self.chance(0.5):
                keys.update(half=True, length=self.lengths()[-1])
                x = np.fft.rfftn(self.array(self.shape, "f8"), axes=self.axes)
                self.data = np.fft.fftshift(x, self.axes[:-1]) if keys["shifted"] and self.axes[:-1] else x
        elif self.chance(0.4):
            self.choose_block()
        self.step("inverse", **keys)

    def filter(self):
        fourier = self.choose_basis(0.2)
        self.output.update(layer=self.pick("result", "result", "removed"),
                           part=self.pick(*PARTS) if self.chance(0.2) else "complex")
        kinds = ["ring", "ring", "gaussian", "power"] + ["b-factor"] * bool(self.spacing)
        if self.chance(0.15):
            if not fourier and self.chance(0.6):
                self.choose_block()
                if self.transform["block"]**len(self.axes) <= 64 and self.chance(0.5):
                    self.transform["overlap"] = True
                    return self.step("threshold", level=self.number(2, 20))
            return self.steps.append(self.pick({"type": "threshold", "level": self.number(2, 20)},
                                               {"type": "keep-largest", "share": self.number(0.05, 0.9)}))
        if not fourier:
            kinds += ["spot", "rectangle", "brush", "mask"]
        elif self.chance(0.2):
            self.transform["edges"] = "extend"
        else:
            kinds += ["spot", "spot", "rectangle", "brush", "lattice", "kernel"]
            kinds += ["wedge", "wedge"] * (len(self.axes) > 1)
            if self.chance(0.25):
                self.pad(self.lengths())
            else:
                kinds += ["mask", "undersample"]
        for _ in range(self.pick(1, 1, 2, 3)):
            self.mask(self.pick(*kinds))
        if self.chance(0.2):
            self.prepare(tiles=False, fourier=fourier)

    def place(self, unit):
        if self.transform["basis"] == "dct":
            return [self.number(0, n - 1 if unit == "bin" else 0.24) for n in self.lengths()]
        if unit == "bin":
            return [self.number(-n / 2, n / 2) for n in self.lengths()]
        return [self.number(-0.24, 0.24) for _ in self.axes]

    def undersampling(self):
        return {"undersample": self.integer(1, 4), "centre_lines": self.integer(0, 5),
                "phase_axis": [self.pick(*self.axes)]}

    def mask(self, kind):
        style = {"keep": self.chance(0.5), "soft": self.pick(0, 2, self.number(0.5, 4))}
        unit, radius = self.pick("bin", "bin", self.unit), self.number(0.7, 4)
        if kind == "ring":
            bounds = {"shortest": self.number(2, 5), "longest": self.number(5.5, 20)}
            self.step(kind, unit=self.unit, **{key: bounds[key] for key in self.some(list(bounds))}, **style)
        elif kind == "spot" and self.chance(0.3):
            # Whole numbers put bins on the cut-off.
            self.step(kind, centre=[round(k) for k in self.place("bin")], unit="bin", radius=round(radius),
                      **style)
        elif kind == "spot":
            self.step(kind, centre=self.place(unit), unit=unit, radius=radius, **style)
        elif kind == "wedge":
            self.step(kind, angle=self.number(-180, 180), width=self.number(5, 100), **style)
        elif kind == "rectangle":
            self.step(kind, **{"from": self.place(unit)}, to=self.place(unit), unit=unit, **style)
        elif kind == "brush":
            self.step(kind, points=[self.place(unit) for _ in range(self.integer(1, 3))], unit=unit,
                      radius=radius, **style)
        elif kind == "lattice":
            vectors = [[self.number(4, 8) if axis == own else self.number(-2, 2) for axis in self.axes]
                       for own in self.some(self.axes)[:3]]
            self.step(kind, vectors=vectors, unit="bin", radius=radius / 2, **style)
        elif kind == "gaussian":
            self.step(kind, sigma=f"{self.number(0.3, 2)}{self.unit}")
        elif kind == "b-factor":
            self.step(kind, factor=self.number(-100, 800))
        elif kind == "power":
            self.step(kind, exponent=self.pick(-2, 1, 2, self.number(-1, 1)))
        elif kind == "undersample":
            self.step(kind, **self.undersampling())
        else:
            values = self.kernel() if kind == "kernel" else self.rng.random(self.lengths())
            self.step(kind, file=self.file(values))

    def profile(self):
        self.prepare()
        self.method(**{"sector": [self.number(0, 180), self.number(20, 120)]}
                    if len(self.axes) == 2 and self.chance(0.3) else {})

    def partner(self):
        self.data = self.array(self.whole, self.dtype)
        return {"with": self.file(self.data // 2 + self.array(self.whole, self.dtype) // 2 if self.is_real()
                                  else self.data + self.array(self.whole, self.dtype))}

    def fsc(self):
        self.prepare(tiles=False)
        self.method(**self.partner())

    def correlate(self):
        if max(self.lengths()) < 3:  # Hann leaves one sample of two, which is refused as constant.
            self.axes = list(range(len(self.shape)))
        self.method(**self.partner() if self.chance(0.7) else {})

    def reduce(self):
        self.method(axes=self.some(range(len(self.shape)))[:len(self.shape) - 1],
                    op=self.pick("sum", "mean", "max", "std", "rss"))

    def combine(self):
        op = self.pick("add", "subtract", "multiply", "divide", "swap-phase")
        first = self.integer(0, self.axes[0] if op == "swap-phase" else len(self.shape) - 1)
        other = self.array(self.shape[first:], self.pick("f4", "f8", "u2", "c8"))
        self.method(**{"with": self.file(other)}, op=op, conjugate=self.chance(0.3) and op != "swap-phase",
                    epsilon=self.pick(0, 0.5) if op == "divide" else 0)

    def compare(self):
        self.transform["norm"] = self.pick(None, "backward", "ortho", "forward")
        basis = self.pick("same", "fft", "dct")
        other = self.array(self.shape, "c16" if basis == "fft" else self.dtype)
        self.method(**{"with": self.file(other), "as": basis})

    def convolve(self):
        self.method(kernel=self.file(self.kernel()), edges=self.pick("zero", "wrap", "extend"))

    def deconvolve(self):
        psf = self.file(self.kernel(0.05))
        if self.chance(0.35):
            return self.method(psf=psf, method="wiener", edges="wrap", balance=self.number(0.005, 1))
        self.data = self.array(self.whole, self.pick("f4", "f8", "u1", "u2"), level=self.pick(40, 120))
        self.method(psf=psf, method="rl", edges=self.pick("wrap", "extend"), iterations=self.integer(1, 5),
                    accelerate=self.chance(0.4))

    def demodulate(self):
        # A spot within a bin of zero frequency is refused.
        at = [self.pick(-1, 1) * max(1, self.number(n / 8, n / 2.2)) for n in self.lengths()]
        self.method(at=at, part=self.pick("complex", "complex", "magnitude", "real"),
                    radius=self.pick(None, self.number(1, 4)))

    def spectrogram(self):
        self.axes = [self.shape.index(max(self.shape))]
        self.method(tile=self.integer(4, max(self.shape)))

    def kspace(self):
        self.dtype = self.pick("c8", "c16")
        self.method(separate=self.chance(0.3), window=self.pick("none", *WINDOWS), **self.undersampling(),
                    pad=[n + self.integer(0, 9) for n in self.lengths()] * self.chance(0.4))

    def expected(self, rounding=0):
        """With every sample moved at random by this share of its array's root mean square."""
        def moved(array):
            noise = self.rng.normal(size=(2, *array.shape)) * rounding * np.sqrt(np.mean(abs(wide(array))**2))
            return wide(array) + noise[0] + (1j * noise[1] if np.iscomplexobj(array) else 0)

        model = Model(moved(self.data), self.recipe, {name: moved(u) for name, u in self.files.items()})
        return getattr(model, self.ending)(self.methods[0]) if self.methods else model.layer()


def check(cli, case):
    for name, array in {"data.npy": case.data, **case.files}.items():
        np.save(name, array)
    Path("recipe.json").write_text(json.dumps(case.recipe))
    done = cli.call("run", "recipe.json", "data.npy", "--out-dir", "out", "--json", *case.flags)
    assert done.returncode == (3 if case.ending == "compare" else 0), done.stderr
    (report,) = json.loads(done.stdout)["files"]
    found = report["results"][case.ending] if case.methods else report
    rounding = ROUNDING[case.transform["precision"]]
    # What rounding the input does to the model tells how much of it a recipe may magnify.
    exact, rounded = case.expected(), [case.expected(rounding) for _ in range(3)]
    for key, expected in exact.items():
        actual = np.load(found["output"]) if key == "image" else np.array(found[key], float)
        assert actual.shape == np.shape(expected), key
        if case.output.get("part") == "phase":
            actual = abs(expected) * np.exp(1j * actual)
        else:
            assert np.iscomplexobj(actual) == np.iscomplexobj(expected), key
        known = ~np.isnan(expected)
        error, size, *moves = (np.linalg.norm(np.where(known, x, 0)) for x in (
            actual - expected, expected, *(other[key] - expected for other in rounded)))
        allowed = rounding * size + max(moves)
        assert error <= allowed, f"{key} is off by {error:.3g} in {size:.3g}, and may be by {allowed:.3g}"


@pytest.mark.parametrize("seed", range(FIRST, FIRST + COUNT))
def test_a_random_recipe(cli, seed):
    case = Case(seed)
    # pytest shows this for a failure.
    print(f"FSCOPE_RANDOM_SEED={seed} FSCOPE_RANDOM_RECIPES=1", case.data.dtype, case.data.shape, *case.flags)
    print(json.dumps(case.recipe))
    check(cli, case)


def test_a_spacing_beside_a_kernel_of_fewer_axes(cli, normal, close):
    data, kernel = normal((4, 5)), normal(3)
    close(cli.array("convolve", data, kernel, "--spacing", "1,2nm"), cli.array("convolve", data, kernel))


def test_an_average_of_phases_has_no_other_origin(cli, normal):
    assert "corner" in cli.error(2, "fft", normal((2, 4)), "--axes", "x", "--part", "real", "--origin",
                                 "centre", "--average", "-o", "mean.npy")
