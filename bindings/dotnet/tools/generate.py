"""Writes package/Runtime/Generated from topple.h. With --check, fails if that is stale or a function is not wrapped."""

import argparse
import html
import json
import re
import sys
import textwrap
from collections.abc import Iterable
from pathlib import Path

from header import Declaration, Header, Member, parse

ROOT = Path(__file__).resolve().parent.parent
RUNTIME = ROOT / "package/Runtime"

PRIMITIVES = {
    "bool": "byte",
    "char": "byte",
    "float": "float",
    "size_t": "UIntPtr",
    "uint8_t": "byte",
    "uint32_t": "uint",
    "uint64_t": "ulong",
}
# Unity has types with the plain names, and a script that used both namespaces would not compile.
RENAMED = {"tpBounds": "BoundingBox", "tpEvent": "WorldEvent", "tpPose": "RigidPose"}
# Classes own these ids, so users never see them.
OWNED_IDS = {"tpBlueprintId", "tpSceneId", "tpWorldId"}
# These are public without their arrays, which the wrapper fills in.
PUBLIC_DESPITE_POINTERS = {"tpBodyDef"}


def pascal(name: str) -> str:
    return "".join(word.capitalize() for word in name.split("_"))


def indented(lines: Iterable[str]) -> list[str]:
    return [f"    {line}" if line else "" for line in lines]


def block(head: str, lines: Iterable[str]) -> list[str]:
    return [head, "{", *indented(lines), "}"]


def spaced(groups: Iterable[list[str]]) -> list[str]:
    return [line for group in groups for line in ["", *group]][1:]


class Generator:
    def __init__(self, header: Header) -> None:
        self.header = header
        with_pointers = {own.head.name for own in header.structs if any(field.pointers for field in own.members)}
        with_pointers |= {own.head.name for own in header.structs if any(f.type in with_pointers for f in own.members)}
        self.internal = OWNED_IDS | (with_pointers - PUBLIC_DESPITE_POINTERS)

    def type_name(self, name: str) -> str:
        if name in self.internal:
            return name
        return RENAMED.get(name, name[2:]) if name.startswith("tp") else PRIMITIVES[name]

    def summary(self, comment: list[str]) -> list[str]:
        """Returns a comment of the header with C#'s names in it."""
        text = html.escape(" ".join(comment), quote=False)
        text = re.sub(r"`(\w+)`", lambda found: f"<c>{pascal(found[1])}</c>", text)
        text = re.sub(r"\btpDefault(\w+)", r"\1.Default", text)
        text = re.sub(r"\btp[A-Z][a-z]+_", "World.", text)
        text = re.sub(r"\btp[A-Z]\w+", lambda found: RENAMED.get(found[0], found[0][2:]), text)
        return [f"/// {line}" for line in textwrap.wrap(f"<summary>{text}</summary>", 108)] if text else []

    def enum(self, enum: Declaration) -> list[str]:
        name = self.type_name(enum.head.name)
        variants = []
        for variant in enum.members:
            variants += [*self.summary(variant.comment), pascal(variant.name).removeprefix(f"Tp{name}") + ","]
        return [*self.summary(enum.head.comment), *block(f"public enum {name}", variants)]

    def id(self, struct: Declaration) -> list[str]:
        name = self.type_name(struct.head.name)
        if name in self.internal:
            return block(f"internal struct {name}", ["internal ulong bits;"])
        members = [
            "public readonly ulong Bits;",
            f"public {name}(ulong bits) => Bits = bits;",
            "public bool IsNone => Bits == 0;",
            f"public bool Equals({name} other) => Bits == other.Bits;",
            f"public override bool Equals(object obj) => obj is {name} other && Equals(other);",
            "public override int GetHashCode() => Bits.GetHashCode();",
            f'public override string ToString() => $"{name}({{Bits:x}})";',
            f"public static bool operator ==({name} left, {name} right) => left.Bits == right.Bits;",
            f"public static bool operator !=({name} left, {name} right) => left.Bits != right.Bits;",
        ]
        head = f"public readonly struct {name} : IEquatable<{name}>"
        return [*self.summary(struct.head.comment), *block(head, members)]

    def field(self, field: Member, is_public: bool) -> list[str]:
        # C takes an enum as a plain number, so that it can refuse a bad one. The comment then names the enum.
        enum = re.fullmatch(r"A (tp\w+)\.", " ".join(field.comment))
        type_name = "IntPtr" if field.pointers else self.type_name(enum[1] if enum else field.type)
        if field.number:
            return [f"internal fixed {type_name} {field.name}[{field.number}];"]
        if not is_public or field.pointers or field.type == "size_t" or field.type in self.internal:
            return [f"internal {type_name} {field.name};"]
        summary, name = self.summary([] if enum else field.comment), pascal(field.name)
        if field.type == "bool":
            # A struct with a bool in it would be converted on every call, and not passed as it is.
            accessors = f"get => {field.name} != 0; set => {field.name} = value ? (byte)1 : (byte)0;"
            return [f"private byte {field.name};", *summary, f"public bool {name} {{ {accessors} }}"]
        return [*summary, f"public {type_name} {name};"]

    def struct(self, struct: Declaration) -> list[str]:
        name = self.type_name(struct.head.name)
        is_public = name not in self.internal
        members = [line for field in struct.members for line in self.field(field, is_public)]
        layout = "[StructLayout(LayoutKind.Sequential)]"
        if not is_public:
            return [layout, *block(f"internal unsafe struct {name}", members)]
        if any(function.head.name == f"tpDefault{name}" for function in self.header.functions):
            getter = block("get", ["Library.CheckVersion();", f"return Native.tpDefault{name}();"])
            members += ["", *block(f"public static {name} Default", getter)]
        return [*self.summary(struct.head.comment), layout, *block(f"public partial struct {name}", members)]

    def parameter(self, parameter: Member) -> str:
        type_name = self.type_name(parameter.type)
        if parameter.pointers > 1:
            type_name = "out IntPtr"
        elif parameter.pointers:
            type_name = f"{type_name}*" if parameter.is_const else f"out {type_name}"
        return f"{type_name} {parameter.name}"

    def function(self, function: Declaration) -> list[str]:
        returned = "IntPtr" if function.head.pointers else self.type_name(function.head.type)
        head = f"internal static extern {returned} {function.head.name}("
        parameters = ", ".join(map(self.parameter, function.members)) + ");"
        lines = [head + parameters] if len(head + parameters) <= 112 else [head, f"    {parameters}"]
        return ["[DllImport(Library.FileName, CallingConvention = CallingConvention.Cdecl)]", *lines]

    def files(self, version: str) -> dict[str, str]:
        header = self.header
        constants = [f'internal const string Version = "{version}";']
        constants += [f"internal const int {own.name} = {own.number};" for own in header.constants]
        native = spaced([constants, *map(self.function, header.functions)])
        contents = {
            "Enums.cs": spaced(map(self.enum, header.enums)),
            "Ids.cs": spaced(self.id(own) for own in header.structs if own.head.name.endswith("Id")),
            "Structs.cs": spaced(self.struct(own) for own in header.structs if not own.head.name.endswith("Id")),
            "Native.cs": block("internal static unsafe class Native", native),
        }
        top = [
            "// <auto-generated>From topple.h, by `python3 bindings/dotnet/tools/generate.py`.</auto-generated>",
            "#pragma warning disable 649 // Topple writes these fields, where the compiler cannot see it.",
            "using System;",
            "using System.Runtime.InteropServices;",
            "",
        ]
        return {name: "\n".join([*top, *block("namespace Topple", lines), ""]) for name, lines in contents.items()}


def problems(header: Header, files: dict[str, str]) -> list[str]:
    kept = {path.name: path.read_text("utf-8") for path in RUNTIME.glob("Generated/*.cs")}
    found = [f"{name} is stale; run tools/generate.py" for name, text in files.items() if kept.get(name) != text]
    sources = "".join(path.read_text("utf-8") for path in RUNTIME.rglob("*.cs"))
    called = set(re.findall(r"Native\.(\w+)\(", sources))
    return found + [f"nothing calls {own.head.name}" for own in header.functions if own.head.name not in called]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    is_check = parser.parse_args().check
    header = parse((ROOT.parent / "c/include/topple.h").read_text("utf-8"))
    files = Generator(header).files(json.loads((ROOT / "package/package.json").read_text("utf-8"))["version"])
    if is_check:
        sys.exit("\n".join(problems(header, files)) or 0)
    (RUNTIME / "Generated").mkdir(exist_ok=True)
    for name, text in files.items():
        (RUNTIME / "Generated" / name).write_bytes(text.encode())


if __name__ == "__main__":
    main()
