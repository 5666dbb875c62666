"""NumPy arrays on their way to the engine and back."""
import warnings
from dataclasses import dataclass
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from ._native import Call, Error, Notice


@dataclass(frozen=True)
class Description:
    """What the engine knows of an array besides its values. It holds for that shape only."""
    shape: tuple[int, ...]
    spacing: tuple[float | None, ...]
    units: tuple[str | None, ...]
    record: str
    picture_depth: int


class Array(np.ndarray[Any, np.dtype[Any]]):
    """A NumPy array that knows its calibration and, if it is a spectrum, how to transform it back.

    `fs.read` and the commands make these, and `fs.calibrated` makes one of any array. A copy, a pickle and an
    edit in place keep what it knows. A slice or a result of arithmetic does not, since it may no longer hold:
    see `like`.
    """

    __module__ = "fourierscope"
    _description: Description | None = None
    #: The keys of `--json` of the command that made it.
    report: dict[str, Any] | None = None

    def _known(self) -> Description | None:
        known = self._description
        return known if known and known.shape == self.shape else None

    @property
    def spacing(self) -> tuple[float | None, ...]:
        """Along each axis, or None where it is unknown."""
        known = self._known()
        return known.spacing if known else (None,) * self.ndim

    @property
    def units(self) -> tuple[str | None, ...]:
        """Of `spacing`."""
        known = self._known()
        return known.units if known else (None,) * self.ndim

    def like(self, values: Any) -> "Array":
        """Other values of this shape, with all that this array knows: `spectrum.like(spectrum * weights)`."""
        result: Array = np.asarray(values).view(Array)
        if result.shape != self.shape:
            raise Error(f"the values have the shape {result.shape}, and the array {self.shape}")
        result._description = self._known()
        return result

    def copy(self, order: Any = "C") -> "Array":
        return self.like(np.array(self, order=order))

    def __copy__(self) -> "Array":
        return self.copy("K")

    def __deepcopy__(self, memo: Any) -> "Array":
        return self.copy("K")

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        return restored, (np.asarray(self), self._known(), self.report)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        if array is self:
            return self
        plain = np.asarray(array)
        return plain[()] if plain.ndim == 0 else plain


def restored(values: NDArray[Any], description: Description | None, report: dict[str, Any] | None) -> Array:
    array: Array = values.view(Array)
    array._description, array.report = description, report
    return array


def engine_type(dtype: np.dtype[Any]) -> np.dtype[Any]:
    if dtype.kind not in "biufc":
        raise Error(f"an array of {dtype} holds no numbers")
    size = {"f": min(max(dtype.itemsize, 4), 8), "c": min(dtype.itemsize, 16)}.get(dtype.kind, dtype.itemsize)
    if size < dtype.itemsize:
        warnings.warn("Extended precision was rounded to double.", Notice, 6)
    return np.dtype(f"{'u' if dtype.kind == 'b' else dtype.kind}{size}")


def lend(data: Any) -> tuple[NDArray[Any], dict[str, Any]]:
    """The values as the engine reads them, which is the same memory if its layout allows, and their entry."""
    try:
        # Masked values are missing ones, as NaN is.
        values = np.asarray(data)
        if isinstance(data, np.ma.MaskedArray) and data.mask.any():
            values = np.where(data.mask, np.nan, values)
    except (TypeError, ValueError) as error:
        raise Error(f"this is neither a file's name nor an array: {error}") from None
    dtype = engine_type(values.dtype)
    values = values.astype(dtype, order="C", copy=values.ctypes.data % dtype.itemsize != 0)
    known = data._known() if isinstance(data, Array) else None
    depth = known.picture_depth if known else {"uint8": 8, "uint16": 16}.get(dtype.name, 0)
    return values, {"address": values.ctypes.data, "shape": values.shape, "dtype": dtype.name,
                    "record": known.record if known else "", "picture_depth": depth}


class EngineMemory:
    def __init__(self, call: Call, entry: dict[str, Any]) -> None:
        self.owner = call
        self.__array_interface__ = {"version": 3, "shape": tuple(entry["shape"]),
                                    "typestr": np.dtype(entry["dtype"]).str,
                                    "data": (entry["address"], entry["is_read_only"])}


def receive(call: Call, entry: dict[str, Any], lent: list[NDArray[Any]],
            report: dict[str, Any] | None) -> Array:
    """Without a copy. What needed no work is a view of the array that was lent."""
    shape = tuple(entry["shape"])
    same = [values.reshape(shape) for values in lent if values.ctypes.data == entry["address"]]
    description = Description(shape, tuple(entry["spacing"]), tuple(entry["units"]), entry["record"],
                              entry["picture_depth"])
    return restored(same[0] if same else np.asarray(EngineMemory(call, entry)), description, report)
