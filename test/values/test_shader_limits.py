"""Output stays within what the WGSL specification guarantees, with the same values, or there is an error."""

import pytest

from harness import (
    Job,
    Rejected,
    Scalar,
    naga,
    run_on_dawn,
    run_on_vulkan,
    run_on_wgpu,
    tint,
    transform,
    translate,
    wgsl_limits,
)
from harness.job import unpack
from values.glsl import buffer, glsl

INPUTS = [3, 200, 1023, 1024, 1025, 1499, 0, 77]


def kernel(declarations, body):
    """`body` has a number `n` from INPUTS, and sets `r`."""
    return glsl(
        "comp",
        f"""layout(local_size_x = 8) in;
            layout(binding = 0) buffer B {{ uint data[8]; }};
            #define ID gl_LocalInvocationIndex
            {declarations}
            void main() {{ uint n = data[ID], r = 0u; {body} data[ID] = r; }}""",
    )


def check(binary, overrides=None):
    """Returns the WGSL, once it has given Vulkan's values on Dawn and on wgpu."""
    shader = translate(binary)
    assert wgsl_limits(shader.wgsl) is None
    jobs = [Job(buffers=[buffer(INPUTS)], overrides=overrides or {})]
    expected = run_on_vulkan(binary, jobs)
    assert len(set(unpack("u32", expected[0][0, 0]))) > 2
    assert run_on_dawn(shader, jobs) == expected
    assert run_on_wgpu(shader, jobs) == expected
    return shader.wgsl


def table(of, count, element):
    return f"const {of} T[{count}] = {of}[]({', '.join(element(i) for i in range(count))});"


def filled(name, count, value="i * n"):
    """The bound depends on the input, so that the driver does not unroll the loop."""
    return f"for (uint i = 0u; i <= min(n, {count - 1}u); ++i) {name}[i] = {value};"


@pytest.mark.parametrize(
    ("declarations", "body"),
    [
        (
            table("uvec4", 200, lambda i: f"uvec4({i}, 1, {i * 7}, 2)"),
            "r = T[n % 200].x + T[n % 9].z + T[n / 8][n % 4];",
        ),
        (table("uint", 2100, lambda i: str(i * i % 1000)), "r = T[n] + T[n + 600];"),
        (
            table("float", 900, lambda i: "-0.0" if i == 3 else f"{i}.5"),
            "r = floatBitsToUint(T[n % 900]) + uint(T[n / 2] + T[n / 3]);",
        ),
        (
            "struct S { uint a; uint b[2]; };" + table("S", 400, lambda i: f"S({i}, uint[](1, {i + 9}))"),
            "S s = T[n % 400]; r = s.a + T[n / 4].b[n % 2];",
        ),
    ],
    ids=["copies", "long", "negative-zero", "structs"],
)
def test_a_constant_table_takes_no_memory(declarations, body):
    check(kernel(declarations, body))


def test_variables_that_are_never_live_together_share_their_memory():
    steps = "".join(f"{{ uint a[1500]; {filled('a', 1500, f'i + {k}u')} r = r * 3u + a[n / 2u]; }}" for k in range(4))
    assert "var<private>" not in check(kernel("", steps))


def test_a_variable_that_is_read_in_a_later_iteration_keeps_its_memory():
    body = f"""uint a[1500], b[1500];
               for (uint k = 0u; k < data[ID] % 2u + 2u; ++k) {{
                 if (k > 0u) r += a[n / 2u];
                 if (k == 0u) {{ {filled("a", 1500)} }}
                 {filled("b", 1500, "i + k")} r += b[n];
               }}"""
    assert "var<private>" in check(kernel("", body))


def test_values_that_are_never_live_together_share_their_variables():
    """Each step leaves a phi of 256 bytes, and two insertions."""
    step = "if (n % #u == 1u) {{ s.m[{0}][1].z += n; s.m[3][{0}].x ^= 5u; }} r = r * 3u + s.m[{0}][1].z + s.m[3][2].x;"
    steps = "".join(step.format(k % 4).replace("#", str(k + 2)) for k in range(24))
    binary = kernel(
        "struct S { uvec4 m[4][4]; }; const uvec4 Z[4] = uvec4[](uvec4(0), uvec4(1), uvec4(2), uvec4(3));",
        f"S s = S(uvec4[][](Z, Z, Z, Z)); for (uint k = 0u; k < 2u; ++k) {{ barrier(); {steps} }}",
    )
    binary = transform(binary, ["--convert-local-access-chains", "--ssa-rewrite"])
    assert "var slot" in check(binary)


def test_a_private_variable_moves_to_its_entry_point():
    body = f"{filled('a', 1500)} {filled('b', 1500, 'i + 1u')} r = a[n / 2u] + last(n);"
    check(kernel("uint a[1500], b[1500]; uint last(uint n) { return b[n]; }", body))


@pytest.mark.parametrize(
    ("declarations", "body"),
    [
        ("shared uint8_t t[9000];", "t[8990u + ID] = uint8_t(n); barrier(); r = t[8997u - ID];"),
        ("shared int16_t t[40][200];", "t[39][ID] = int16_t(-n); barrier(); r = uint(int(t[39][7u - ID]));"),
        (
            "struct P { uint8_t a; u8vec3 b; uint count; bool c; int64_t d; }; shared P t[500];",
            """t[ID] = P(uint8_t(n), u8vec3(1, ID, 3), 0u, n > 500u, -int64_t(n)); barrier();
               atomicAdd(t[0].count, n); barrier();
               P p = t[7u - ID]; r = p.a + p.b.y + t[0].count + uint(p.c) + uint(p.d >> 8);""",
        ),
        ("uint8_t t[6000];", f"{filled('t', 6000, 'uint8_t(i * 7u)')} r = t[n] + t[n / 2u];"),
        ("", f"bool t[6000]; {filled('t', 6000, 'i % 3u == 0u')} r = uint(t[n]) + 2u * uint(t[n / 2u]);"),
        (
            table("uint8_t", 2100, lambda i: f"uint8_t({i % 251})"),
            "uint8_t a[2100] = T; a[n]++; uint8_t b[2100] = a; r = b[n];",
        ),
    ],
    ids=["workgroup", "rows", "structs", "private", "bools", "copies"],
)
def test_narrow_values_are_packed_where_they_would_not_fit(declarations, body):
    check(kernel(declarations, body))


def test_a_narrow_workgroup_array_of_any_length_is_packed():
    declarations = "layout(constant_id = 0) const uint N = 8; shared uint16_t t[N];"
    body = "t[N - 1u - ID] = uint16_t(n); barrier(); r = t[N - 8u + ID];"
    assert "atomic<u32>" in check(kernel(declarations, body), {0: Scalar("u32", 8191)})


def test_narrow_values_that_fit_are_not_packed():
    wgsl = translate(kernel("shared uint8_t t[4000];", "t[n] = uint8_t(n); barrier(); r = t[3];")).wgsl
    assert "array<u32, 4000>" in wgsl


def test_an_entry_point_may_fill_private_memory():
    wgsl = translate(kernel("uint a[2048]; void set(uint n) { a[n] = n; }", "set(n); r = a[3];")).wgsl
    assert wgsl_limits(wgsl) is None


def numbered(pattern, count, separator=" "):
    return separator.join(pattern.replace("#", str(i)) for i in range(count))


@pytest.mark.parametrize(
    ("declarations", "body", "message"),
    [
        ("", "uint big[2100]; big[n] = n; r = big[3];", "function's variables take 84"),
        ("uint big[2100]; void set(uint n) { big[n] = n; }", "set(n); r = big[3];", "private variables take 8400"),
        (f"struct S {{ {numbered('uint m#;', 1024)} }}; shared S s;", "s.m5 = n; r = s.m6;", "1024 members"),
        (f"shared uvec2 t{'[1]' * 15};", f"t{'[n]' * 15}.x = n;", "16 levels"),
        (
            f"uint f({numbered('const uint p#', 255, ',')}, const uint n) {{ return {numbered('p#', 255, '*n+')}; }}",
            f"r = f({numbered('n + #u', 256, ',')}); r = f({numbered('r + #u', 256, ',')});",
            "256 parameters",
        ),
        ("", f"switch (n) {{ {numbered('case #:', 1023)} atomicAdd(data[0], 1u); }}", "1024 cases"),
        (table("uint", 2048, str) + "shared uint t[2048];", "t = T; barrier(); r = t[n];", "2048 elements"),
    ],
    ids=["function", "private", "members", "depth", "parameters", "cases", "constructor"],
)
def test_what_cannot_fit_is_an_error(declarations, body, message):
    binary = kernel(declarations, body)
    with pytest.raises(Rejected, match=f"(?s){message}.*--allow=large-shader "):
        translate(binary)
    assert wgsl_limits(translate(binary, ["--allow=large-shader"]).wgsl) is not None
    assert naga(translate(binary, ["--wgsl-target=wgpu"]).wgsl) is None


def test_no_flag_accepts_an_array_that_tint_refuses():
    with pytest.raises(Rejected, match="`t` has an array of 65536 elements"):
        translate(kernel("shared uint t[65536];", "t[n] = n;"), ["--allow=large-shader"])
    assert tint(translate(kernel("shared uint t[65535];", "t[n] = n;")).wgsl) is None
