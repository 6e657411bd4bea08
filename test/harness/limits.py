"""The limits that the WGSL specification guarantees. Tint and naga enforce few of them, and WebKit most.

This reads the text on its own, so that it shares no fault with the count in spirv-weave. It knows only as much WGSL as
spirv-weave writes.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_LIMITS = {
    "struct members": 1023,
    "levels of types": 15,
    "levels of braces": 127,
    "parameters": 255,
    "case selectors": 1023,
    "constructor elements": 2047,
    "bytes of function variables": 8192,
    "bytes of private variables": 8192,
}

_TOKEN = re.compile(r"\w+(?:\.\d\w*)?|\S")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}

_Tokens = list[str]


@dataclass(frozen=True)
class _Layout:
    size: int
    align: int
    depth: int = 0


def _round_up(size: int, align: int) -> int:
    return -(-size // align) * align


def _vector(scalar: _Layout, count: int) -> _Layout:
    return _Layout(scalar.size * count, scalar.size * (4 if count == 3 else count), 1)


def _array(element: _Layout, count: int) -> _Layout:
    return _Layout(_round_up(element.size, element.align) * count, element.align, element.depth + 1)


class _Shader:
    def __init__(self, wgsl: str) -> None:
        self.tokens: _Tokens = _TOKEN.findall(re.sub(r"//.*", "", wgsl))
        self.ends: dict[int, int] = {}
        self.brace_depth = 0
        self._match_brackets()
        self.structs = {self.tokens[at + 1]: at + 2 for at in self._find("struct")}
        self.layouts: dict[str, _Layout] = {}

    def _match_brackets(self) -> None:
        opened: list[int] = []
        braces = 0
        for at, token in enumerate(self.tokens):
            if token in _CLOSERS:
                opened.append(at)
            elif token in _CLOSERS.values():
                self.ends[opened.pop()] = at
            braces += {"{": 1, "}": -1}.get(token, 0)
            self.brace_depth = max(self.brace_depth, braces)

    def _find(self, wanted: str, start: int = 0, end: int | None = None) -> list[int]:
        return [at for at, token in enumerate(self.tokens[start:end], start) if token == wanted]

    def _children(self, opener: int) -> Iterator[int]:
        """The tokens between a bracket and its partner that are in no other brackets."""
        at = opener + 1
        while at < self.ends[opener]:
            yield at
            at = self.ends.get(at, at) + 1

    def _type(self, at: int) -> tuple[_Layout, int]:
        """The type that starts at that token, and the token after it."""
        name = self.tokens[at]
        if name in self.structs:
            return self._struct(name), at + 1
        if self.tokens[at + 1] != "<":
            size = int(name[1:]) // 8 if re.fullmatch(r"[fiu]\d+", name) else 4
            return _Layout(size, size), at + 1
        inner, at = self._type(at + 2)
        count = 1
        if self.tokens[at] == ",":
            count = int(self.tokens[at + 1]) if self.tokens[at + 1].isdigit() else 1
            at += 2
        if name.startswith("vec"):
            return _vector(inner, int(name[3])), at + 1
        if name.startswith("mat"):
            return _array(_vector(inner, int(name[5])), int(name[3])), at + 1
        return _array(inner, count) if name == "array" else inner, at + 1

    def _struct(self, name: str) -> _Layout:
        if name not in self.layouts:
            end, align, depth, padded = 0, 1, 0, 0
            for at in self._children(self.structs[name]):
                if self.tokens[at : at + 2] == ["@", "size"]:
                    padded = int(self.tokens[at + 3])
                elif self.tokens[at] == ":":
                    member = self._type(at + 1)[0]
                    end = _round_up(end, member.align) + (padded or member.size)
                    align, depth, padded = max(align, member.align), max(depth, member.depth), 0
            self.layouts[name] = _Layout(_round_up(end, align), align, depth + 1)
        return self.layouts[name]

    def _count(self, wanted: str, opener: int) -> int:
        return sum(self.tokens[at] == wanted for at in self._children(opener))

    def _next(self, wanted: str, at: int) -> int:
        while self.tokens[at] != wanted:
            at = self.ends.get(at, at) + 1
        return at

    def _elements(self, array: int) -> int:
        """Of the constructor whose type starts at that token, or 0."""
        after = self._type(array)[1]
        has_arguments = self.tokens[after : after + 1] == ["("] and self.tokens[after + 1] != ")"
        return int(self.tokens[after - 2]) if has_arguments else 0

    def _selectors(self, switch: int) -> int:
        body = self._next("{", switch)
        return self._count(",", body) + self._count("{", body)

    def _local_size(self, keyword: int) -> int:
        """A variable that states no type counts as a scalar, which is the least that it can be."""
        return self._type(keyword + 3)[0].size if self.tokens[keyword + 2] == ":" else 2

    def _functions(self) -> Iterator[tuple[str, int, str]]:
        names: dict[str, set[str]] = {}
        for at in self._find("fn"):
            name, body = self.tokens[at + 1], self._next("{", at)
            names[name] = {self.tokens[i] for i in range(body, self.ends[body]) if self.tokens[i - 1] != "."}
            yield "parameters", self._count(":", at + 2), name
            yield (
                "bytes of function variables",
                sum(map(self._local_size, self._find("var", body, self.ends[body]))),
                name,
            )

        privates = {
            self.tokens[at + 4]: self._type(at + 6)[0].size
            for at in self._find("var")
            if self.tokens[at + 1 : at + 3] == ["<", "private"]
        }
        for root in names.keys() - set().union(*names.values()):
            used: set[str] = set()
            work = [root]
            while work:
                found = names.get(work.pop(), set()) - used
                used |= found
                work += found
            yield "bytes of private variables", sum(privates.get(name, 0) for name in used), root

    def measures(self) -> Iterator[tuple[str, int, str]]:
        yield "levels of braces", self.brace_depth, "a function"
        for name, opener in self.structs.items():
            yield "struct members", self._count(":", opener), name
            yield "levels of types", self._struct(name).depth, name
        for at in self._find("array"):
            if self.tokens[at + 1] == "<":
                yield "levels of types", self._type(at)[0].depth, "an array"
                yield "constructor elements", self._elements(at), "an array"
        for at in self._find("switch"):
            yield "case selectors", self._selectors(at), "a switch"
        yield from self._functions()


def wgsl_limits(wgsl: str) -> str | None:
    """None if WGSL that Tint accepts stays within every limit but that on workgroup memory, which is the device's."""
    passed = {
        f"{subject} has {count} {what}, and WGSL guarantees {_LIMITS[what]}"
        for what, count, subject in _Shader(wgsl).measures()
        if count > _LIMITS[what]
    }
    return "\n".join(sorted(passed)) or None
