"""From a function's arguments to the words of a command, and from its reply to the function's result."""
import json
import os
import warnings
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import lend, receive
from ._native import Call, Error, Notice

Path: TypeAlias = str | os.PathLike[str]
#: An array, or the name of a file or of a folder of images.
Data: TypeAlias = ArrayLike | os.PathLike[str]
#: As typed on the command line, or the numbers, slices or names that are typed between commas.
Value: TypeAlias = str | float | slice | Mapping[str, Any] | Sequence[Any] | NDArray[Any] | os.PathLike[str]

KEPT = "<result>"
#: What says how a file is read, and so means nothing for an array.
FILE_FLAGS = ("--channel", "--dataset", "--columns", "--shape", "--dtype", "--offset", "--byte-order",
              "--order")


class Flag(NamedTuple):
    name: str
    kind: str  #: switch, value or data
    is_repeatable: bool = False


def is_path(value: Any) -> bool:
    return isinstance(value, str | bytes | os.PathLike)


def is_list(value: Any) -> bool:
    return isinstance(value, list | tuple | range) or (isinstance(value, np.ndarray) and value.ndim > 0)


def typed(value: Any) -> str:
    if is_path(value):
        return os.fsdecode(value)
    if is_list(value):
        return ",".join(map(typed, value))
    if isinstance(value, slice):
        if value.stop is None or value.step not in (None, 1):
            raise Error(f"{value} is not a range with an end and no step; write it like numpy.s_[10:74]")
        return f"{value.start or 0}:{value.stop}"
    if isinstance(value, type) and issubclass(value, np.number):
        return np.dtype(value).name
    if isinstance(value, Mapping):
        return json.dumps(value, default=lambda item: item.tolist() if hasattr(item, "tolist") else str(item))
    return str(value)


def plain_name(path: Any) -> bytes:
    """So that no file is taken for what stands in memory."""
    name = os.fsencode(path)
    return b"./" + name if name.startswith(b"<") else name


class Request:
    def __init__(self, command: str, **more: Any) -> None:
        self.fields: dict[str, Any] = {"command": command, "arrays": {}, "kept": KEPT, **more}
        self.flags: list[bytes] = []
        self.operands: list[bytes] = []
        self.lent: list[NDArray[Any]] = []
        self.has_file = False

    def name_of(self, data: Any) -> bytes:
        if is_path(data):
            self.has_file = True
            return plain_name(data)
        name = f"<array {len(self.lent) + 1}>" if self.lent else "<array>"
        values, self.fields["arrays"][name] = lend(data)
        self.lent.append(values)
        return name.encode()

    def add_data(self, data: Any) -> None:
        """A list of names stands for those files."""
        are_files = isinstance(data, list | tuple) and len(data) > 0 and all(map(is_path, data))
        self.operands += map(self.name_of, data if are_files else [data])

    def add(self, flag: Flag, value: Any) -> None:
        if value is None or (flag.kind == "switch" and not value):
            return
        if flag.kind == "switch":
            return self.flags.append(flag.name.encode())
        if flag.kind == "data":
            is_many = isinstance(value, list | tuple) and all(is_path(item) or isinstance(item, np.ndarray)
                                                              for item in value)
        else:
            is_many = is_list(value) and all(is_list(item) or isinstance(item, str | Mapping)
                                             for item in value)
        for item in value if flag.is_repeatable and is_many else [value]:
            text = self.name_of(item) if flag.kind == "data" else os.fsencode(typed(item))
            self.flags.append(flag.name.encode() + b"="
                              + (plain_name(text) if flag.name == "--output" else text))

    def keep(self, flag: str) -> None:
        self.flags.append(f"{flag}={KEPT}".encode())

    def run(self, warns: bool = True) -> tuple[dict[str, Any], dict[str, Any]]:
        """The keys of --json, and the arrays that were kept, by what follows KEPT in their names."""
        given = [word.partition(b"=")[0].decode() for word in self.flags]
        if self.lent and not self.has_file and (wrong := [flag for flag in FILE_FLAGS if flag in given]):
            raise Error(f"{wrong[0]} says how to read a file, and the data are an array")
        call = Call(self.fields, [*self.flags, b"--", *self.operands])
        for text in call.reply["warnings"] if warns else []:
            warnings.warn(text, Notice, 4)
        result = {key: value for key, value in (call.reply["result"] or {}).items() if value != KEPT}
        arrays = {name.removeprefix(KEPT): receive(call, entry, self.lent, result)
                  for name, entry in call.reply["arrays"].items()}
        return result, arrays


class Command(NamedTuple):
    name: str
    operands: str  #: datum, data, values or recipe
    gives: str  #: only array, also array or numbers
    array_flag: str
    second_flag: str  #: Of the further input that a second operand may stand for.
    flags: dict[str, Flag]  #: By keyword.

    def __call__(self, operands: Sequence[Any], keywords: dict[str, Any]) -> Any:
        request = Request(self.name)
        if self.operands == "recipe" and not is_path(operands[0]):
            request.fields["recipe"] = getattr(operands[0], "text", "")
            request.operands.append(b"<recipe>")
            operands = operands[1:]
        for operand in operands:
            if self.operands == "values":
                request.operands.append(os.fsencode(typed(operand)))
            else:
                request.add_data(operand)
        if self.operands == "datum" and len(request.operands) > 1:
            raise Error(f"{self.name} takes one file or array; for many, see fs.run")
        for keyword, flag in self.flags.items():
            request.add(flag, keywords.get(keyword))

        named = {flag.name for keyword, flag in self.flags.items() if keywords.get(keyword) is not None}
        wants_array = self.gives == "only array" or keywords.get("image", False)
        is_batch = len(request.operands) > (2 if self.second_flag and self.second_flag not in named else 1)
        if wants_array and not is_batch and not named & {self.array_flag, "--out-dir", "--list"}:
            request.keep(self.array_flag)
        result, arrays = request.run()
        if "" not in arrays:
            return result
        return arrays[""] if self.gives == "only array" else {**result, "image": arrays[""]}
