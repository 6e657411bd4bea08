"""DebugPrintf's formats, from the shader to the decoded text."""

import struct

import pytest

from harness import Buffer, Job, Rejected, run_on_wgpu, translate

from . import formats
from .running import RUNNERS, compile_with_lines, run_logged

PRELUDE = """#version 450
#extension GL_EXT_debug_printf : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) readonly buffer Input { int minus_two; float half_; };
void main() {
"""
FIRST_LINE = PRELUDE.count("\n") + 1
JOB = Job(buffers=[Buffer((0, 0), struct.pack("<if", -2, 0.5))])


def printing(calls, *flags):
    body = "".join(f"  debugPrintfEXT({call});\n" for call in calls)
    return translate(compile_with_lines("print.comp", PRELUDE + body + "}\n"), ["--log", *flags])


def assert_prints(messages, *flags, runner):
    run = run_logged(printing(messages, *flags), JOB, runner=runner)
    assert [record["message"] for record in run.records()] == list(messages.values())


def test_numbers_read_as_the_c_library_prints_them():
    shader = translate(compile_with_lines("formats.comp", formats.SOURCE), ["--log"])
    records = run_logged(shader, formats.JOB, 1 << 17).records()
    for invocation in range(formats.INVOCATIONS):
        messages = [record["message"] for record in records if record["invocation"][0] == invocation]
        assert messages == formats.expected_messages(invocation)


@pytest.mark.parametrize("runner", RUNNERS)
def test_each_type_keeps_its_value(runner):
    messages = {
        '"%d %u %x", int8_t(minus_two), uint8_t(minus_two), uint8_t(minus_two)': "-2 254 fe",
        '"%d %u", int16_t(minus_two), uint16_t(minus_two)': "-2 65534",
        '"%ld %ul %lx", int64_t(minus_two), uint64_t(minus_two), uint64_t(minus_two) << 8': (
            "-2 18446744073709551614 fffffffffffffe00"
        ),
        '"%d %ulength", int64_t(minus_two) << 40, 3u': "-2199023255552 3length",
        '"%u %d", minus_two < 0, minus_two > 0': "1 0",
        '"(%v2f) (%.1v3f) (%v4.2f)", vec2(half_), vec3(half_, 1, 2), vec4(-half_)': (
            "(0.500000, 0.500000) (0.5, 1.0, 2.0) (-0.50, -0.50, -0.50, -0.50)"
        ),
        '"%v2d %v3u %v2lx", i8vec2(minus_two, 3), bvec3(true, false, half_ > 0), u64vec2(minus_two, 1)': (
            "-2, 3 1, 0, 1 fffffffffffffffe, 1"
        ),
        '"%.17f", 0.1lf': "0.10000000000000001",
        '"100%% text"': "100% text",
        '"%lv2u at 100%", u64vec2(1, 2)': "1, 2 at 100%",
    }
    assert_prints(messages, runner=RUNNERS[runner])


def test_half_floats_keep_their_value():
    messages = {'"%g %v2g", float16_t(half_), f16vec2(half_, minus_two)': "0.5 0.5, -2"}
    assert_prints(messages, runner=RUNNERS["dawn"])


def test_native_64_bit_values_keep_theirs_on_wgpu():
    messages = {
        '"%.15f %v2lf", double(half_) / 3, dvec2(half_, minus_two)': "0.166666666666667 0.500000, -2.000000",
        '"%ld", int64_t(minus_two) << 40': "-2199023255552",
    }
    assert_prints(messages, "--wgsl-target=wgpu", "--wgpu-version=31", runner=run_on_wgpu)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ('"%d and %d", 1', "`%d` has no argument"),
        ('"%d", half_', "`%d` does not fit argument 1, which is of type f32"),
        ('"%u %f", 1, minus_two', "`%f` does not fit argument 2, which is of type i32"),
        ('"%f", vec2(half_)', "write `%v2f`"),
        ('"%v3f", vec2(half_)', "write `%v2f`"),
        ('"%v2f", half_', "write `%f`"),
        ('"%v2f", mat2(half_)', "print numbers, bools and vectors of them"),
        ('"%s", 1', "`%s` does not fit"),
        ('"%n", 1', "`%n` is not a conversion"),
        ('"%r", half_', "`%r` is not a conversion"),
        ('"%v5f", half_', "`%v` is not a conversion"),
        ('"100% odd", 1', "`% ` is not a conversion"),
        ('"ends in %l"', "`%l` is not a conversion"),
        ('"%p", 1', "prints a buffer device address"),
        ('"%99999999999d", 1', "has a width or a precision above 100"),
        (f'"{"%v4f" * 65}"{", vec4(half_)" * 65}', "take more than 256 words"),
    ],
    ids=lambda text: text[:24],
)
def test_a_format_that_does_not_fit_is_an_error_at_its_line(call, message):
    with pytest.raises(Rejected) as refusal:
        printing(['"fine"', call])
    assert message in str(refusal.value)
    assert f"print.comp:{FIRST_LINE + 1}" in str(refusal.value)


def test_spare_arguments_are_ignored_with_a_warning():
    shader = printing(['"%d", minus_two, half_'])
    assert "the format takes 1 of the 2 arguments" in shader.warnings
    assert f"print.comp:{FIRST_LINE}" in shader.warnings
    assert [record["message"] for record in run_logged(shader, JOB).records()] == ["-2"]


def test_a_message_cannot_command_the_terminal():
    run = run_logged(printing([r'"\033[2J %%c\r\tone\ntwo\n"']), JOB)
    assert run.text() == f"invocation (0, 0, 0) printed at print.comp:{FIRST_LINE}: ␛[2J %c␍    one\ntwo\n"
    assert run.records()[0]["message"] == "\033[2J %c\r\tone\ntwo\n"


def test_hlsl_prints_too():
    source = """StructuredBuffer<float2> input;
[numthreads(1, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {
  printf("%v3u has %.2f", id, input[0].y);
}"""
    shader = translate(compile_with_lines("print.comp.hlsl", source), ["--log"])
    assert run_logged(shader, JOB).text() == "invocation (0, 0, 0) printed at print.comp.hlsl:3: 0, 0, 0 has 0.50\n"
