"""What the table says of each place, for modules that are written here in assembly."""

import pytest

from harness import Job, translate
from harness.tools import ROOT

from .running import run_logged

PANIC = (ROOT / "test/golden/add-log/panic.spvasm").read_text()


@pytest.mark.parametrize(
    ("function", "above", "head", "tracks"),
    [
        ("demo::check", "} #[inline]", "fn check(n: u32) {", False),
        ("demo::check", "#[track_caller]", "fn check(n: u32) {", True),
        ("demo::check", "}", "#[track_caller] pub const fn check(n: u32) {", True),
        ("<demo::Grid<fn() -> u8>>::check::<4>", "  #[track_caller]", "  fn check<const N: usize>(n: u32) {", True),
        ("demo::check", "// #[track_caller]", "fn check(n: u32) {", False),
        ("demo::check", "#[track_caller] fn other() {}", "fn check(n: u32) {", False),
        ("demo::check::{closure#0}", "#[track_caller]", "fn check(n: u32) {", False),
    ],
)
def test_a_function_that_tracks_its_caller_panics_there(function, above, head, tracks):
    module = PANIC.replace("}\nfn check(n: u32) {", f"{above}\n{head}").replace('"demo::check"', f'"{function}"')
    [site] = translate(module, ["--log"]).reflection["log"]["sites"]
    assert [frame["line"] for frame in site["frames"]] == ([2] if tracks else [5, 2])


def compute(body, capabilities=""):
    return f"""OpCapability Shader
{capabilities}
OpExtension "SPV_KHR_non_semantic_info"
%printf = OpExtInstImport "NonSemantic.DebugPrintf"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
%format = OpString "%s is %u"
%name = OpString "100%u"
%void = OpTypeVoid
%uint = OpTypeInt 32 0
%float = OpTypeFloat 32
%pair = OpTypeStruct %uint %float
%seven = OpConstant %uint 7
%half = OpConstant %float 0.5
%both = OpConstantComposite %pair %seven %half
%fn = OpTypeFunction %void
%main = OpFunction %void None %fn
%start = OpLabel
{body}
OpFunctionEnd"""


def test_a_string_argument_stays_text():
    shader = translate(compute("%p = OpExtInst %void %printf 1 %format %name %seven\nOpReturn"), ["--log"])
    assert run_logged(shader, Job()).text() == "invocation (0, 0, 0) printed: 100%u is 7\n"


@pytest.mark.parametrize(("operands", "message"), [("%uint %seven", "7"), ("%pair %both", "7, 0.500000")])
def test_an_abort_without_a_text_shows_its_numbers(operands, message):
    module = compute(f"OpAbortKHR {operands}", 'OpCapability AbortKHR\nOpExtension "SPV_KHR_abort"')
    [record] = run_logged(translate(module, ["--log"]), Job()).records()
    assert (record["kind"], record["message"]) == ("abort", message)


def test_a_place_that_cannot_be_reached_logs_nothing():
    body = "%p = OpExtInst %void %printf 1 %format %name %seven\nOpReturn\n%dead = OpLabel\n"
    body += "%q = OpExtInst %void %printf 1 %name %seven\nOpBranch %dead"
    records = run_logged(translate(compute(body), ["--log"]), Job()).records()
    assert [record["message"] for record in records] == ["100%u is 7"]
