"""Texel buffers become storage buffers whose texels the shader converts. The right values are worked out here."""

import random
import re
import struct

import numpy as np
import pytest

from harness import Buffer, Job, Rejected, naga, run_on_dawn, translate

FORMATS = [
    *("r8unorm", "r8snorm", "rg8sint", "r16float", "rg16snorm", "r16uint", "rgba8unorm", "rgba8sint", "rgba16float"),
    *("rgba16unorm", "r32float", "rg32uint", "rgba32sint", "rgb10a2unorm", "rgb10a2uint", "rg11b10ufloat"),
]
COUNT = 8

# Invocation i fetches texel i - 1, so that the first and the last lie outside. It writes that to both outputs.
COPY = """
OpCapability Shader
OpCapability ImageBuffer
OpCapability ImageQuery
OpCapability StorageImageWriteWithoutFormat
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %index
OpExecutionMode %main LocalSize 10 1 1
OpName %source "source"
OpDecorate %index BuiltIn LocalInvocationIndex
OpDecorate %source DescriptorSet 0
OpDecorate %source Binding 0
OpDecorate %copy DescriptorSet 0
OpDecorate %copy Binding 1
OpDecorate %out DescriptorSet 0
OpDecorate %out Binding 2
OpDecorate %Out Block
OpMemberDecorate %Out 0 Offset 0
OpMemberDecorate %Out 1 Offset 16
OpDecorate %texels ArrayStride 16
%void = OpTypeVoid
%fn = OpTypeFunction %void
%uint = OpTypeInt 32 0
%sint = OpTypeInt 32 1
%float = OpTypeFloat 32
%texel = OpTypeVector %SCALAR 4
%texels = OpTypeRuntimeArray %texel
%Out = OpTypeStruct %sint %texels
%uniform = OpTypeImage %SCALAR Buffer 0 0 0 1 Unknown
%combined = OpTypeSampledImage %uniform
%storage = OpTypeImage %SCALAR Buffer 0 0 0 2 Unknown
%p_combined = OpTypePointer UniformConstant %combined
%p_storage = OpTypePointer UniformConstant %storage
%p_Out = OpTypePointer StorageBuffer %Out
%p_texel = OpTypePointer StorageBuffer %texel
%p_sint = OpTypePointer StorageBuffer %sint
%p_index = OpTypePointer Input %uint
%zero = OpConstant %uint 0
%one = OpConstant %uint 1
%index = OpVariable %p_index Input
%source = OpVariable %p_combined UniformConstant
%copy = OpVariable %p_storage UniformConstant
%out = OpVariable %p_Out StorageBuffer
%main = OpFunction %void None %fn
%entry = OpLabel
%i = OpLoad %uint %index
%at = OpISub %sint %i %one
%both = OpLoad %combined %source
%image = OpImage %uniform %both
%value = OpImageFetch %texel %image %at
%place = OpAccessChain %p_texel %out %one %i
OpStore %place %value
%target = OpLoad %storage %copy
OpImageWrite %target %at %value
%size = OpImageQuerySize %sint %image
%size_place = OpAccessChain %p_sint %out %zero
OpStore %size_place %size
OpReturn
OpFunctionEnd
"""


def random_channel(rng, width, encoding):
    """The bits of a channel, and their value. Every value has one encoding."""
    if "float" in encoding:
        value = np.float16(rng.uniform(0.01, 900))
        if width == 32:
            return int(np.float32(-value).view("u4")), -float(value)
        dropped = 0 if width == 16 else 15 - width
        bits = int(value.view("u2")) >> dropped
        return bits, float(np.uint16(bits << dropped).view("f2"))
    largest = 2 ** (width - (encoding[0] == "s")) - 1
    number = rng.randint(-largest if encoding[0] == "s" else 0, largest)
    return number % 2**width, number / largest if "norm" in encoding else number


@pytest.mark.parametrize("name", FORMATS)
def test_reads_and_writes(name):
    widths = [int(width) for channels, width in re.findall(r"([rgba]+)(\d+)", name) for _ in channels]
    encoding = re.split(r"\d", name)[-1]
    scalar, dtype = {"uint": ("uint", "u4"), "sint": ("sint", "i4")}.get(encoding, ("float", "f4"))
    rng = random.Random(name)
    data, values = b"", []
    for _ in range(COUNT):
        channels = [random_channel(rng, width, encoding) for width in widths]
        bits = sum(each << sum(widths[:at]) for at, (each, _) in enumerate(channels))
        data += bits.to_bytes(sum(widths) // 8, "little")
        values.append([value for _, value in channels] + [0, 0, 0, 1][len(widths) :])
    outside = [0, 0, 0, int(len(widths) < 4)]

    shader = translate(COPY.replace("SCALAR", scalar), [f"--storage-format={name}"])
    assert naga(shader.wgsl) is None
    assert shader.reflection["features"] == []
    assert shader.reflection["bindings"][0]["origin"]["kind"] == "texel-buffer"
    buffers = [Buffer((0, 0), data), Buffer((0, 1), b"\x55" * len(data)), Buffer((0, 2), bytes(16 * (COUNT + 3)))]
    [outputs] = run_on_dawn(shader, [Job(buffers=buffers)])
    assert struct.unpack_from("<i", outputs[0, 2]) == (COUNT,)
    read = np.frombuffer(outputs[0, 2][16:], dtype).reshape(-1, 4)
    np.testing.assert_allclose(read, [outside, *values, outside], rtol=1e-6 if scalar == "float" else 0)
    assert outputs[0, 1] == data


def test_a_format_must_be_known():
    with pytest.raises(Rejected, match=r"format of the texel buffer `source`(.|\n)*--storage-format=0:0:"):
        translate(COPY.replace("SCALAR", "float"))
