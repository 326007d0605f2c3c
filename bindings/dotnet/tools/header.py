"""Reads the declarations of topple.h. It knows only the forms that the header has, and refuses any other."""

import re
from dataclasses import dataclass, field


@dataclass
class Member:
    """A constant, a variant, a field or a parameter."""

    comment: list[str]
    name: str
    type: str = ""
    pointers: int = 0
    is_const: bool = False
    # A constant's value, or an array's length.
    number: int = 0


@dataclass
class Declaration:
    """An enum, a struct or a function. A function's `head` has the type that it returns."""

    head: Member
    members: list[Member]


@dataclass
class Header:
    constants: list[Member] = field(default_factory=list)
    enums: list[Declaration] = field(default_factory=list)
    structs: list[Declaration] = field(default_factory=list)
    functions: list[Declaration] = field(default_factory=list)


COMMENT = r"(?P<comment>(?:[ ]*//.*\n)*)"
ITEM = re.compile(
    COMMENT + r"(?:#define (?P<constant>\w+) (?P<value>\d+)\n"
    r"|typedef (?P<kind>enum|struct) (?P<name>\w+) \{\n(?P<body>(?:[ ].*\n)*)\} \w+;"
    r"|(?P<head>\w[\w *]*)\((?P<parameters>[^)]*)\);)"
)
FRAME = re.compile(r'/\*.*?\*/|^(#(?!define TP_)|extern "C"|\}\s*// extern)[^\n]*', re.DOTALL | re.MULTILINE)
TYPED_NAME = re.compile(r"(const )?(?:struct |enum )?(\w+) ((?:\*|const )*)(\w+)(?:\[(\d+)\])?")


def comment_lines(text: str) -> list[str]:
    return [line.strip().removeprefix("//").strip() for line in text.splitlines()]


def typed_member(text: str, comment: list[str]) -> Member:
    found = TYPED_NAME.fullmatch(text.strip())
    if not found:
        raise ValueError(f"cannot read `{text}`")
    const, type_name, stars, name, length = found.groups()
    return Member(comment, name, type_name, stars.count("*"), bool(const), int(length or 0))


def members_of(kind: str, body: str) -> list[Member]:
    members = []
    for comment, text in re.findall(COMMENT + r"[ ]*(.*)[,;]\n", body):
        if kind == "struct":
            members.append(typed_member(text, comment_lines(comment)))
        elif re.fullmatch(r"\w+", text):
            members.append(Member(comment_lines(comment), text))
        else:
            raise ValueError(f"cannot read `{text}`")
    return members


def parse(text: str) -> Header:
    header = Header()
    rest = FRAME.sub("", text).lstrip()
    while rest:
        item = ITEM.match(rest)
        if not item:
            raise ValueError(f"cannot read `{rest[:200]}`")
        comment = comment_lines(item["comment"])
        if item["constant"]:
            header.constants.append(Member(comment, item["constant"], number=int(item["value"])))
        elif item["kind"]:
            declarations = header.enums if item["kind"] == "enum" else header.structs
            declarations.append(Declaration(Member(comment, item["name"]), members_of(item["kind"], item["body"])))
        else:
            parameters = [typed_member(own, []) for own in item["parameters"].split(",") if own != "void"]
            header.functions.append(Declaration(typed_member(item["head"], comment), parameters))
        rest = rest[item.end() :].lstrip()
    return header
