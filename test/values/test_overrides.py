"""Every specialization constant can be set to every value, or is an error that `--allow` accepts."""

from dataclasses import replace

import pytest

from harness import Job, Rejected, Scalar, assemble, disassemble, run_on_dawn, run_on_wgpu, translate, weave
from harness.job import unpack
from values.glsl import buffer, glsl


def kernel(declarations, body, of="uint"):
    head = f"layout(local_size_x = 1) in; layout(binding = 0) buffer B {{ {of} a, b; }};"
    return glsl("comp", f"{head} {declarations} void main() {{ {body} }}")


def results(shader, scalar_type, values, run=run_on_dawn):
    """`a` and `b` with SpecId 0 at each value. None leaves it unset."""
    buffers = [buffer([0, 0], scalar_type)]
    jobs = [
        Job(buffers=buffers, overrides={} if value is None else {0: Scalar(scalar_type, value)}) for value in values
    ]
    return [unpack(scalar_type, outputs[0, 0]) for outputs in run(shader, jobs)]


@pytest.mark.parametrize(
    ("of", "scalar_type", "default", "values"),
    [
        ("uint64_t", "u64", 1, [0x100000005, 2**64 - 1, 1, 0]),
        ("uint64_t", "u64", 0x9E3779B97F4A7C15, [0x7F4A7C15, 5]),
        ("int64_t", "i64", -2, [-(2**40), 0xFFFFFFFE, -5]),
        ("int64_t", "i64", -(2**40) - 3, [-3, 2**62]),
    ],
)
def test_a_wide_constant_takes_any_value(of, scalar_type, default, values):
    literal = f"{default}{'ul' if scalar_type == 'u64' else 'l'}"
    binary = kernel(f"layout(constant_id = 0) const {of} N = {literal};", "a = N; b = N >> 32;", of)
    expected = [[value, value >> 32] for value in [default, *values]]
    shader = translate(binary)
    assert results(shader, scalar_type, [None, *values]) == expected
    assert results(translate(binary, ["--wgsl-target=wgpu"]), scalar_type, [None, *values], run_on_wgpu) == expected

    # An application that knows only the low word can still set what fits it.
    low, high = shader.reflection["overrides"]
    assert (low["id"], high["id"], high["highWordOf"]) == (0, 32768, 0)
    low_only = replace(shader, reflection={**shader.reflection, "overrides": [low]})
    small = 5 if scalar_type == "u64" else -5
    assert results(low_only, scalar_type, [small]) == [[small, small >> 32]]


def sharing(second_default, body):
    constants = f"layout(constant_id = 0) const uint A = 1; layout(constant_id = 1) const uint C = {second_default};"
    return assemble(disassemble(kernel(constants, body)).replace("SpecId 1", "SpecId 0"))


def test_two_defaults_for_one_id_are_an_error():
    binary = sharing(2, "a = A; b = C;")
    with pytest.raises(Rejected, match="--allow=shared-spec-id "):
        translate(binary)
    assert results(translate(binary, ["--allow=shared-spec-id"]), "u32", [None, 7]) == [[1, 2], [7, 7]]


def test_one_id_may_be_shared_where_that_changes_nothing():
    assert results(translate(sharing(1, "a = A; b = C;")), "u32", [None, 7]) == [[1, 1], [7, 7]]
    assert results(translate(sharing(2, "a = C; b = C;")), "u32", [None, 1]) == [[2, 2], [1, 1]]


@pytest.mark.parametrize(
    ("declaration", "body", "default"),
    [
        ("uint N = 3", "uint items[N]; items[a] = N; a = items[b];", 3),
        ("float N = -0.0", "a = floatBitsToUint(N);", 1 << 31),
    ],
)
def test_a_constant_that_cannot_be_set_is_an_error(declaration, body, default):
    binary = kernel(f"layout(constant_id = 0) const {declaration};", body)
    with pytest.raises(Rejected, match="--allow=fixed-spec-constant "):
        translate(binary)
    assert results(translate(binary, ["--allow=fixed-spec-constant"]), "u32", [None]) == [[default, 0]]


def test_the_length_of_the_last_array_of_a_storage_buffer_can_be_set():
    binary = glsl(
        "comp",
        """layout(local_size_x = 1) in; layout(constant_id = 0) const uint N = 1;
           layout(binding = 0) buffer B { uint count, items[N + 1]; };
           void main() { count = items.length(); for (uint i = 0; i <= N; ++i) items[i] = 7 + i; }""",
    )
    [outputs] = run_on_dawn(translate(binary), [Job(buffers=[buffer([0] * 5)], overrides={0: Scalar("u32", 3)})])
    assert unpack("u32", outputs[0, 0]) == [4, 7, 8, 9, 10]


def test_an_unknown_kind_lists_the_known_ones():
    done = weave("--allow=everything", "in.spv", "-o", "out.wgsl")
    assert done.returncode == 2
    assert "fixed-spec-constant, float-controls" in done.stderr
