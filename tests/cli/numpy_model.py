"""What a recipe gives by the manual's definitions, in double precision and with no regard for speed.

A "Convention" is a choice of the program that the manual does not state.
"""
import itertools
import math

import numpy as np
from scipy import fft, signal

METRES = {"um": 1e-6, "nm": 1e-9, "A": 1e-10}
PREPARING = ("transform", "inverse", "region", "detrend", "window", "pad", "average")
PARTS = {"complex": lambda x: x, "magnitude": abs, "log-magnitude": lambda x: np.log1p(abs(x)),
         "power": lambda x: abs(x)**2, "real": np.real, "imag": np.imag}
WINDOWS = {"hann": "hann", "hamming": "hamming", "blackman": "blackman", "tukey": ("tukey", 0.5)}


def along(values, axis, rank):
    return np.reshape(values, [-1 if other == axis else 1 for other in range(rank)])


def over(array, axes, rank):
    """An array of the transformed axes alone, made to broadcast over the frames."""
    return np.expand_dims(array, tuple(axis for axis in range(rank) if axis not in axes))


def signed(n):
    return (np.arange(n) + n // 2) % n - n // 2


def mirrored(x, axes):
    return np.roll(np.flip(x, axes), 1, axes)


def wrapped(offset):
    """The shortest way round the spectrum, for offsets in bins whose components lie along the first axis."""
    sizes = along(offset.shape[1:], 0, offset.ndim)
    return (offset + sizes / 2) % sizes - sizes / 2


def turned(f, angle, modulo=180):
    """By how many degrees the wave vectors miss a direction."""
    return abs((np.degrees(np.arctan2(-f[-2], f[-1])) - angle + modulo / 2) % modulo - modulo / 2)


def taper(name, shape, axes):
    lines = [along(signal.get_window(WINDOWS.get(name, "boxcar"), shape[a]), a, len(shape)) for a in axes]
    return math.prod(lines)


def centred_taper(name, n):
    """With its top on sample N/2, which for an odd length lies half a sample from that of `taper`."""
    return signal.get_window(WINDOWS[name], 2 * n)[n % 2::2]


def polynomial(u, axes, degree):
    places = np.meshgrid(*(np.linspace(-1, 1, u.shape[a]) for a in axes), indexing="ij")
    terms = np.transpose([math.prod(x**p for x, p in zip(places, powers)).ravel()
                          for powers in itertools.product(range(degree + 1), repeat=len(axes))
                          if sum(powers) <= degree])
    frames = np.moveaxis(u, axes, range(len(axes)))
    values, solver = frames.reshape(len(terms), -1), np.linalg.pinv(terms, 1e-10)
    fit = terms @ (solver @ values)
    # A second pass takes out the rounding of the first, which grows with the level of the data.
    fit = fit + terms @ (solver @ (values - fit))
    return np.moveaxis(fit.reshape(frames.shape), range(len(axes)), axes)


def laplacian(shape, axes):
    return sum(along(2 - 2 * np.cos(2 * np.pi * fft.fftfreq(shape[a])), a, len(shape)) for a in axes)


def periodic_part(u, axes):
    v = np.zeros_like(u)
    for axis in axes:
        jump = u.take(-1, axis) - u.take(0, axis)
        np.moveaxis(v, axis, 0)[0] += jump
        np.moveaxis(v, axis, 0)[-1] -= jump
    divisor = -laplacian(u.shape, axes)
    return like(u, u - fft.ifftn(fft.fftn(v, axes=axes) / np.where(divisor, divisor, np.inf), axes=axes))


def like(u, result):
    return result if np.iscomplexobj(u) else result.real


def fast_length(n):
    return next(m for m in itertools.count(n) if 210**m.bit_length() % m == 0)


def cosine(u, axes, block, norm, transform=fft.dct):
    for axis in axes:
        side = block or u.shape[axis]
        u = np.concatenate([transform(part, axis=axis, norm=norm)
                            for part in np.split(u, range(side, u.shape[axis], side), axis)], axis)
    return u


def edge(inside, soft):
    """The weight at so many bins inside a cut-off."""
    return 0.5 + 0.5 * np.sin(np.pi * np.clip(inside / soft, -0.5, 0.5)) if soft else 1.0 * (inside > -1e-9)


def kernel_spectrum(kernel, shape, axes):
    placed = np.zeros([shape[a] for a in axes], kernel.dtype)
    np.add.at(placed, np.ix_(*((np.arange(m) - m // 2) % n for m, n in zip(kernel.shape, placed.shape))),
              kernel)
    return over(fft.fftn(placed), axes, len(shape))


def lines_kept(n, every, centre):
    k = signed(n)
    return (k % every == 0) | ((k >= -(centre // 2)) & (k < centre - centre // 2))


def default_axes(shape):
    if len(shape) == 4:
        return [1, 2, 3]
    return [1, 2] if len(shape) == 3 and 8 * shape[0] < min(shape[1:]) else list(range(len(shape)))


class Model:
    """`files` holds the arrays that the recipe names. Each method returns its keys, and its `image`."""

    def __init__(self, data, recipe, files):
        steps = [step for step in recipe["steps"] if step.get("enabled", True)]
        self.masks = [step for step in steps if step["type"] not in PREPARING]
        self.steps = {step["type"]: step for step in steps}
        self.output, self.files = recipe["output"], files
        self.u = self.cropped(data)
        self.rank, self.real = data.ndim, not np.iscomplexobj(data)
        self.axes = tuple(self.get("transform", "axes") or default_axes(data.shape))
        self.basis, self.block = self.get("transform", "basis", "fft"), self.get("transform", "block", 0)
        self.norm = self.get("transform", "norm") or {"fft": "backward", "dct": "ortho"}[self.basis]
        self.tile = self.get("average", "tile", 0)
        self.frames = tuple(axis for axis in range(self.rank) if axis not in self.axes)
        given = recipe["input"].get("spacing")
        self.unit = given[self.axes[-1]]["unit"] if given else "px"
        self.spacing = [self.length(d["spacing"], d["unit"]) for d in given] if given else [1] * self.rank

    def get(self, step, key, default=None):
        return self.steps.get(step, {}).get(key, default)

    def length(self, value, unit):
        return value if unit == self.unit else value * METRES[unit] / METRES[self.unit]

    def cropped(self, data):
        return data[(..., *(slice(*bounds) for bounds in self.get("region", "ranges", [])))]

    def padded(self, u, mode="constant"):
        if "pad" not in self.steps:
            return u
        lengths = self.get("pad", "lengths") or [fast_length(u.shape[a]) for a in self.axes]
        more = {a: n - u.shape[a] for a, n in zip(self.axes, lengths)}
        if mode == "constant":
            return np.pad(u, [(0, more.get(a, 0)) for a in range(self.rank)])
        # Each end is followed by its own mirror image, and the two meet in the middle of the padding.
        u = np.pad(u, [(more.get(a, 0) // 2, (more.get(a, 0) + 1) // 2) for a in range(self.rank)], mode)
        return np.roll(u, [-(more[a] // 2) for a in self.axes], self.axes)

    def forward(self, u, norm):
        if self.basis == "dct":
            return cosine(u, self.axes, self.block, norm)
        return fft.fftn(u, axes=self.axes, norm=norm)

    def backward(self, x, norm):
        if self.basis == "dct":
            return cosine(x, self.axes, self.block, norm, fft.idct)
        return fft.ifftn(x, axes=self.axes, norm=norm)

    def prepared(self, u, trend="none", window="none"):
        """Each tile as it is transformed, along a new first axis; and the factor of the density."""
        trend, window = self.get("detrend", "trend", trend), self.get("window", "window", window)
        if trend in ("plane", "quadratic"):
            u = u - polynomial(u, self.axes, 1 + (trend == "quadratic"))
        cuts = [[slice(at, at + self.tile) for at in range(0, n - self.tile + 1, self.tile // 2)]
                if self.tile and axis in self.axes else [slice(None)] for axis, n in enumerate(u.shape)]
        tiles = []
        for cut in itertools.product(*cuts):
            tile = u[cut]
            w = taper(window, tile.shape, self.axes)
            if trend == "mean":
                tile = tile - (w * tile).sum(self.axes, keepdims=True) / w.sum()
            tiles.append(self.padded(periodic_part(tile, self.axes) if window == "periodic" else w * tile))
        return np.array(tiles), math.prod(self.spacing[a] for a in self.axes) / (w**2).sum()

    def frequencies(self, shape):
        """For each transformed axis its bins, and the frequency of one bin."""
        bins = [np.arange(shape[a]) if self.basis == "dct" else signed(shape[a]) for a in self.axes]
        periods = [shape[a] * self.spacing[a] * (2 if self.basis == "dct" else 1) for a in self.axes]
        return np.array(np.meshgrid(*bins, indexing="ij")), along(1 / np.array(periods), 0, len(bins) + 1)

    def rings(self, shape):
        k, step = self.frequencies(shape)
        place = np.linalg.norm(k * step, axis=0) / step.max()
        # Rounding must not move a bin that lies just between two rings.
        return np.floor(place + 0.5 + 1e-9).astype(int).ravel(), step.max()

    def nyquist(self):
        return min(0.5 / self.spacing[a] for a in self.axes)

    def layer(self):
        """A phase is given as the complex values, which say how well it is defined."""
        part = self.output.get("part", "complex")
        take = PARTS.get(part, PARTS["complex"])
        if "inverse" in self.steps:
            return {"image": take(self.inverted())}
        if self.masks:
            return {"image": take(self.filtered())}
        tiles, density = self.prepared(self.u)
        x = np.array([self.forward(tile, "backward" if part == "psd" else self.norm) for tile in tiles])
        if self.output.get("centred_phase"):
            # The centre is that of the signal before it is padded.
            middle = [(self.tile or self.u.shape[a]) // 2 for a in self.axes]
            x = x * math.prod(along(np.exp(2j * np.pi * (np.arange(n) * at % n) / n), a, self.rank)
                              for a, at, n in zip(self.axes, middle, np.take(x.shape[1:], self.axes)))
        x = (density * abs(x)**2 if part == "psd" else take(x)).mean(0)
        centred = self.axes
        if self.output.get("half"):
            x, centred = x.take(range(x.shape[self.axes[-1]] // 2 + 1), self.axes[-1]), self.axes[:-1]
        if self.output.get("shift") and centred:
            x = fft.fftshift(x, centred)
        return {"image": x.mean(self.frames) if self.get("average", "frames") else x}

    def inverted(self):
        x, step = self.u, self.steps["inverse"]
        centred = self.axes[:-1] if step.get("half") else self.axes
        if step.get("shifted") and centred:
            x = fft.ifftshift(x, centred)
        if step.get("half"):
            u = fft.irfftn(x, [x.shape[a] for a in centred] + [step["length"]], self.axes, self.norm)
        else:
            u = self.backward(x, self.norm)
        return fft.fftshift(u, self.axes) if step.get("centred_phase") else u

    def area(self, mask, k, step):
        """The weight of a shape at these bins, whether it is then kept or removed."""
        kind, soft, f = mask["type"], mask["soft"], k * step

        def bins(place):
            place = np.reshape(place, step.shape)
            return place if mask["unit"] == "bin" else place / self.length(1, mask["unit"]) / step

        def disc(offsets):
            return edge(mask["radius"] - np.min([np.linalg.norm(x, axis=0) for x in offsets], 0), soft)

        if kind == "ring":
            rho = np.linalg.norm(f, axis=0)
            return math.prod(edge(sign * (1 / self.length(mask[key], mask["unit"]) - rho) / step.max(), soft)
                             for key, sign in (("shortest", 1), ("longest", -1)) if key in mask)
        if kind == "wedge":
            # Convention: of a volume only the last two axes count, for the width of the edge too.
            inside = np.hypot(f[-2], f[-1]) * np.sin(np.radians(mask["width"] / 2 - turned(f, mask["angle"])))
            return np.where(f[-2:].any(0), edge(inside / step[-2:].max(), soft), mask["keep"])
        if kind == "spot":
            # Convention: no other shape reaches round past Nyquist.
            offset = k - bins(mask["centre"])
            return disc([wrapped(offset) if self.basis == "fft" else offset])
        if kind == "rectangle":
            one, other = bins(mask["from"]), bins(mask["to"])
            return edge(abs(other - one) / 2 - abs(k - (one + other) / 2), soft).prod(0)
        if kind == "brush":
            points = [bins(point) for point in mask["points"]]
            pieces = [(k - one, other - one) for one, other in zip(points, points[1:] or points)]
            return disc(at - way * np.clip((at * way).sum(0) / ((way**2).sum() or 1), 0, 1)
                        for at, way in pieces)
        # Convention: a lattice that is removed has no spot around zero frequency.
        vectors = np.array([bins(vector).ravel() for vector in mask["vectors"]])
        rounded = np.round(np.tensordot(np.linalg.pinv(vectors), k, (0, 0)))
        points = (np.tensordot(vectors, rounded + along(near, 0, k.ndim), (0, 0))
                  for near in itertools.product(range(-2, 3), repeat=len(vectors)))
        return k.any(0) * disc(np.where(at.any(0) | mask["keep"], k - at, 1e9) for at in points)

    def gain(self, shape):
        k, step = self.frequencies(shape)
        rho = np.linalg.norm(k * step, axis=0)
        kept, painted, gain, every = [], 0, np.ones(rho.shape), tuple(range(rho.ndim))
        pairs = self.real and self.basis == "fft"
        # Convention: a Nyquist bin has either sign, for a shape that is its own mirror image.
        other = np.where(-2 * k == along(rho.shape, 0, k.ndim), -k, k)
        for mask in self.masks:
            kind = mask["type"]
            if "keep" in mask:
                places = [k, other, -k, -other] if pairs or kind in ("wedge", "lattice") else [k]
                weight = np.max([self.area(mask, place, step) for place in places], 0)
                if mask["keep"]:
                    kept.append(weight if kind == "ring" else np.maximum(weight, rho == 0))
                elif kind == "brush":
                    painted = np.maximum(painted, weight)
                else:
                    gain = gain * (1 - weight)
            elif kind == "gaussian":
                sigma = self.length(float(mask["sigma"][:-2]), mask["sigma"][-2:])
                gain = gain * np.exp(-2 * (np.pi * sigma * rho)**2)
            elif kind == "b-factor":
                gain = gain * np.exp(-mask["factor"] * (self.length(1, "A") * rho)**2 / 4)
            elif kind == "power":
                gain = gain * (rho > 0) * (2 * np.pi * np.where(rho, rho, 1))**mask["exponent"]
            elif kind == "undersample":
                axis = mask["phase_axis"][0]
                factor = lines_kept(shape[axis], mask["undersample"], mask["centre_lines"]) * 1.0
                factor = np.maximum(factor, mirrored(factor, 0)) if pairs else factor
                gain = gain * along(factor, self.axes.index(axis), rho.ndim)
            elif kind == "mask":
                factor = self.files[mask["file"]]
                factor = fft.ifftshift(factor) if self.basis == "fft" else factor
                gain = gain * ((factor + mirrored(factor, every)) / 2 if pairs else factor)
            elif kind == "kernel":
                gain = gain * kernel_spectrum(self.files[mask["file"]], rho.shape, every)
        # Convention: a brush that removes caps what is kept, where other shapes multiply it.
        return over(gain * np.minimum(np.max(kept or [1], 0), 1 - painted), self.axes, self.rank)

    def overlapped(self):
        total, side = 0, self.block
        offsets = list(itertools.product(*(range(side) if a in self.axes and n >= side else [-1]
                                           for a, n in enumerate(self.u.shape))))
        for offset in offsets:
            margins = [(0, 0) if at < 0 else (at, -(n + at) % side) for at, n in zip(offset, self.u.shape)]
            result = self.masked(np.pad(self.u, margins, "symmetric"))
            total = total + result[tuple(slice(at, at + n) for (at, _), n in zip(margins, self.u.shape))]
        return total / len(offsets)

    def filtered(self):
        if self.get("transform", "overlap"):
            return self.overlapped()
        if self.get("transform", "edges") == "extend":
            u = np.pad(self.u, [(0, n * (a in self.axes)) for a, n in enumerate(self.u.shape)], "symmetric")
            # The mirror image doubles the bins, and widths count in those of the data.
            self.masks = [{**m, "soft": 2 * m["soft"]} if "soft" in m else m for m in self.masks]
        else:
            u = self.padded(self.u, "symmetric")
        return self.masked(u)[tuple(map(slice, self.u.shape))]

    def masked(self, u):
        whole = self.forward(u, "ortho")
        x = whole * self.gain(u.shape)
        for mask in self.masks:
            if mask["type"] == "threshold":
                x = x * (abs(x) > mask["level"])
            elif mask["type"] == "keep-largest":
                last = np.sort(abs(x), None)[-max(1, round(mask["share"] * x.size))]
                x = x * (abs(x) >= last * (1 - 1e-12))
        return like(u, self.backward(whole - x if self.output["layer"] == "removed" else x, "ortho"))

    def profile(self, method):
        tiles, density = self.prepared(self.u, "mean", "hann")
        p = density * np.mean([abs(self.forward(tile, "backward"))**2 for tile in tiles], 0).mean(self.frames)
        ring, width = self.rings(tiles.shape[1:])
        chosen = np.ones(ring.size)
        if "sector" in method:
            # Convention: zero frequency lies in every sector.
            f = np.multiply(*self.frequencies(tiles.shape[1:]))
            angle, opening = method["sector"]
            chosen = ~f.any(0) | (turned(f, angle, 180 if self.real else 360) <= opening / 2)
            # Convention: in the Nyquist row of real data, a bin on the left goes with its mirror image.
            chosen = np.where(self.real & (f[-1] < 0), mirrored(chosen, (0, 1)), chosen).ravel()
        count, total = np.bincount(ring, chosen), np.bincount(ring, chosen * p.ravel())
        power = total * self.frequencies(tiles.shape[1:])[1].prod()
        return {"frequency": width * np.arange(len(count)), "count": count, "power": power,
                "psd": total / np.maximum(count, 1), "std": power.sum()**0.5, "nyquist": self.nyquist()}

    def fsc(self, method):
        # Convention: a volume that is given a window loses its mean too.
        is_plain = len(self.axes) > 2 and self.get("window", "window", "none") == "none"
        defaults = ("none", "none") if is_plain else ("mean", "hann")
        a, b = (self.forward(self.prepared(u, *defaults)[0][0], "backward")
                for u in (self.u, self.cropped(self.files[method["with"]])))
        ring, width = self.rings(a.shape)
        last = int(self.nyquist() / width + 1e-9)
        ab, aa, bb = (np.bincount(ring, (x * y.conj()).real.sum(self.frames).ravel())[1:last + 1]
                      for x, y in ((a, b), (a, a), (b, b)))
        count = np.bincount(ring)[:last + 1] * (a.size // ring.size)
        return {"correlation": np.r_[np.nan, ab / np.sqrt(aa * bb)], "count": count,
                "frequency": width * np.arange(last + 1)}

    def correlate(self, method):
        pair = self.u, self.cropped(self.files[method["with"]]) if method.get("with") else self.u
        a, b = (u - u.mean(self.axes, keepdims=True) for u in pair)
        c = self.backward(self.forward(b, None) * self.forward(a, None).conj(), None)
        c = like(a, fft.fftshift(c, self.axes)).sum(self.frames)
        return {"image": c / (np.linalg.norm(a) * np.linalg.norm(b))}

    def reduce(self, method):
        u, axes = self.u, tuple(method["axes"])
        return {"image": {"sum": u.sum(axes), "mean": u.mean(axes), "std": u.std(axes),
                          "max": (u if self.real else abs(u)).max(axes),
                          "rss": np.sqrt((abs(u)**2).sum(axes))}[method["op"]]}

    def combine(self, method):
        a, b = self.u, self.files[method["with"]]
        b = b.conj() if method["conjugate"] else b
        if method["op"] == "swap-phase":
            phase = np.angle(self.forward(np.broadcast_to(b, a.shape), None))
            x = abs(self.forward(a, None)) * np.exp(1j * phase)
            return {"image": like(a + b, self.backward(x, None))}
        return {"image": {"add": a + b, "subtract": a - b, "multiply": a * b,
                          "divide": a * b.conj() / (abs(b)**2 + method["epsilon"])}[method["op"]]}

    def compare(self, method):
        self.basis = method["as"]
        norm = self.get("transform", "norm") or ("ortho" if self.basis == "dct" else "backward")
        a = self.u if self.basis == "same" else self.forward(self.u, norm)
        difference = self.files[method["with"]] - a
        return {"image": difference, "max_error": abs(difference).max(),
                "relative_error": np.linalg.norm(difference) / np.linalg.norm(a)}

    def convolve(self, method):
        mode = {"zero": "constant", "wrap": "wrap", "extend": "edge"}[method["edges"]]
        kernel = over(self.files[method["kernel"]], self.axes, self.rank)
        u = np.pad(self.u, [((m - 1) // 2, m // 2) for m in kernel.shape], mode)
        return {"image": signal.convolve(u, kernel, "valid")}

    def deconvolve(self, method):
        y, psf = self.u, self.files[method["psf"]]
        extends = method["edges"] == "extend"
        reach = over(psf, self.axes, self.rank).shape if extends else (1,) * self.rank
        margins = [((m - 1) // 2, m // 2) for m in reach]
        inside = tuple(slice(before, before + n) for (before, _), n in zip(margins, y.shape))
        seen, floor = np.pad(np.ones(y.shape), margins), max(y.real.min(), 0.01) * extends
        h = kernel_spectrum(psf / psf.sum(), seen.shape, self.axes)

        def times(factor, u):
            return like(u, self.backward(factor * self.forward(u, None), None))

        if method["method"] == "wiener":
            penalty = method["balance"] * laplacian(y.shape, self.axes)**2
            return {"image": times(h.conj() / (abs(h)**2 + penalty), y)}
        cover = times(h.conj(), seen)
        weight = (cover > 0.01) / np.maximum(cover, 0.01)
        x = before = np.ones(seen.shape) * y.mean(self.axes, keepdims=True)
        for k in range(method["iterations"]):
            start = np.maximum(floor, x + method["accelerate"] * max(0, (k - 1) / (k + 2)) * (x - before))
            before, x = x, start * weight * times(h.conj(), np.pad(y, margins) / times(h, start))
            x = np.maximum(floor, x)
        return {"image": x[inside]}

    def demodulate(self, method):
        k, step = self.frequencies(self.u.shape)
        g, sizes = np.reshape(method["at"], step.shape), np.reshape(k.shape[1:], step.shape)
        offset = wrapped(k - g)
        if method.get("radius"):
            band = edge(method["radius"] - np.linalg.norm(offset, axis=0), 0)
        else:
            band = np.exp(-((offset * step)**2).sum(0) / (2 * ((g * step)**2).sum() / 36))
        carrier = np.exp(2j * np.pi * (g * np.indices(k.shape[1:]) / sizes).sum(0))
        wave = self.backward(self.forward(self.u, None) * over(band, self.axes, self.rank), None)
        return {"image": PARTS[method["part"]]((1 + self.real) * wave / over(carrier, self.axes, self.rank))}

    def spectrogram(self, method):
        (axis,), tile = self.axes, method["tile"]
        w = signal.get_window("hann", tile)
        p = signal.spectrogram(np.moveaxis(self.u, axis, -1), 1 / self.spacing[axis], w, tile,
                               tile - tile // 2, return_onesided=self.real)[2]
        return {"image": np.swapaxes(p if self.real else fft.fftshift(p, -2), -1, -2)}

    def kspace(self, method):
        k, axis = self.u, method["phase_axis"][0]
        k = k * along(fft.fftshift(lines_kept(k.shape[axis], method["undersample"], method["centre_lines"])),
                      axis, self.rank)
        if method["window"] != "none":
            for a in self.axes:
                k = k * along(centred_taper(method["window"], k.shape[a]), a, self.rank)
        lengths = dict(zip(self.axes, method["pad"]))
        k = np.pad(k, [(m // 2 - n // 2, m - n - m // 2 + n // 2)
                       for n, m in ((n, lengths.get(a, n)) for a, n in enumerate(k.shape))])
        image = fft.fftshift(self.backward(fft.ifftshift(k, self.axes), self.norm), self.axes)
        coils = () if method["separate"] else self.frames[-1:]
        return {"image": np.sqrt((abs(image)**2).sum(coils))}
