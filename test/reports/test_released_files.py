"""Files that release 0.1.0 wrote, of `located_shader(frames=True)`. They are never written again."""

import json
from pathlib import Path

from harness import weave
from reports.shaders import located_shader

RELEASED = Path(__file__).with_name("released")


def explain(*place):
    done = weave("explain", "frames.wgsl.map", *place, "--message-format=json", cwd=RELEASED)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_source_map_opens_with_its_frames_names_and_text():
    line = (RELEASED / "frames.wgsl").read_text().split("\n")[11]
    inlined = explain(f"12:{line.index('1004u') + 1}")["rendered"]
    for part in ("mix-1.0.0/src/lib.rs:2:15", "/* 漢字 */ x = step(x, 1004);", "demo::shade", "src/lib.rs:5:9"):
        assert part in inlined

    [own] = explain(f"12:{line.index('1002u') + 1}")["spans"]
    assert (own["file_name"], own["line_start"], own["column_start"], own["column_end"]) == ("src/lib.rs", 3, 7, 20)


def test_reflection_keeps_each_key_and_its_value(tmp_path):
    def assert_within(old, new):
        if isinstance(old, dict):
            for key, value in old.items():
                assert_within(value, new[key])
        elif isinstance(old, list):
            for pair in zip(old, new, strict=True):
                assert_within(*pair)
        else:
            assert old == new

    (tmp_path / "frames.spvasm").write_bytes(located_shader(frames=True))
    assert weave("frames.spvasm", "-o", "frames.wgsl", "--reflect", cwd=tmp_path).returncode == 0
    assert_within(*(json.loads((folder / "frames.wgsl.json").read_text()) for folder in (RELEASED, tmp_path)))
