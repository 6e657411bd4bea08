"""f16 without the feature `shader-f16`: where it is only stored, and under `--f16=f32`."""

import numpy as np
import pytest

from harness import Buffer, Job, compile_glsl, naga, run_on_dawn, translate

HEAD = """#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Halves { float16_t halves[]; };
layout(binding = 1) buffer Singles { float singles[]; };
#define i gl_GlobalInvocationID.x
"""
EVERY_HALF = np.arange(2**16, dtype="u2").view("f2")
FINITE = EVERY_HALF[np.isfinite(EVERY_HALF)]


@pytest.fixture
def build(tmp_path):
    def build(text, *flags):
        (tmp_path / "shader.comp").write_text(HEAD + text)
        return translate(compile_glsl(tmp_path / "shader.comp"), flags)

    return build


def run(shader, halves, singles):
    assert shader.reflection["features"] == []
    assert naga(shader.wgsl) is None
    buffers = [Buffer((0, 0), halves.astype("f2").tobytes()), Buffer((0, 1), singles.astype("f4").tobytes())]
    [outputs] = run_on_dawn(shader, [Job(buffers=buffers, dispatch=(len(halves) // 64, 1, 1))])
    return np.frombuffer(outputs[0, 0], "f2"), np.frombuffer(outputs[0, 1], "f4")


def test_every_stored_half_is_widened_exactly(build):
    shader = build("void main() { singles[i] = float(halves[i]); }")
    _, singles = run(shader, FINITE, np.zeros(len(FINITE)))
    assert singles.tobytes() == FINITE.astype("f4").tobytes()


def test_conversions_round_to_nearest_even(build):
    shader = build("void main() { float16_t h = float16_t(singles[i]); halves[i] = h; singles[i] = float(h); }")
    exact = FINITE.astype("f4")
    ties = (exact + np.roll(exact, 1)) / 2
    inputs = np.concatenate([ties, np.nextafter(ties, 0), np.nextafter(ties, 2 * ties), np.full(64, 65520, "f4")])
    halves, singles = run(shader, np.ones(len(inputs)), inputs)
    with np.errstate(over="ignore"):
        assert halves.tobytes() == inputs.astype("f2").tobytes()
    assert singles.tobytes() == halves.astype("f4").tobytes()


def test_whole_words_are_stored_without_atomics(build):
    text = "layout(binding = 2) buffer Colors { f16vec4 colors[]; }; void main() { colors[i] = f16vec4(singles[i]); }"
    assert "atomic" not in build(text).wgsl


def test_arithmetic_needs_the_feature_or_the_flag(build):
    text = "void main() { float16_t h = halves[i] * 3.0hf + 0.5hf; halves[i] = h; singles[i] = float(h); }"
    assert build(text).reflection["features"] == ["shader-f16"]
    inputs = np.linspace(-900, 900, 256).astype("f2")
    halves, singles = run(build(text, "--f16=f32"), inputs, np.zeros(256))
    assert list(halves) == list(singles) == list((inputs.astype("f4") * 3 + 0.5).astype("f2"))


def test_native_keeps_stored_halves(build):
    shader = build("void main() { halves[i] = float16_t(singles[i]); }", "--f16=native")
    assert shader.reflection["features"] == ["shader-f16"]
    assert "atomic" not in shader.wgsl
