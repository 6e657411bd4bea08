"""The shortcuts of emulated 64-bit integers give what Python computes: digits, reciprocals and zero words."""

import random

import pytest

from arithmetic.integers import truncated
from harness import Job, naga, run_on_dawn, spirv_val, transform, translate
from harness.job import unpack
from values.glsl import buffer, glsl

PASSES = ["--pass=legalize-buffer-layouts", "--pass=expand-arithmetic", "--pass=split-wide-integers"]
MASK = 2**64 - 1
DIGITS = (0, 1, 0x7FFF, 0x8000, 0x8001, 0xFFFE, 0xFFFF)


def signed(value):
    return (value + 2**63) % 2**64 - 2**63


def number(rng):
    """Extreme digits are what makes an estimated quotient wrong."""
    digits = [rng.choice(DIGITS) if rng.random() < 0.6 else rng.getrandbits(16) for _ in range(4)]
    return sum(digit << 16 * at for at, digit in enumerate(digits)) >> rng.choice((0, rng.randrange(64)))


def dividend(rng, divisor):
    multiple = divisor * (number(rng) % (MASK // divisor + 1))
    return rng.choice((number(rng), multiple, multiple - 1, multiple + divisor - 1)) & MASK


def check(statements, rows, expected):
    """Each row is `a` and `b`, and `PUT(x)` adds to its results."""
    count = len(expected(*rows[0]))
    binary = glsl(
        "comp",
        f"""layout(local_size_x = 1) in;
        layout(binding = 0) readonly buffer In {{ uint64_t rows[]; }};
        layout(binding = 1) buffer Out {{ uint64_t results[]; }};
        #define PUT(x) results[at++] = uint64_t(x);
        void main() {{
          uint row = gl_WorkGroupID.x, at = row * {count};
          uint64_t a = rows[2 * row], b = rows[2 * row + 1];
          {statements}
        }}""",
    )
    # As values, the way that rust-gpu writes them.
    binary = transform(binary, ["--ssa-rewrite"])
    assert spirv_val(transform(binary, PASSES), "vulkan1.1") is None
    shader = translate(binary)
    assert naga(shader.wgsl) is None
    buffers = [buffer([value for row in rows for value in row], "u64"), buffer([0] * count * len(rows), "u64", 1)]
    found = unpack("u64", run_on_dawn(shader, [Job(dispatch=(len(rows), 1, 1), buffers=buffers)])[0][0, 1])
    for index, row in enumerate(rows):
        assert found[index * count : (index + 1) * count] == [value & MASK for value in expected(*row)], row
    return shader.wgsl


def test_variable_divisors():
    rng = random.Random(1)
    rows = [(dividend(rng, divisor), divisor) for divisor in (number(rng) or 1 for _ in range(20000))]
    wgsl = check(
        "PUT(a / b) PUT(a % b) PUT(a / uint64_t(uint(b) | 1u)) PUT(int64_t(a >> 1) / int64_t(b))",
        rows,
        lambda a, b: [a // b, a % b, a // (b % 2**32 | 1), truncated(a >> 1, signed(b))],
    )
    assert "loop" not in wgsl


@pytest.mark.parametrize(
    "divisors",
    [
        (1, 2, 3, 10, 0xFFFF, 0x10000, 0x10001, 1000003),
        (2**31 - 1, 2**31, 2**31 + 1, 0x8000FFFF, 4294967291, 2**32 - 1, 2**32, 2**32 + 1),
        (10**12, 2**61 - 1, 2**63, 2**63 + 1, 0xFFFFFFFF00000001, MASK - 1000002, MASK - 6, 0x1_8000_0001),
    ],
)
def test_constant_divisors(divisors):
    rng = random.Random(2)
    rows = [(dividend(rng, abs(sign(d))), 0) for d in divisors for sign in (int, signed) for _ in range(150)]
    wgsl = check(
        "".join(f"PUT(a / {d}ul) PUT(a % {d}ul) PUT(int64_t(a) / int64_t({d}ul))" for d in divisors),
        rows,
        lambda a, _: [value for d in divisors for value in (a // d, a % d, truncated(signed(a), signed(d)))],
    )
    assert "div_digit" not in wgsl


def test_products_with_sums():
    rng = random.Random(3)
    wgsl = check(
        "PUT(a * b + a) PUT(b + a * 6364136223846793005ul) PUT(a * a + b * b) uint64_t p = a * (b + 1ul); PUT(p + p)",
        [(number(rng), number(rng)) for _ in range(2000)],
        lambda a, b: [a * b + a, b + a * 6364136223846793005, a * a + b * b, 2 * a * (b + 1)],
    )
    assert "u64_mul_add" in wgsl


def test_values_that_fit_a_word():
    rng = random.Random(4)
    wgsl = check(
        """uint64_t x = a >> 48, y = (b & 0xfffful) | 1ul, w = uint64_t(uint(b));
        for (int i = 0; i < 3; ++i) x = x * y % 65521ul;
        PUT(x) PUT(w / y) PUT(int64_t(w) / int64_t(y)) PUT(int64_t(w) < int64_t(y)) PUT((w >> 1) + (a >> 33))""",
        [(number(rng), number(rng)) for _ in range(500)],
        lambda a, b: [
            (a >> 48) * (y := b & 0xFFFF | 1) ** 3 % 65521,
            (w := b % 2**32) // y,
            w // y,
            w < y,
            (w >> 1) + (a >> 33),
        ],
    )
    assert "fn u64_" not in wgsl
    assert "fn i64_" not in wgsl


def test_values_one_bit_past_a_word():
    rng = random.Random(5)
    check(
        """uint64_t w = a >> 32, v = b & 0xfffffffful, sum = 0;
        for (int i = 0; i < 5; ++i) sum += v >> 2;
        PUT((w + v) / 3ul) PUT((w >> 15) * (v >> 16) / 3ul) PUT((w << 1) / 3ul) PUT((a >> 31) / 3ul) PUT(sum / 3ul)
        PUT((w - v) / 3ul) PUT((a > b ? w : b) / 3ul) PUT(uint64_t(int64_t(int(v))) / 3ul)
        PUT((w << (v & 63ul)) / 3ul)""",
        [(number(rng), number(rng)) for _ in range(500)],
        lambda a, b: [
            (value & MASK) // 3
            for w, v in [(a >> 32, b % 2**32)]
            for value in (
                *(w + v, (w >> 15) * (v >> 16), w << 1, a >> 31, (v >> 2) * 5),
                *(w - v, w if a > b else b, signed(v << 32) >> 32, w << (v & 63)),
            )
        ],
    )
