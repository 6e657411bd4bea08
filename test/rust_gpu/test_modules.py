"""What the real rust-gpu wrote, in each form, gives native Rust's values or the right error."""

import re

import numpy as np
import pytest

from debuginfo.test_consumers import debug_in_renderdoc
from harness import Buffer, Job, Rejected, naga, run_on_dawn, run_on_vulkan, spirv_val, tint, transform, translate
from harness.job import pack
from harness.tools import ROOT, disassemble, find_tool, run_tool

from .shader import INPUT, OUTPUT_WORDS, README_SHADER, SHADERS, Shader

JOB = Job("main_cs", (4, 1, 1), [Buffer((0, 0), pack("u32", INPUT)), Buffer((0, 1), bytes(4 * OUTPUT_WORDS))])

# Each with its error for the web, and the line of the shader that each error names: in the dump, and as it is shipped.
# Without frames, code from a library can name none.
WGPU_ONLY = {
    "doubles": ("64-bit floats", [9], [9]),
    "library_f64": ("64-bit floats", [7], [None]),
    "bindless": ("arrays of resources", [17, 18], [18, None]),
}
ON_THE_WEB = [shader for shader in SHADERS if shader.name not in WGPU_ONLY]


def each(shaders):
    return pytest.mark.parametrize("shader", shaders, ids=lambda shader: shader.name)


def each_form(shaders):
    cases = [(shader, form) for shader in shaders for form in shader.forms if form != "pre-link"]
    return pytest.mark.parametrize(("shader", "form"), cases, ids=[f"{shader.name}-{form}" for shader, form in cases])


def assert_native(shader, outputs):
    words, native = np.frombuffer(outputs[0, 1], np.uint32), np.array(shader.native_values(), np.uint32)
    assert native.any()
    if shader.settings("compare") == ["f32"]:
        np.testing.assert_allclose(words.view(np.float32), native.view(np.float32), rtol=1e-3, atol=1e-3)
    else:
        np.testing.assert_array_equal(words, native)


@each_form(ON_THE_WEB)
def test_wgsl(shader, form):
    translation = translate(shader.module(form))
    if shader.defines("main_cs"):
        assert_native(shader, *run_on_dawn(translation, [JOB]))
    else:
        assert tint(translation.wgsl) is None
    if "enable subgroups" in translation.wgsl:  # naga spells them without it.
        translation = translate(shader.module(form), ["--wgsl-target=wgpu"])
    assert naga(translation.wgsl) is None


@each_form([Shader(name) for name in WGPU_ONLY])
def test_what_only_wgpu_has(shader, form):
    message, in_dump, as_shipped = WGPU_ONLY[shader.name]
    with pytest.raises(Rejected, match=message) as error:
        translate(shader.module(form))
    places = re.findall(r"^error: .*\n *--> (?:src/lib.rs:(\d+))?", str(error.value), re.MULTILINE)
    assert [int(line) if line else None for line in places] == (as_shipped if form == "shipped" else in_dump)
    assert naga(translate(shader.module(form), ["--wgsl-target=wgpu"]).wgsl) is None


@each_form(SHADERS)
def test_legalized_spirv(shader, form):
    binary = transform(shader.module(form), ["--legalize-rust-gpu"])
    assert spirv_val(binary) is None
    if shader.defines("main_cs") and form == "post-inline":
        assert_native(shader, *run_on_vulkan(binary, [JOB]))


@each_form([Shader("call_after_ref"), Shader("cursor")])
def test_debug_info_survives_the_inliner(shader, form):
    flags = ["--legalize-rust-gpu", "--lower-debuginfo=100"]
    ours = transform(shader.module(form), [*flags, "-O"])
    stock = run_tool([find_tool("spirv-opt"), "-O", "-", "-o", "-"], transform(shader.module(form), flags))
    for binary in (ours, stock):
        assert spirv_val(binary) is None
        assert "inline" not in form or "DebugInlinedAt" in disassemble(binary)
    assert_native(shader, *run_on_vulkan(ours, [JOB]))


def test_an_early_dump_has_its_debug_info_rewritten_and_nothing_else():
    dump = Shader("cursor").module("pre-link")
    assert b"NonSemantic.Shader.DebugInfo.100" in transform(dump, ["--lower-debuginfo=100"])
    assert b"fn main_cs" not in transform(dump, ["--strip-debug"])
    for flags in (["--legalize-rust-gpu"], ["-O"]):
        with pytest.raises(Rejected, match="use the post-inline dump"):
            transform(dump, flags)
    with pytest.raises(Rejected, match="use the post-inline dump"):
        translate(dump)


def test_renderdoc_shows_the_rust(tmp_path):
    shader = Shader("slice_struct")
    binary = transform(shader.module("post-inline"), ["--legalize-rust-gpu", "--lower-debuginfo=100"])
    steps = [step for step in debug_in_renderdoc(binary, JOB, tmp_path)["steps"] if step["file"] == "src/lib.rs"]
    lines = shader.source.read_text().split("\n")
    assert all(step["text"] == lines[step["line"] - 1] for step in steps)
    assert any("self.cells[" in step["text"] and step["stack"][-1].endswith("::at") for step in steps)


@each(SHADERS)
def test_modules_are_of_this_source_and_of_no_machine(shader):
    for form in shader.forms:
        module = shader.module(form).read_bytes()
        assert shader.source.read_bytes() in module, "make the modules again: see regenerate.py"
        # An early dump also has places, as `Lfile:line`.
        paths = re.findall(rb"L?([\w./-]+/\w+\.rs)[\0:]", module)
        assert all(path.startswith((b"src/", b"/rustc/", b"/cargo/")) for path in paths)


def test_the_readmes_example_is_a_real_module_that_naga_refuses():
    shader = Shader(README_SHADER)
    assert (ROOT / f"examples/{shader.name}.rs").read_bytes() == shader.source.read_bytes()
    assert (ROOT / f"examples/{shader.name}.spv").read_bytes() == shader.module("shipped").read_bytes()
    with pytest.raises(Rejected, match=re.escape("'&[u32]' is invalid")):
        run_tool([find_tool("naga"), shader.module("shipped")])


@pytest.mark.parametrize("form", ["post-inline", "shipped"])
def test_values_have_the_names_of_their_lets(form):
    wgsl = translate(Shader("gradient").module(form)).wgsl
    assert "let stops_len = arrayLength(&stops);" in wgsl
    assert re.search(r"let from_ = stops\[\w+\];", wgsl)
    assert "let last = stops_len - 1u;" in wgsl
