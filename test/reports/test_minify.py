"""--minify changes the text of the WGSL, and nothing that the application or a source map's reader sees."""

import json
import re

import pytest

from harness import ROOT, naga, tint, translate, weave
from reports import MARKERS, located_shader, node, wgsl_position

MODULES = ROOT / "test/rust_gpu/modules"


def write(folder, module, *flags):
    """The files that the command writes, by suffix."""
    folder.mkdir()
    (folder / "in.spv").write_bytes(module)
    done = weave("in.spv", "-o", "out.wgsl", "--source-map", *flags, cwd=folder)
    assert done.returncode == 0, done.stderr
    return {path.suffix: path.read_text() for path in folder.glob("out.*")}


@pytest.mark.parametrize("name", ["gradient", "images", "materials", "particles", "textured", "tracer", "wide"])
def test_real_shaders_compile_and_keep_their_interface(name):
    module = MODULES / f"{name}.post-inline.spv"
    plain, small = translate(module), translate(module, ["--minify"])
    assert (tint(small.wgsl), naga(small.wgsl)) == (None, None)
    assert small.reflection == plain.reflection
    assert len(small.wgsl) < 0.75 * len(plain.wgsl)
    assert "//" not in small.wgsl
    declared = set(re.findall(r"\b(?:fn|let|struct|const|var)(?: |<[\w,]+>)(\w+)", small.wgsl))
    assert {name for name in declared if len(name) > 2} == {entry["name"] for entry in plain.reflection["entryPoints"]}


def test_no_name_of_the_users_is_left():
    small = translate(MODULES / "particles.post-inline.spv", ["--minify"]).wgsl
    assert not re.search("(?i)particle|seed|mass|position|words", small)


def test_the_log_and_the_host_code_differ_only_in_the_wgsl(tmp_path):
    module = (MODULES / "panics.post-inline.spv").read_bytes()
    flags = ["--log", "--reflect", "--rust", "--typescript"]
    plain, small = write(tmp_path / "plain", module, *flags), write(tmp_path / "small", module, *flags, "--minify")
    assert json.loads(small[".json"])["log"] == json.loads(plain[".json"])["log"]
    assert (tint(small[".wgsl"]), naga(small[".wgsl"])) == (None, None)
    for suffix in (".rs", ".ts"):
        assert all(line in small[suffix] for line in small[".wgsl"].splitlines())
        added = set(small[suffix].splitlines()) - set(plain[suffix].splitlines())
        assert len(added) <= len(small[".wgsl"].splitlines()) + 1


@pytest.mark.parametrize("shape", [{}, {"frames": True}])
def test_explain_finds_each_operation_in_the_same_function(tmp_path, shape):
    answers = {}
    for name, flags in {"plain": [], "small": ["--minify"]}.items():
        wgsl = write(tmp_path / name, located_shader(**shape), *flags)[".wgsl"]
        places = ["{}:{}".format(*wgsl_position(wgsl, f"{marker.constant}u")) for marker in MARKERS]
        answers[name] = [
            weave("explain", "out.wgsl.map", place, cwd=tmp_path / name).stdout.replace(f"out.wgsl:{place}", "")
            for place in places
        ]
    assert answers["small"] == answers["plain"]
    assert all(marker.place in answer for marker, answer in zip(MARKERS, answers["small"], strict=True))


def test_the_map_keeps_every_place_and_name(tmp_path):
    module = (MODULES / "tracer.post-inline.spv").read_bytes()
    found = {}
    for name, flags in {"plain": [], "small": ["--minify"]}.items():
        write(tmp_path / name, module, *flags)
        segments = node("trace.cjs", tmp_path / name / "out.wgsl.map")
        found[name] = {
            (s["source"], s["originalLine"], s["originalColumn"], s["name"]) for s in segments if s["source"]
        }
    assert len(found["plain"]) > 20
    assert found["small"] == found["plain"]
