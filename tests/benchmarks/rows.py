"""A row or more for every step and method: its recipe, its data, and its peer."""
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import method_peers as methods
import scenes
import step_peers as steps
from scenes import Shape

Scene = Callable[[Shape], Any]
SIZES: dict[str, dict[str, Shape]] = {
    "cuda": {"image": (8192, 8192), "square": (4096, 4096), "camera": (3838, 3710), "volume": (512, 512, 512),
             "frames": (16384, 64, 64), "movie": (24, 2048, 2048), "line": (1 << 26,)},
    "cpu": {"image": (4096, 4096), "square": (2048, 2048), "camera": (3838, 3710), "volume": (256, 256, 256),
            "frames": (4096, 64, 64), "movie": (12, 1024, 1024), "line": (1 << 24,)},
    "usual": {"image": (2048, 2048), "square": (2048, 2048), "volume": (160, 160, 160),
              "frames": (1024, 64, 64), "movie": (4, 1024, 1024), "line": (1 << 22,)},
    "tenfold": {"image": (6400, 6400), "square": (6400, 6400), "volume": (360, 360, 320),
                "frames": (10240, 64, 64), "movie": (40, 1024, 1024), "line": (10 << 22,)},
    "test": {"image": (512, 512), "square": (512, 512), "camera": (303, 265), "volume": (64, 72, 80),
             "frames": (7, 64, 64), "movie": (5, 256, 256), "line": (5000,)}}


@dataclass
class Row:
    operation: str
    variant: str
    size: str
    peer: steps.Peer
    # Of the step or method; a function of the shape where they depend on it.
    keys: Any = field(default_factory=dict)
    scene: Scene = scenes.lattice
    # The key that names a further file, and its scene.
    other: tuple[str, Scene] | None = None
    steps_before: list[dict[str, Any]] = field(default_factory=list)
    output: dict[str, Any] = field(default_factory=dict)
    spacing: float | None = None  # In Å.
    # What the peer's result is compared with, from the report. By default the image.
    numbers: Callable[[Any], Any] | None = None
    tolerance: float = 1e-4
    # The least times as fast as the peer on a GPU, and the most times bare cuFFT.
    least_gain: float = 1
    most_bare: float | None = None

    @property
    def name(self) -> str:
        return f"{self.operation}, {self.variant}" if self.variant else self.operation

    @property
    def all_scenes(self) -> list[Scene]:
        return [self.scene, self.other[1]] if self.other else [self.scene]

    @property
    def is_stack(self) -> bool:
        return self.size in ("frames", "movie")


HALF = {"half": True}
HANN = [{"type": "window", "window": "hann"}]
MEAN_POWER: dict[str, Any] = {"steps_before": HANN, "output": {"part": "power", "half": True},
                              "scene": scenes.plain}
EVERY_SIZE = "image", "volume", "frames", "camera"


def mask(operation: str, shape: steps.Mask, keys: dict[str, Any], size: str = "image", **more: Any) -> Row:
    return Row(operation, "", size, steps.masked(shape), keys, scenes.plain, **more)


STEPS = [
    *[Row("transform", "", size, steps.transform, scene=scenes.plain, output=HALF) for size in EVERY_SIZE],
    *[Row("transform", "DCT in blocks of 8", size, steps.block_cosine(8), {"basis": "dct", "block": 8},
          most_bare=1.5) for size in ("image", "volume")],
    Row("transform", "DCT in blocks of 256", "image", steps.block_cosine(256),
        {"basis": "dct", "block": 256}),
    Row("inverse", "", "square", steps.inverse, scene=scenes.waves, output={"layer": "image"}),
    Row("region", "", "image", steps.region, scene=scenes.plain, output=HALF,
        keys=lambda shape: {"ranges": [[3, 3 + shape[0] // 2], [5, 5 + shape[1] // 2]]}),
    Row("detrend", "plane", "image", steps.without_plane, {"trend": "plane"}, output=HALF),
    *[Row("window", "Hann", size, steps.under_hann, {"window": "hann"}, scenes.plain, output=HALF)
      for size in ("image", "frames")],
    *[Row("window", "periodic", size, steps.periodic_part, {"window": "periodic"}, scenes.plain, output=HALF,
          most_bare=2.2) for size in ("image", "volume")],
    Row("pad", "", "camera", steps.padded, scene=scenes.plain, output=HALF),
    *[Row("average", f"tiles of {side}", size, steps.mean_power(side), {"tile": side}, least_gain=2,
          **MEAN_POWER) for side, size in ((16, "square"), (64, "image"), (64, "volume"), (512, "image"))],
    Row("average", "frames", "frames", steps.mean_power(0), {"frames": True}, **MEAN_POWER),
    mask("spot", steps.spot, {"centre": [4, 9]}),
    *[mask("ring", steps.ring, {"shortest": 4}, size) for size in EVERY_SIZE],
    mask("wedge", steps.wedge, {"angle": 0}),
    mask("lattice", steps.lattice, {"vectors": [[16, 0], [0, 16]]}),
    mask("brush", steps.brush, {"points": [[8, 6], [8, 20]]}),
    mask("rectangle", steps.rectangle, {"from": [5, 4], "to": [15, 20]}),
    mask("gaussian", steps.gaussian, {"sigma": "1.5px"}),
    mask("b-factor", steps.b_factor, {"factor": 30}, spacing=1.5),
    mask("power", steps.laplacian, {"exponent": 2}),
    mask("undersample", steps.every_third_line, {"undersample": 3}),
    Row("mask", "", "image", steps.mask_file, other=("file", scenes.centred_mask), scene=scenes.plain),
    Row("kernel", "", "image", steps.kernel_file, other=("file", scenes.blob), scene=scenes.plain),
    Row("denoise", "", "image", steps.denoise, scene=scenes.plain, tolerance=1e-3),
    Row("keep-largest", "", "image", steps.keep_largest, {"share": 0.1}, scenes.plain, tolerance=0.1),
    Row("threshold", "", "image", steps.threshold, {"level": 1}, scenes.plain, tolerance=1e-2),
    Row("threshold", "overlapping blocks of 8", "square", steps.overlapping_blocks, {"level": 1},
        scenes.plain,
        steps_before=[{"type": "transform", "basis": "dct", "block": 8, "overlap": True}], tolerance=1e-2),
    Row("remove-peaks", "", "image", steps.remove_peaks, {"count": 2}, tolerance=1e-3)]

MOVED: dict[str, Any] = {"scene": scenes.plain, "other": ("with", scenes.moved)}
PSF = "psf", scenes.blob


def errors_of(report: Any) -> Any:
    return [report["relative_error"], report["max_error"]]


METHODS = [
    *[Row("profile", "", size, methods.profile, scene=scenes.plain, numbers=lambda report: report["psd"],
          tolerance=1e-3) for size in EVERY_SIZE],
    *[Row("peaks", "", size, methods.peaks, {"count": 2}, tolerance=1e-3,
          numbers=lambda report: [peak["period"] for peak in report["peaks"]])
      for size in ("image", "camera")],
    Row("mtf", "", "square", methods.edge_mtf, scene=scenes.edge, numbers=lambda report: report["mtf50"],
        tolerance=0.02),
    *[Row("demodulate", "", size, methods.demodulate, lambda shape: {"at": scenes.spots_of(shape)[0]})
      for size in ("square", "camera")],
    Row("strain", "", "square", methods.strain, lambda shape: {"at": scenes.spots_of(shape)}, tolerance=0.05,
        least_gain=2),
    Row("map", "tiles of 64", "image", methods.local_period, {"tile": 64}, tolerance=0.01),
    Row("ctf", "", "camera", methods.ctf, {"voltage": 300, "cs": 2.7}, scenes.micrograph, spacing=1.5,
        numbers=lambda report: report["defocus"], tolerance=0.02),
    Row("resolution", "", "square", methods.resolution, scene=scenes.blurred, tolerance=0.05,
        numbers=lambda report: report["cutoff"]),
    Row("fsc", "", "volume", methods.shell_correlation, {}, scenes.plain, ("with", scenes.noisier),
        numbers=lambda report: report["correlation"], tolerance=1e-3),
    *[Row("correlate", "", size, methods.whole_shift, numbers=lambda report: report["shift"], tolerance=0.01,
          least_gain=1 / 1.5, **MOVED) for size in ("image", "volume", "camera")],
    Row("compare", "two arrays", "image", methods.compare, {}, scenes.plain, ("with", scenes.rounded),
        numbers=errors_of, tolerance=1e-3),
    Row("compare", "a mistake", "square", methods.find_factor, {"as": "fft"}, scenes.plain,
        ("with", scenes.mistaken), numbers=lambda report: report["explanation"]["scale"]),
    Row("compare", "a transform", "square", methods.compare_transform, {"as": "fft"}, scenes.plain,
        ("with", scenes.spectrum), numbers=errors_of, tolerance=1e-3),
    Row("combine", "multiply", "image", methods.multiply, {"op": "multiply"}, **MOVED),
    Row("combine", "swap-phase", "image", methods.swap_phase, {"op": "swap-phase"}, tolerance=1e-3, **MOVED),
    *[Row("convolve", "", size, methods.convolve, other=("kernel", scenes.blob))
      for size in ("image", "volume")],
    *[Row("deconvolve", "10 of Richardson-Lucy", size, methods.richardson_lucy(10),
          {"iterations": 10, "edges": "wrap"}, other=PSF, least_gain=1.1) for size in ("image", "volume")],
    Row("deconvolve", "Wiener", "image", methods.wiener, {"method": "wiener", "edges": "wrap"}, other=PSF),
    Row("align", "", "movie", methods.align, scene=scenes.movie, numbers=lambda report: report["drift"],
        tolerance=0.03),
    Row("kspace", "", "movie", methods.coil_image, scene=scenes.waves),
    Row("spectrogram", "", "line", methods.spectrogram, scene=scenes.plain),
    *[Row("reduce", "mean", size, methods.mean_frame) for size in ("movie", "frames")],
    Row("reduce", "std", "movie", methods.deviation, {"op": "std"}),
    # Two errors of rounding are only alike in size.
    *[Row("verify", "", size, methods.round_trip, scene=scenes.plain, tolerance=2,
          numbers=lambda report: report["round_trip_error"]) for size in ("image", "volume")]]

ROWS = STEPS + METHODS
