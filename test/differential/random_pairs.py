"""Random pairs of a vertex and a fragment shader in GLSL, which differ in every way that Vulkan allows."""

import random
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from harness import compile_glsl

_VECTORS = {"float": "vec", "int": "ivec", "uint": "uvec"}
_INTERPOLATIONS = ["", "", "flat", "noperspective", "centroid", "noperspective centroid"]
_CHANNELS = "xyzw"


def _type(scalar: str, count: int) -> str:
    return scalar if count == 1 else f"{_VECTORS[scalar]}{count}"


@dataclass
class _Stage:
    declarations: list[str] = field(default_factory=list)
    statements: list[str] = field(default_factory=list)
    terms: list[str] = field(default_factory=list)
    """Floats that must all reach the picture."""

    def text(self) -> str:
        return "\n".join(["#version 450", *self.declarations, "void main() {", *self.statements, "}", ""])


class _Pair:
    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)
        self.vertex = _Stage(["layout(location = 0) in vec4 source;"], terms=["source.x", "source.y", "source.z"])
        self.fragment = _Stage(terms=["0.125"])
        self._add_resources()
        self._add_varyings()
        self._add_position()
        self._add_colors()

    def _users(self) -> list[_Stage]:
        return self._random.choice([[self.vertex], [self.fragment], [self.vertex, self.fragment]])

    def _add_block(self, layout: str, name: str) -> None:
        """Each stage declares the members up to the last that it reads."""
        for stage in self._users():
            count = self._random.randint(1, 3)
            members = " ".join(f"vec4 m{index};" for index in range(count))
            stage.declarations.append(f"{layout} {name.title()} {{ {members} }} {name};")
            stage.terms.append(f"{name}.m{count - 1}.{self._random.choice(_CHANNELS)}")

    def _add_texture(self, layout: str, name: str) -> None:
        """Each stage samples, fetches from or measures it. A shadow map is compared with, or measured."""
        is_shadow = self._random.random() < 0.3
        for stage in self._users():
            if is_shadow and self._random.random() < 0.6:
                kind, use = "sampler2DShadow", f"textureLod({name}, vec3(0.3, 0.6, 0.5), 0.0)"
            else:
                uses = [f"float(textureSize({name}, 0).y) / 16.0"]
                if not is_shadow:
                    uses += [f"textureLod({name}, vec2(0.3, 0.6), 1.0).y", f"texelFetch({name}, ivec2(2, 1), 0).z"]
                kind, use = "sampler2D", self._random.choice(uses)
            stage.declarations.append(f"{layout} uniform {kind} {name};")
            stage.terms.append(use)

    def _add_resources(self) -> None:
        slots = [(group, binding) for group in range(3) for binding in range(3)]
        for group, binding in self._random.sample(slots, self._random.randint(1, 5)):
            place, name = f"set = {group}, binding = {binding}", f"r{group}{binding}"
            match self._random.randrange(4):
                case 0:
                    self._add_block(f"layout({place}) uniform", name)
                case 1:
                    self._add_block(f"layout({place}) readonly buffer", name)
                case _:
                    self._add_texture(f"layout({place})", name)
        if self._random.random() < 0.6:
            self._add_block("layout(push_constant) uniform", "pushed")
        for index, stage in enumerate(self._users()):
            stage.declarations.append(
                f"layout(constant_id = 0) const float gain = {index + self._random.randint(1, 2)}.5;"
            )
            stage.terms.append("gain")

    def _write(self, target: str, scalar: str, count: int) -> None:
        terms = self.vertex.terms
        values = [f"{self._random.choice(terms[:3])} * 0.5 + {self._random.choice(terms)}" for _ in range(count)]
        if scalar != "float":
            values = [f"gl_VertexIndex * {self._random.randint(1, 9)} - 7" for _ in range(count)]
        self.vertex.statements.append(f"{target} = {_type(scalar, count)}({', '.join(values)});")

    def _read(self, source: str, scalar: str, count: int) -> None:
        parts = [source] if count == 1 else [f"{source}.{channel}" for channel in _CHANNELS[:count]]
        self.fragment.terms += [part if scalar == "float" else f"float({part} & 255)" for part in parts]

    def _qualifiers(self, scalar: str) -> tuple[str, str]:
        """For the vertex shader, whose are ignored, and for the fragment shader."""
        own = self._random.choice(_INTERPOLATIONS)
        return own, self._random.choice(_INTERPOLATIONS) if scalar == "float" else "flat"

    def _add_location(self, location: int) -> None:
        """One or two variables, of which the fragment shader declares any, with as many components or fewer."""
        scalar = self._random.choice(["float", "float", "int", "uint"])
        written, read = self._qualifiers(scalar)
        first = self._random.randint(1, 4)
        parts = [(0, first)]
        if first < 4 and self._random.random() < 0.5:
            parts.append((first, self._random.randint(1, 4 - first)))
        for component, count in parts:
            layout, name = f"layout(location = {location}, component = {component})", f"v{location}_{component}"
            self.vertex.declarations.append(f"{layout} {written} out {_type(scalar, count)} {name};")
            self._write(name, scalar, count)
            if self._random.random() < 0.8:
                fewer = self._random.randint(1, count)
                seen = scalar if scalar == "float" else self._random.choice(["int", "uint"])
                self.fragment.declarations.append(f"{layout} {read} in {_type(seen, fewer)} {name};")
                self._read(name, seen, fewer)

    def _add_interface_block(self, location: int) -> None:
        written, read = [], []
        for name in ("a", "b"):
            count, qualifiers = self._random.randint(1, 4), self._qualifiers("float")
            written.append(f"{qualifiers[0]} {_type('float', count)} {name};")
            read.append(f"{qualifiers[1]} {_type('float', count)} {name};")
            self._write(f"block.{name}", "float", count)
            self._read(f"block.{name}", "float", count)
        self.vertex.declarations.append(f"layout(location = {location}) out Block {{ {' '.join(written)} }} block;")
        self.fragment.declarations.append(f"layout(location = {location}) in Block {{ {' '.join(read)} }} block;")

    def _add_varyings(self) -> None:
        for location in self._random.sample(range(6), self._random.randint(1, 4)):
            self._add_location(location)
        if self._random.random() < 0.5:
            self._add_interface_block(6)

    def _add_position(self) -> None:
        """A triangle over the whole target, in perspective, whose depth shows all that the stage has read."""
        self.vertex.statements += [
            "int corner = gl_VertexIndex % 3;",
            f"float depth = 0.5 + ({' + '.join(self.vertex.terms)}) / 4096.0;",
            "gl_Position = vec4(vec2(corner & 1, corner >> 1) * 4.0 - 1.0, depth, 1.0) * float(1 << corner);",
        ]

    def _add_colors(self) -> None:
        counts = [self._random.choice([1, 2, 4]) for _ in range(self._random.randint(1, 2))]
        sums: list[list[str]] = [["1.0"] for _ in range(sum(counts))]
        for index, term in enumerate(self.fragment.terms):
            sums[index % len(sums)].append(f"abs({term}) * {index + 1}.0")
        for location, count in enumerate(counts):
            values = ", ".join(" + ".join(sums.pop()) for _ in range(count))
            self.fragment.declarations.append(f"layout(location = {location}) out {_type('float', count)} c{location};")
            self.fragment.statements.append(f"c{location} = {_type('float', count)}({values});")


def random_pair(seed: int) -> tuple[bytes, bytes]:
    """The vertex and the fragment module."""
    pair = _Pair(seed)
    with tempfile.TemporaryDirectory() as folder:
        vertex, fragment = Path(folder, "pair.vert"), Path(folder, "pair.frag")
        vertex.write_text(pair.vertex.text())
        fragment.write_text(pair.fragment.text())
        return compile_glsl(vertex), compile_glsl(fragment)
