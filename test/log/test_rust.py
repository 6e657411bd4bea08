"""The log of what the real rust-gpu wrote, against the panics of the same Rust on the CPU."""

import re

import pytest

from harness import translate
from rust_gpu.shader import INPUT, SHADERS, Shader
from rust_gpu.test_modules import JOB, assert_native

from .running import RUNNERS, run_logged

PANICKING = [shader for shader in SHADERS if shader.defines("main_cs") and shader.native_panics()]
FORMS = ["post-inline", "debug-printf"]

# What rust-gpu does not keep of a message: a placeholder's options, and arguments that are not 32-bit numbers.
LOSSES = {
    r"(?<=odd: )0x": "",
    r"^\d+ (true|false)$": "{/* unprintable u8 */: } {/* unprintable bool */: }",
}


def as_kept(message):
    for pattern, replacement in LOSSES.items():
        message = re.sub(pattern, replacement, message)
    return message


def assert_panics_as_native_rust(shader, form, flags, runner):
    run = run_logged(translate(shader.module(form), ["--log", *flags]), JOB, runner=RUNNERS[runner])
    assert_native(shader, run.outputs)
    decoded = [
        (each["invocation"], each["message"], place["file"], place["line"], place["column"])
        for each in run.records()
        for place in each["frames"][:1]
    ]
    assert sorted(decoded) == [
        ([each["invocation"], 0, 0], as_kept(each["message"]), "src/lib.rs", each["line"], each["column"])
        for each in shader.native_panics()
    ]


@pytest.mark.parametrize("runner", RUNNERS)
@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("shader", PANICKING, ids=lambda shader: shader.name)
def test_each_panic_is_native_rusts(shader, form, runner):
    assert_panics_as_native_rust(shader, form, [], runner)


@pytest.mark.parametrize("flags", ["--no-optimize", "--minify", "--legalize-rust-gpu", "--legalize-rust-gpu -O"])
def test_other_flags_change_no_panic(flags):
    assert_panics_as_native_rust(Shader("panics"), "post-inline", flags.split(), "dawn")


@pytest.mark.parametrize("form", FORMS)
def test_a_backtrace_has_the_users_functions(form):
    assert run_logged(translate(Shader("panics").module(form), ["--log"]), JOB).text().split("\n\n")[-1] == (
        "invocation (48, 0, 0) panicked at src/lib.rs:6:5:\n"
        "index out of bounds: the len is 64 but the index is 71\n"
        "   0: panics::at at src/lib.rs:6:5\n"
        "   1: panics::pick at src/lib.rs:10:5\n"
        "   2: panics::main_cs at src/lib.rs:32:14\n"
    )


@pytest.mark.parametrize("form", ["shipped", *FORMS])
def test_debug_printf(form):
    records = run_logged(translate(Shader("printf").module(form), ["--log"]), JOB).records()
    assert len(records) == len(INPUT)
    [record] = [each for each in records if each["invocation"] == [2, 0, 0]]
    assert (record["message"], record["frames"][0]["line"]) == ("word 2 is 27, or 27.000000 in 2, 0, 0\n", 16)


def test_a_shipped_module_says_how_to_keep_its_panics():
    assert "holds no panic" in translate(Shader("panics").module("shipped"), ["--log"]).warnings
