"""A valid module makes the round trip, and is never called invalid, whether or not our IR can hold it."""

import struct

import pytest

from harness import Rejected, assemble, spirv_val, transform, translate, weave


def module(preamble="", modes="", declarations="", body="", after=""):
    return assemble(
        f"""OpCapability Shader
        {preamble}
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main"
        OpExecutionMode %main LocalSize 1 1 1
        {modes}
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %zero = OpConstant %u32 0
        {declarations}
        %main = OpFunction %void None %fn
        %entry = OpLabel
        {body}
        OpReturn
        OpFunctionEnd
        {after}"""
    )


HELD = {
    "a type in an execution mode": {
        "preamble": 'OpCapability FloatControls2\nOpExtension "SPV_KHR_float_controls2"',
        "modes": "OpExecutionModeId %main FPFastMathDefault %f32 %zero",
    },
    "a variable of type void": {
        "declarations": "%pointer = OpTypePointer Function %void",
        "body": "%nothing = OpVariable %pointer Function",
    },
    "a long vector": {
        "preamble": 'OpCapability LongVectorEXT\nOpExtension "SPV_EXT_long_vector"',
        "declarations": "%long = OpTypeVector %f32 300\n%null = OpConstantNull %long",
        "body": "%sum = OpFAdd %long %null %null",
    },
    "a forward reference in debug info": {
        "preamble": """OpExtension "SPV_KHR_non_semantic_info"
            OpExtension "SPV_KHR_relaxed_extended_instruction"
            %debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
            """,
        "modes": '%name = OpString "S"',
        "declarations": """%source = OpExtInst %void %debug DebugSource %name
            %unit = OpExtInst %void %debug DebugCompilationUnit %zero %zero %source %zero
            %method = OpExtInstWithForwardRefsKHR %void %debug DebugTypeFunction %zero %void %S
            %S = OpExtInst %void %debug DebugTypeComposite %name %zero %source %zero %zero %unit %name %zero %zero""",
    },
}

NOT_HELD = {
    "a vector of one component": {
        "preamble": 'OpCapability LongVectorEXT\nOpExtension "SPV_EXT_long_vector"',
        "declarations": "%short = OpTypeVector %f32 1",
    },
    "recursion": {
        "after": """%again = OpFunction %void None %fn
            %start = OpLabel
            %call = OpFunctionCall %void %again
            OpReturn
            OpFunctionEnd"""
    },
}


@pytest.mark.parametrize("name", HELD)
def test_passes_work_on(name):
    binary = module(**HELD[name])
    assert spirv_val(binary, "spv1.6") is None
    for flags in ([], ["--structurize"], ["--strip-debug"], ["--pass=remove-dead-code"]):
        assert spirv_val(transform(binary, flags), "spv1.6") is None
    assert "fn main" in translate(binary).wgsl


@pytest.mark.parametrize("name", NOT_HELD)
def test_what_passes_cannot_work_on_is_copied(name):
    binary = module(**NOT_HELD[name])
    assert spirv_val(binary, "spv1.6") is None
    assert transform(binary) == binary
    with pytest.raises(Rejected, match=r"unsupported|calls itself") as refusal:
        translate(binary)
    assert "invalid" not in str(refusal.value)


def test_link_does_not_call_a_valid_module_invalid(tmp_path):
    (tmp_path / "in.spv").write_bytes(module(**NOT_HELD["a vector of one component"]))
    done = weave("link", "in.spv", "-o", "out.wgsl", cwd=tmp_path)
    assert done.returncode == 1 and "unsupported SPIR-V" in done.stderr


def with_new_opcode(binary):
    """Puts an instruction that no grammar has before the last OpReturn."""
    return binary[:-8] + struct.pack("<2I", 2 << 16 | 0xFFF0, 1) + binary[-8:]


def test_an_opcode_of_an_unknown_extension_is_copied(tmp_path):
    binary = with_new_opcode(module('OpExtension "SPV_EXT_of_tomorrow"'))
    (tmp_path / "in.spv").write_bytes(binary)
    done = weave("in.spv", "-o", "out.spv", cwd=tmp_path)
    assert done.returncode == 0 and "copied without a check" in done.stderr
    assert (tmp_path / "out.spv").read_bytes() == binary
    for flags in (["-o", "out.wgsl"], ["--strip-debug", "-o", "stripped.spv"]):
        done = weave("in.spv", *flags, cwd=tmp_path)
        assert done.returncode == 1
        assert "unsupported SPIR-V: opcode 65520 and the extension `SPV_EXT_of_tomorrow`" in done.stderr


def test_an_opcode_that_nothing_announces_is_damage():
    with pytest.raises(Rejected, match="malformed: opcode 65520"):
        transform(with_new_opcode(module()))


def test_an_invalid_module_is_still_called_invalid():
    with pytest.raises(Rejected, match="the module is invalid: OpIAdd"):
        transform(module(body="%sum = OpIAdd %f32 %zero %zero"))
