"""A shader that prints many values in many formats, and what the C library's printf makes of each."""

import ctypes
import itertools
import math
import random
import struct

from harness import Buffer, Job

INVOCATIONS = 64
_PADDINGS = ["", "12", "-12", "012", "+", ".0", ".3", "+09.2", "-+20.10"]
_FLOAT_FORMATS = [f"%{padding}{letter}" for padding, letter in itertools.product([*_PADDINGS, ".17"], "feEgGaAF")]
_INTEGER_FORMATS = [f"%{padding}{letter}" for padding, letter in itertools.product([*_PADDINGS, "#", "#010"], "diuoxX")]
_WIDE_FORMATS = ["%ld", "%lu", "%lx", "%+025ld", "%#lo"]

SOURCE = f"""#version 450
#extension GL_EXT_debug_printf : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = {INVOCATIONS}) in;
layout(binding = 0) readonly buffer Words {{ uvec2 words[]; }};
void main() {{
  uvec2 pair = words[gl_GlobalInvocationID.x];
  float real = uintBitsToFloat(pair.x);
  uint64_t wide = pack64(pair.yx);
  debugPrintfEXT("{"|".join(_FLOAT_FORMATS)}", {", ".join(["real"] * len(_FLOAT_FORMATS))});
  debugPrintfEXT("{"|".join(_INTEGER_FORMATS)}", {", ".join(["pair.y"] * len(_INTEGER_FORMATS))});
  debugPrintfEXT("{"|".join(_WIDE_FORMATS)}", {", ".join(["wide"] * len(_WIDE_FORMATS))});
}}
"""


def _bits(real: float) -> int:
    return int.from_bytes(struct.pack("<f", real), "little")


def _pairs() -> list[tuple[int, int]]:
    """A float's bits and an integer. The floats start with ties, carries and the bounds of `%g`'s two forms."""
    rng = random.Random(16)
    reals = [0.0, -0.0, 0.5, 1.5, 2.5, 0.125, 0.375, 9.5, 999999.5, 99999.95, 1e-4, 9.9999e-5, 1e6, 100000.0, 1.0, 10.0]
    reals += [3.4e38, -1.2e-38, 1.96875, 0.0625, math.inf, -math.inf, math.nan]
    reals += [rng.uniform(-1, 1) * 10 ** rng.randint(-12, 22) for _ in range(INVOCATIONS - len(reals))]
    integers = [0, 1, 8, 2**31 - 1, 2**31, 2**32 - 1]
    integers += [rng.getrandbits(rng.randint(1, 32)) for _ in range(INVOCATIONS - len(integers))]
    return list(zip(map(_bits, reals), integers, strict=True))


JOB = Job(buffers=[Buffer((0, 0), b"".join(struct.pack("<II", *pair) for pair in _pairs()))])


def _printf(formats: list[str], value: object) -> str:
    text = ctypes.create_string_buffer(1 << 14)
    ctypes.CDLL(None).snprintf(text, len(text), "|".join(formats).encode(), *[value] * len(formats))
    return text.value.decode()


def expected_messages(invocation: int) -> list[str]:
    bits, integer = _pairs()[invocation]
    [real] = struct.unpack("<f", struct.pack("<I", bits))
    return [
        _printf(_FLOAT_FORMATS, ctypes.c_double(real)),
        _printf(_INTEGER_FORMATS, ctypes.c_uint32(integer)),
        _printf(_WIDE_FORMATS, ctypes.c_uint64(bits << 32 | integer)),
    ]
