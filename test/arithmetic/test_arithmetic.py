"""Operations on edge values give what Python computes: as they are on Vulkan, after our passes, and as WGSL on Dawn."""

import itertools
import random
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

import pytest

from arithmetic import floats, integers
from arithmetic.kernel import OUTPUT, Kernel, Operation, Row, Shader, job, matches
from differential.types import F32, Numeric
from harness import Buffer, Job, compile_glsl, naga, run_on_dawn, run_on_vulkan, spirv_val, transform, translate
from harness.job import pack, unpack
from harness.tools import find_tool, run_tool

PASSES = ["--pass=expand-arithmetic", "--pass=widen-narrow-integers", "--pass=split-wide-integers"]


def type_name(of: Numeric) -> str:
    return f"{of.name}x{of.count}"


def assert_right(kernel: Kernel, output: bytes) -> None:
    assert list(itertools.islice(kernel.differences(output), 10)) == []


def check_wgsl(kernel: Kernel) -> None:
    shader = translate(kernel.binary)
    assert_right(kernel, run_on_dawn(shader, [kernel.job])[0][OUTPUT])
    assert naga(shader.wgsl) is None


def check_on_wgpu(kernel: Kernel) -> None:
    """Dawn lacks wgpu's extensions, so naga compiles that WGSL for Vulkan, as wgpu would."""
    with tempfile.TemporaryDirectory() as folder:
        source, binary = Path(folder, "shader.wgsl"), Path(folder, "shader.spv")
        source.write_text(translate(kernel.binary, ["--wgsl-target=wgpu"]).wgsl)
        run_tool([find_tool("naga"), source, binary])
        assert_right(kernel, run_on_vulkan(binary.read_bytes(), [kernel.job])[0][OUTPUT])


def check(operations: Iterable[Operation], rows: Sequence[Row], *, vulkan_has_them: bool = True) -> None:
    operations = list(operations)
    kernel = Kernel(operations, rows)
    if vulkan_has_them:
        assert_right(kernel, run_on_vulkan(kernel.binary, [kernel.job])[0][OUTPUT])
    assert spirv_val(transform(kernel.binary, PASSES), "vulkan1.3") is None
    check_wgsl(kernel)
    if any(of.width == 64 for operation in operations for _, of in operation.operands):
        check_on_wgpu(kernel)


@pytest.mark.parametrize("width", integers.WIDTHS)
@pytest.mark.parametrize(("signs", "count"), [("uuu", 1), ("iii", 1), ("uiu", 2)])
def test_integers(width: int, signs: str, count: int) -> None:
    check(integers.arithmetic(*(Numeric(sign, width, count) for sign in signs)), integers.rows(width))


@pytest.mark.parametrize("width", integers.WIDTHS)
def test_bit_operations(width: int) -> None:
    operations = [*integers.bit_operations(Numeric("u", width)), *integers.bit_operations(Numeric("i", width, 2))]
    check(operations, integers.rows(width), vulkan_has_them=width == 32)


def test_packed_dot_products() -> None:
    check(integers.packed_dot_products(), integers.rows(32), vulkan_has_them=False)


@pytest.mark.parametrize("of", [F32, F32.times(2), floats.F16], ids=type_name)
def test_floats(of: Numeric) -> None:
    check(floats.operations(of), floats.rows(), vulkan_has_them=False)


def test_f64_on_wgpu() -> None:
    check_on_wgpu(Kernel(list(floats.operations(Numeric("f", 64))), floats.rows()))


@pytest.mark.parametrize("constants", [(0, 1, 2, 3), (1, 2, 3)], ids=["all", "all but the first"])
@pytest.mark.parametrize(
    "of", [Numeric("i", 8), Numeric("i", 32), Numeric("u", 32, 2), Numeric("u", 64)], ids=type_name
)
def test_integer_constants(of: Numeric, constants: Sequence[int]) -> None:
    """WGSL would reject overflow, a zero divisor, a shift past the width, and bounds or a bit field out of range."""
    top = 1 << (of.width - 1)
    rows = [
        {"a": top, "b": -1, "c": -5, "n": of.width - 1, "m": 1, "p": 1},
        {"a": top - 1, "b": 0, "c": top, "n": of.width, "m": 9, "p": 0},
        {"a": -77, "b": 5, "c": 4, "n": 3, "m": 0, "p": 1},
    ]
    kernel = Kernel([*integers.arithmetic(of, of, of), *integers.bit_operations(of)], rows, constants)
    check_wgsl(kernel)
    if of.width == 64:
        check_on_wgpu(kernel)


@pytest.mark.parametrize("constants", [(0, 1), (1, 2)], ids=str)
@pytest.mark.parametrize("of", [F32, floats.F16], ids=type_name)
def test_float_constants(of: Numeric, constants: Sequence[int]) -> None:
    """WGSL would reject what is not finite, bounds out of order, and a large exponent."""
    rows = [
        {"x": 3e38, "y": 3e38, "z": -1.0, "e": 200, "a": 2**31 - 1},
        {"x": -2.5, "y": 0.0, "z": 0.5, "e": 3, "a": -9},
        {"x": float("nan"), "y": 1.0, "z": float("inf"), "e": 17, "a": 5},
    ]
    check_wgsl(Kernel(list(floats.operations(of)), rows, constants))


@pytest.mark.parametrize("size", [16, 32, 48, 64, 128])
def test_bitcasts_between_all_types_of_a_size(size: int) -> None:
    scalars = [Numeric(kind, width) for kind in "ui" for width in integers.WIDTHS] + [floats.F16, F32]
    types = [of.times(size // of.width) for of in scalars if size % of.width == 0 and size // of.width <= 4]
    # No part of it is a NaN or a subnormal, which a float need not keep.
    bits = 0x8123_C567_49AB_CDEF_BEDC_3A98_F654_B210

    def parts(of: Numeric) -> list[int]:
        return [bits >> at & ((1 << of.width) - 1) for at in range(0, size, of.width)]

    shader = Shader()
    inputs: list[int] = []
    expected: list[tuple[Numeric, int]] = []
    for source in types:
        read = [shader.read(source.scalar, shader.u32(len(inputs)), at) for at in range(source.count)]
        value = read[0] if source.count == 1 else shader.emit("OpCompositeConstruct", source, *read)
        inputs += parts(source)
        for target in types:
            components = shader.components(target, shader.emit("OpBitcast", target, value))
            for component, part in zip(components, parts(target), strict=True):
                shader.write(target.scalar, component, shader.u32(len(expected)), 0)
                expected.append((target.of_kind("u") if target.kind == "f" else target, part))

    binary = shader.binary(1)
    assert spirv_val(transform(binary, PASSES), "vulkan1.3") is None
    wgsl = translate(binary)
    found = unpack("u64", run_on_dawn(wgsl, [job(inputs, len(expected))])[0][OUTPUT])
    assert all(matches(of, part, int(word)) for (of, part), word in zip(expected, found, strict=True))
    assert naga(wgsl.wgsl) is None
    assert naga(translate(binary, ["--wgsl-target=wgpu"]).wgsl) is None


GLSL_EXPRESSIONS = [
    *(f"{name}(a)" for name in ["trunc", "abs", "sign", "floor", "ceil", "fract", "radians", "degrees", "normalize"]),
    *(
        f"{name}(a)"
        for name in [
            "sin",
            "cos",
            "tan",
            "asin",
            "acos",
            "atan",
            "sinh",
            "cosh",
            "tanh",
            "asinh",
            "atanh",
            "exp",
            "exp2",
        ]
    ),
    *(f"{name}(a + 2)" for name in ["acosh", "log", "log2", "sqrt", "inversesqrt", "round"]),
    *(f"{name}(a + 2, b + 2)" for name in ["atan", "pow", "min", "max", "step", "reflect", "distance", "dot"]),
    *(f"{name}(a, b, c)" for name in ["mix", "fma", "faceforward"]),
    "length(a)",
    "refract(normalize(a), normalize(b), 0.5)",
    "cross(a.xyz, b.xyz), 0",
    "modf(a * 9, whole) + 3 * whole",
    "frexp(a, exponent) + exponent",
    "m * a + b * m + transpose(m * m * 2.0)[1]",
    "determinant(m), determinant(mat3(m)), determinant(mat2(m)), 0",
    *(f"inverse(m)[{column}]" for column in range(4)),
    "inverse(mat3(m)) * a.xyz, 0",
    "inverse(mat2(m))",
    "outerProduct(a, b.xy)[1] + outerProduct(a.xy, b)[3].xyxy",
    *(f"unpack{kind}4x8(pack{kind}4x8(a))" for kind in ("Snorm", "Unorm")),
    *(f"unpack{kind}2x16(pack{kind}2x16(a.xy)), 0, 0" for kind in ("Snorm", "Unorm", "Half")),
]


def test_built_in_functions_agree_with_vulkan(tmp_path: Path) -> None:
    stores = "".join(f"results[{at}] = vec4({expression});\n" for at, expression in enumerate(GLSL_EXPRESSIONS))
    source = tmp_path / "functions.comp"
    source.write_text(
        f"""#version 450
        layout(binding = 0) buffer Inputs {{ vec4 a, b, c; mat4 m; }};
        layout(binding = 1) buffer Outputs {{ vec4 results[]; }};
        void main() {{ vec4 whole; ivec4 exponent; {stores} }}"""
    )
    binary = compile_glsl(source)
    generator = random.Random(0)
    inputs = pack("f32", [generator.uniform(-0.9, 0.9) for _ in range(28)])
    jobs = [Job(buffers=[Buffer((0, 0), inputs), Buffer(OUTPUT, bytes(16 * len(GLSL_EXPRESSIONS)))])]
    shader = translate(binary)
    expected, found = (
        unpack("f32", run[0][OUTPUT]) for run in (run_on_vulkan(binary, jobs), run_on_dawn(shader, jobs))
    )
    for at, expression in enumerate(GLSL_EXPRESSIONS):
        assert found[4 * at : 4 * at + 4] == pytest.approx(expected[4 * at : 4 * at + 4], rel=1e-4, abs=1e-5), (
            expression
        )
    assert naga(shader.wgsl) is None
