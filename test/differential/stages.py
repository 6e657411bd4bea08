"""Random vertex and fragment shaders with textures, as GLSL. A seed decides one shader.

Each adds what it reads to one colour. No branch depends on a sampled value, and implicit derivatives stand only in
uniform control flow, so that two drivers may differ by rounding alone.
"""

import random
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from harness import compile_glsl

from .modules.compare import compare_module
from .subjects import Converter
from .verdicts import Verdict


@dataclass(frozen=True)
class _Kind:
    """A type of sampled texture."""

    shape: str
    axes: int
    prefix: str = ""
    shadow: bool = False

    @property
    def arrayed(self) -> bool:
        return self.shape.endswith("Array")

    @property
    def cube(self) -> bool:
        return self.shape.startswith("Cube")

    @property
    def sampler(self) -> str:
        return f"{self.prefix}sampler{self.shape}{'Shadow' * self.shadow}"


_KINDS = [
    _Kind("1D", 1),
    _Kind("2D", 2),
    _Kind("2DArray", 2),
    _Kind("3D", 3),
    _Kind("Cube", 3),
    _Kind("CubeArray", 3),
    _Kind("2D", 2, shadow=True),
    _Kind("2DArray", 2, shadow=True),
    _Kind("Cube", 3, shadow=True),
    _Kind("2D", 2, "u"),
    _Kind("2DArray", 2, "i"),
    _Kind("3D", 3, "u"),
]
_IMAGES = [("rgba32f", "image2D", 2), ("r32ui", "uimage2DArray", 3), ("rgba8", "image3D", 3), ("r32i", "iimage1D", 1)]
_VARYINGS = [
    ("", "float", 1),
    ("", "vec2", 1),
    ("noperspective", "vec3", 1),
    ("centroid", "vec4", 1),
    ("flat", "vec2", 1),
    ("flat", "ivec3", 1),
    ("flat", "uint", 1),
    ("", "mat2", 2),
    ("", "vec2[2]", 2),
]
"""The interpolation, the type, and the locations that it takes."""
_HEADER = """#version 460
#extension GL_EXT_demote_to_helper_invocation : enable
#extension GL_EXT_shader_explicit_arithmetic_types : enable
layout(set = 1, binding = 0, row_major) uniform Scene { vec4 tint; mat3x4 warp; float weights[3]; int count; } scene;
layout(push_constant) uniform Push { vec2 shift; uint mode; } push;
layout(constant_id = 0) const int STEPS = 2;
vec4 color = vec4(0.25);
float weight = scene.weights[push.mode % 3u];
"""
"""The weight is read first. After a divergent loop, lavapipe reads garbage at such an index along a triangle's edge."""


def _vector(prefix: str, parts: list[str]) -> str:
    return parts[0] if len(parts) == 1 else f"{prefix}vec{len(parts)}({', '.join(parts)})"


class Stage:
    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)
        self.is_fragment = seed % 3 != 0
        self._declarations: list[str] = []
        self._has_killed = False
        self._floats = ["scene.tint.x", "scene.warp[1].z", "weight", "push.shift.y"]
        self._integers = ["scene.count", "int(push.mode)", "STEPS"]
        self._declare_inputs()
        self._textures = [self._declare_texture(index) for index in range(self._random.randint(1, 3))]
        body = self._block(2, is_uniform=True, length=6) + self._outputs()
        self.text = _HEADER + "\n".join([*self._declarations, "void main() {", *body, "}\n"])

    def compile(self) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "shader.frag" if self.is_fragment else "shader.vert")
            path.write_text(self.text, encoding="utf-8")
            return compile_glsl(path)

    def _declare_inputs(self) -> None:
        location = 0
        for index, (interpolation, of, size) in enumerate(self._random.sample(_VARYINGS, 3)):
            qualifier = interpolation if self.is_fragment else ""
            self._declarations.append(f"layout(location = {location}) {qualifier} in {of} in{index};")
            location += size + self._random.randrange(2)
            scalar = f"in{index}" + ("[1]" if size > 1 else "") + (".y" if of not in ("float", "uint") else "")
            if of in ("ivec3", "uint"):
                self._integers.append(f"int({scalar})")
            else:
                self._floats += [scalar] * 3
        if self.is_fragment:
            self._floats.append("gl_FragCoord.x * 0.07")
            self._integers += ["int(gl_FragCoord.x)", "int(gl_FragCoord.y)", "int(gl_FrontFacing)"]
        else:
            self._integers += ["gl_VertexIndex", "gl_InstanceIndex"]

    def _declare_texture(self, index: int) -> tuple[_Kind, str]:
        kind = self._random.choice(_KINDS)
        if self._random.randrange(2):
            self._declarations.append(f"layout(binding = {2 * index}) uniform {kind.sampler} map{index};")
            return kind, f"map{index}"
        self._declarations += [
            f"layout(binding = {2 * index}) uniform {kind.prefix}texture{kind.shape} map{index};",
            f"layout(binding = {2 * index + 1}) uniform sampler{'Shadow' * kind.shadow} sampler{index}_;",
        ]
        return kind, f"{kind.sampler}(map{index}, sampler{index}_)"

    def _float(self) -> str:
        return self._random.choice(self._floats)

    def _below(self, bound: int) -> str:
        return f"({self._random.choice(self._integers)} & {bound - 1})"

    def _coordinates(self, kind: _Kind, *more: str) -> str:
        parts = [f"{self._float()} + 0.0{self._random.randint(11, 99)}" for _ in range(kind.axes)]
        return _vector("", parts + [self._below(2)] * kind.arrayed + list(more))

    def _offset(self, kind: _Kind) -> str:
        return _vector("i", [str(self._random.randint(-8, 7)) for _ in range(kind.axes)])

    def _samples(self, kind: _Kind, name: str, has_derivatives: bool) -> list[str]:
        reference = ["0.47"] * kind.shadow
        at = self._coordinates(kind, *reference)
        level = "0.0" if kind.shadow else self._random.choice(["0.0", "1.0", "float(STEPS) * 0.5"])
        gradient = _vector("", ["0.2"] * kind.axes)
        calls = [f"texture({name}, {at})"] * (has_derivatives or not self.is_fragment)
        if not kind.shadow or kind.shape == "2D":
            calls.append(f"textureLod({name}, {at}, {level})")
            calls += [f"textureLodOffset({name}, {at}, {level}, {self._offset(kind)})"] * (not kind.cube)
        # With gradients in a divergent loop, lavapipe now and then gives one quad another result under Vulkan.
        if not kind.shadow and (has_derivatives or not self.is_fragment):
            calls.append(f"textureGrad({name}, {at}, {gradient}, {gradient} * 0.5)")
            calls += [f"texture({name}, {at}, 1.0)"] * has_derivatives
        if not kind.cube and not kind.arrayed:
            calls.append(f"textureProjLod({name}, {self._coordinates(kind, *reference, '2.0')}, {level})")
            calls += [f"textureOffset({name}, {at}, {self._offset(kind)})"] * has_derivatives
        return calls

    def _gathers(self, kind: _Kind, name: str) -> list[str]:
        at, component = self._coordinates(kind), str(self._random.randrange(4))
        if kind.cube:
            return [f"textureGather({name}, {at}, {'0.47' if kind.shadow else component})"]
        offset = self._random.choice([self._offset(kind), "ivec2(scene.count & 3, -1)"])
        return [f"textureGatherOffset({name}, {at}, {f'0.47, {offset}' if kind.shadow else f'{offset}, {component}'})"]

    def _read_texture(self, is_uniform: bool) -> str:
        kind, name = self._random.choice(self._textures)
        level = "0" if kind.axes == 1 else self._below(2)
        calls = [f"textureSize({name}, {level}).x * 0.125", f"textureQueryLevels({name})"]
        if not kind.prefix:
            calls += self._samples(kind, name, is_uniform and self.is_fragment)
        elif kind.axes == 2:
            calls.append(f"textureLod({name}, {self._coordinates(kind)}, 0.0)")
        if kind.shape not in ("1D", "3D"):
            calls += self._gathers(kind, name)
        if not kind.cube and not kind.shadow:
            texel = _vector("i", [self._below(2) for _ in range(kind.axes + kind.arrayed)])
            one = _vector("i", ["1"] * kind.axes)
            calls += [f"texelFetch({name}, {texel}, {level})", f"texelFetchOffset({name}, {texel}, 0, {one})"]
        return f"vec4({self._random.choice(calls)})"

    def _read_image(self, _: bool) -> str:
        texel_format, of, axes = self._random.choice(_IMAGES)
        declaration = (
            f"layout(set = 2, binding = {axes + 4 * (of[0] == 'u')}, {texel_format}) readonly uniform {of} {of}_;"
        )
        if declaration not in self._declarations:
            self._declarations.append(declaration)
        texel = _vector("i", [self._below(2) for _ in range(axes)])
        return f"vec4(imageLoad({of}_, {texel})) / imageSize({of}_).x"

    def _compute(self, is_uniform: bool) -> str:
        choices = [
            f"scene.warp * vec3({self._float()}, {self._float()}, 1.0)",
            f"vec4(uint8_t({self._below(8)} * 50), int64_t({self._below(4)}) << 33 >> 32, 0.0, 1.0) / 64.0",
            f"vec4[](scene.tint, color.wzyx)[{self._below(2)}]",
        ]
        if is_uniform and self.is_fragment:
            derivative = self._random.choice(["dFdx", "dFdyFine", "fwidth", "dFdxCoarse"])
            choices.append(f"vec4({derivative}({self._float()}))")
        return self._random.choice(choices)

    def _condition(self) -> str:
        return f"{self._below(4)} {self._random.choice(['==', '>'])} {self._random.randrange(3)}"

    def _block(self, depth: int, is_uniform: bool, length: int = 2) -> list[str]:
        readers: list[Callable[[bool], str]] = [self._read_texture] * 4 + [self._read_image, self._compute]
        lines = []
        for _ in range(length):
            match self._random.randrange(12) if depth else None:
                case 0:
                    lines += [f"if ({self._condition()}) {{", *self._block(depth - 1, False), "} else {"]
                    lines += [*self._block(depth - 1, False, 1), "}"]
                case 1:
                    lines += ["for (int i = 0; i < STEPS; ++i) {", *self._block(depth - 1, is_uniform=False)]
                    lines += [
                        f"if ({self._condition()}) {self._random.choice(['break', 'continue'])};",
                        "color.x += 1.0; }",
                    ]
                case 2:
                    body = self._block(depth - 1, is_uniform)
                    name = f"step{len(self._declarations)}"
                    self._declarations += [f"void {name}() {{", *body, "}"]
                    lines.append(f"{name}();")
                case 3 if self.is_fragment:
                    leave = self._random.choice(["discard", "demote"])
                    lines.append(f"if ({self._condition()} && (int(gl_FragCoord.x) & 2) == 0) {leave};")
                    self._has_killed |= leave == "discard"
                case _:
                    lines.append(
                        f"color = color * 0.75 + {self._random.choice(readers)(is_uniform and not self._has_killed)};"
                    )
        return lines

    def _outputs(self) -> list[str]:
        self._declarations.append("layout(location = 0) out vec4 result;")
        lines = ["result = color;"]
        interpolation, of, _ = self._random.choice(_VARYINGS[:7])
        if self.is_fragment:
            interpolation, of = "", of.replace("3", "4")
        self._declarations.append(f"layout(location = 1) {interpolation} out {of} extra;")
        lines.append(f"extra = {of}({self._below(8)});")
        if not self.is_fragment:
            corner = "vec2(gl_VertexIndex % 3 == 1, gl_VertexIndex % 3 == 2) * 1.5 - 0.75"
            lines.append(f"gl_Position = vec4({corner}, 0.5 + 0.125 * gl_InstanceIndex, 1.0);")
        elif self._random.randrange(3) == 0:
            lines.append(f"gl_FragDepth = 0.125 * {self._below(8)};")
        return lines


def compare_stage(seed: int, convert: Converter, inputs: int = 2) -> list[Verdict]:
    return compare_module(str(seed), Stage(seed).compile(), convert, range(inputs))
