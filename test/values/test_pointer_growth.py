"""Small modules that could make the pointer and constant passes copy code without end."""

import pytest

from differential.assembly import Assembly
from differential.types import U32, Array, Member, Struct
from harness import Buffer, Job, Rejected, Scalar, assemble, disassemble, run_on_vulkan, spirv_val, transform
from harness.job import pack

FLATTEN = ["--flatten-pointer-structs"]


class Shader(Assembly):
    """`%first` points to the one word of a buffer."""

    def __init__(self):
        super().__init__()
        self.uint, self.word = self.type(U32), self.pointer("StorageBuffer", U32)
        block = Struct((Member(Array(U32, 0, 4), 0),), block=True)
        self.buffer = self.variable("StorageBuffer", block, "DescriptorSet 0", "Binding 0")

    def chain_of_calls(self, depth, calls, parameter, result, leaf):
        """`%f0` is `leaf`, and each other function calls the one before it `calls` times."""
        signature = self.declare(f"OpTypeFunction {result} {parameter}")
        for level in range(depth + 1):
            self.code += [f"%f{level} = OpFunction {result} None {signature}"]
            self.code += [f"%p{level} = OpFunctionParameter {parameter}", f"%top{level} = OpLabel"]
            if level == 0:
                self.code += leaf
            for call in range(calls if level else 0):
                self.code.append(f"%r{level}_{call} = OpFunctionCall {result} %f{level - 1} %p{level}")
            self.code += [f"OpReturnValue %r{level}_0", "OpFunctionEnd"]

    def binary(self, *body):
        first = f"%first = OpAccessChain {self.word} {self.buffer} {self.u32(0)} {self.u32(0)}"
        return assemble(self.text("GLCompute", "LocalSize 1 1 1", [first, *body]), self.ENV)


def first_word(binary, **job):
    assert spirv_val(binary) is None
    return run_on_vulkan(binary, [Job(buffers=[Buffer((0, 0), bytes(4))], **job)])[0][0, 0]


def returning_a_pointer(depth, calls):
    shader = Shader()
    shader.chain_of_calls(depth, calls, shader.word, shader.word, [f"%r0_0 = OpCopyObject {shader.word} %p0"])
    return shader.binary(f"%p = OpFunctionCall {shader.word} %f{depth} %first", f"OpStore %p {shader.u32(7)}")


def test_a_tree_of_calls_that_passes_a_struct_keeps_one_function_for_each_level():
    shader = Shader()
    holder = shader.declare(f"OpTypeStruct {shader.word}")
    leaf = [f"%q = OpCompositeExtract {shader.word} %p0 0", f"%r0_0 = OpLoad {shader.uint} %q"]
    shader.chain_of_calls(40, 2, holder, shader.uint, leaf)
    binary = shader.binary(f"%s = OpCompositeConstruct {holder} %first", f"%x = OpFunctionCall {shader.uint} %f40 %s")
    assert disassemble(transform(binary, FLATTEN)).count("OpFunctionEnd") == 42


def test_a_tree_of_calls_that_must_be_inlined_is_refused():
    with pytest.raises(Rejected, match="inlining would add more than 1000000 instructions"):
        transform(returning_a_pointer(40, 2), FLATTEN)


def test_a_long_line_of_calls_is_inlined():
    assert first_word(transform(returning_a_pointer(500, 1), FLATTEN)) == pack("u32", [7])


def test_a_struct_that_doubles_at_each_level_is_refused():
    shader = Shader()
    nested = shader.word
    for _ in range(60):
        nested = shader.declare(f"OpTypeStruct {nested} {nested}")
    with pytest.raises(Rejected, match="cannot take apart"):
        transform(shader.binary(f"%s = OpUndef {nested}"), FLATTEN)


def test_a_long_chain_of_constant_operations_is_lowered():
    shader = Shader()
    value = step = shader.declare(f"OpSpecConstant {shader.uint} 1")
    shader.decorate(step, "SpecId 0")
    for _ in range(20_000):
        value = shader.declare(f"OpSpecConstantOp {shader.uint} IAdd {value} {step}")
    lowered = transform(shader.binary(f"OpStore %first {value}"), ["--lower-spec-constant-ops"])
    assert "OpSpecConstantOp" not in disassemble(lowered)
    assert first_word(lowered, overrides={0: Scalar("u32", 3)}) == pack("u32", [60_003])
