"""Writes commands.py and its stubs into a built package, from what the commands declare.

    write_commands.py PACKAGE
"""
import keyword
import runpy
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HEAD = '''"""The commands of `fscope`. This file is generated from their declarations."""
from typing import Any{more}

{array}from ._request import {names}

'''
RETURNS = {
    "only array": "An `Array`, whose `report` has the keys of --json. "
                  "With `output`, or for many files, those keys.",
    "also array": "The keys of --json as a dict, and its array under `image` unless that goes to a file.",
    "numbers": "The keys of --json as a dict."}


@dataclass
class Keyword:
    name: str
    hint: str
    default: str
    help: str


def wrapped(text: str, indent: int) -> str:
    return textwrap.fill(text, 110, initial_indent=" " * indent, subsequent_indent=" " * indent)


def kind_of(flag: dict[str, Any]) -> str:
    if not flag["value"]:
        return "switch"
    return "data" if flag["value"] == "FILE" and flag["name"] != "--list" else "value"


def keyword_of(flag: dict[str, Any]) -> Keyword:
    name = flag["name"][2:].replace("-", "_")
    name += "_" * keyword.iskeyword(name)
    text = flag["help"] + (". A list gives several" if flag["is_repeatable"] else "")
    if kind_of(flag) == "switch":
        return Keyword(name, "bool", "False", text)
    if kind_of(flag) == "data":
        return Keyword(name, "Data | None", "None", f"{text}. An array, or a file")
    if flag["value"].startswith(("OUT", "DIR", "FILE")):
        return Keyword(name, "Path | None", "None", text)
    return Keyword(name, "Value | None", "None", text + f" ({flag['value']})" * (flag["value"] != "VALUE"))


class Function:
    def __init__(self, command: dict[str, Any]) -> None:
        self.command, self.name = command, command["name"]
        self.flags = [flag for flag in command["flags"] if flag["name"] != "--json"]
        self.keywords = list(map(keyword_of, self.flags))
        if command["array_flag"] and command["gives"] != "only array":
            self.keywords.append(Keyword("image", "bool", str(command["gives"] == "also array"),
                                         "Return its array too, under the key `image`"))
        operands = command["operands"]
        self.kind, self.positional, self.operands = (
            ("recipe", "recipe: Any, *files: Any", "(recipe, *files)") if self.name == "run" else
            ("datum", "data: Data, *", "(data,)") if operands["name"] == "FILE" else
            ("data", "*data: Data | list[Path]", "data") if operands["name"] == "FILES" else
            ("values", "*values: Value", "values") if operands["most"] < 0 else
            ("values", "value: Value, *", "(value,)") if operands["most"] else ("values", "", "()"))

    def signature(self, returns: str, **changed: str) -> str:
        lines = [self.positional] * bool(self.positional) + [
            f"{each.name}: {changed.get(each.name, f'{each.hint} = {each.default}')}"
            for each in self.keywords]
        return f"def {self.name}(\n" + "".join(f"    {line},\n" for line in lines) + f") -> {returns}:"

    def docstring(self) -> str:
        operands = self.command["operands"]
        entries = [(self.operands.strip("(,)"),
                    operands["help"] + ". An array stands for a file" * ("dat" in self.kind))]
        entries = entries * bool(self.positional) + [(each.name, each.help) for each in self.keywords]
        text = "\n".join([
            self.command["summary"] + ".\n", wrapped("As: fscope " + self.command["example"], 4) + "\n",
            *["    Parameters\n    ----------"] * bool(entries),
            *(f"    {name}\n{wrapped(about + '.', 8)}" for name, about in entries),
            "\n    Returns\n    -------", wrapped(RETURNS[self.command["gives"]], 4)])
        return '    """' + text.replace("\\", "\\\\").replace('"""', '\\"""') + '\n    """'

    def source(self) -> str:
        flags = "".join(f"        {each.name!r}: Flag{flag['name'], kind_of(flag), flag['is_repeatable']},\n"
                        for each, flag in zip(self.keywords, self.flags))
        facts = ", ".join(map(repr, [self.name, self.kind,
                                     *(self.command[key] for key in ("gives", "array_flag", "second_flag"))]))
        return (f"{self.signature('Any')}\n{self.docstring()}\n"
                f"    return Command({facts}, {{\n{flags}    }})({self.operands}, locals())\n")

    def stub(self) -> str:
        if self.command["gives"] != "only array":
            return f"{self.signature('dict[str, Any]')}\n{self.docstring()}\n"
        files = [each.name for each in self.keywords if each.name in ("output", "out_dir")]
        forms = [self.signature("Array", **dict.fromkeys(files, "None = None")),
                 *(self.signature("dict[str, Any]", **{name: "Path"}) for name in files)]
        return "".join(f"@overload\n{form}\n{self.docstring()}\n" for form in forms)


def main() -> None:
    package = Path(sys.argv[1])
    native = runpy.run_path(str(package / "_native.py"))
    found = native["Call"]({"command": "commands"}, []).reply["result"]
    functions = [Function(command) for command in found["commands"]]
    names = f"VERSION: str = {found['version']!r}\n__all__ = {[each.name for each in functions]!r}\n\n\n"
    (package / "commands.py").write_text(
        HEAD.format(more="", array="", names="Command, Data, Flag, Path, Value")
        + names + "\n\n".join(each.source() for each in functions), "utf-8")
    (package / "commands.pyi").write_text(
        HEAD.format(more=", overload", array="from ._arrays import Array\n", names="Data, Path, Value")
        + names + "\n".join(each.stub() for each in functions), "utf-8")


if __name__ == "__main__":
    main()
