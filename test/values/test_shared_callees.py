"""Entry points that share callees. After a few of them, what each function reaches is kept instead of found again."""

from harness import assemble, translate

COUNT = 40


def sharing_a_chain(count):
    """Entry point `i` calls function `i` of a chain, in which every eighth function writes a buffer of its own."""
    buffers = range(0, count, 8)
    lines = ["OpCapability Shader", "OpMemoryModel Logical GLSL450"]
    lines += [f'OpEntryPoint GLCompute %entry{i} "entry{i}"' for i in range(count)]
    lines += [f"OpExecutionMode %entry{i} LocalSize 1 1 1" for i in range(count)]
    lines += ["OpDecorate %B Block", "OpMemberDecorate %B 0 Offset 0"]
    lines += [f"OpDecorate %buffer{i} {what}" for i in buffers for what in ("DescriptorSet 0", f"Binding {i // 8}")]
    lines += [
        "%void = OpTypeVoid",
        "%action = OpTypeFunction %void",
        "%uint = OpTypeInt 32 0",
        "%B = OpTypeStruct %uint",
    ]
    lines += ["%to_B = OpTypePointer StorageBuffer %B", "%zero = OpConstantNull %B"]
    lines += [f"%buffer{i} = OpVariable %to_B StorageBuffer" for i in buffers]
    for i in range(count):
        lines += [f"%link{i} = OpFunction %void None %action", f"%in_link{i} = OpLabel"]
        lines += [f"OpStore %buffer{i} %zero"] * (i in buffers)
        lines += [f"%next{i} = OpFunctionCall %void %link{i - 1}"] * (i > 0)
        lines += ["OpReturn", "OpFunctionEnd", f"%entry{i} = OpFunction %void None %action", f"%in_entry{i} = OpLabel"]
        lines += [f"%first{i} = OpFunctionCall %void %link{i}", "OpReturn", "OpFunctionEnd"]
    return assemble("\n".join(lines))


def test_each_entry_point_has_the_bindings_that_it_reaches():
    reflection = translate(sharing_a_chain(COUNT)).reflection
    reached = [
        sorted(reflection["bindings"][index]["binding"] for index in entry["bindings"])
        for entry in reflection["entryPoints"]
    ]
    assert reached == [list(range(i // 8 + 1)) for i in range(COUNT)]
