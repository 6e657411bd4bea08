"""The page of --html, in Chromium."""

import json

from harness import weave
from harness.tools import find_tool
from reports import HOSTILE, LIBRARY, MARKERS, located_shader, node, wgsl_position
from reports.shaders import CALL_LINE, OWN


def test_partners_and_stacks_and_hostile_text(tmp_path):
    # A value that is used twice gets a line of its own.
    module = located_shader(frames=True, comment=HOSTILE)
    for value in (b"%x1002", b"%x1003", b"%x1004", b"%x1005"):
        module = module.replace(
            b"%uint " + value + b" %n100" + str(int(value[-1:]) + 1).encode(), b"%uint " + value + b" " + value
        )
    (tmp_path / "in.spvasm").write_bytes(module)
    assert weave("in.spvasm", "-o", "out.wgsl", "--html", cwd=tmp_path).returncode == 0
    wgsl = (tmp_path / "out.wgsl").read_text()
    subtract, bitwise_or = wgsl_position(wgsl, " - ")[0], wgsl_position(wgsl, " | ")[0]

    steps = [["wgsl", subtract], ["click", "#stack li:nth-child(2) button"], ["source", CALL_LINE], ["key", "n"]]
    report = node("browse.cjs", find_tool("chromium"), tmp_path / "out.wgsl.html", json.dumps([*steps, ["source", 7]]))
    opened, from_wgsl, at_caller, from_source, stepped, nothing = report["views"]
    assert report["errors"] == []
    assert report["requests"] == [(tmp_path / "out.wgsl.html").as_uri()]

    assert "demo/src/lib.rs" in opened["file"]
    assert HOSTILE[: HOSTILE.index("\x1b")] + "␛[31m␇␍" + "\ufffd" * 4 in opened["sourceText"]
    assert not nothing["attacked"]

    assert "mix-1.0.0" in from_wgsl["file"]
    assert (from_wgsl["source"], from_wgsl["marked"]) == ([MARKERS[3].line], MARKERS[3].code)
    assert from_wgsl["stack"] == [f"in mix::mix  {LIBRARY}:2:15", f"inlined into demo::shade  {OWN}:5:9"]
    assert (at_caller["file"], at_caller["source"], at_caller["marked"]) == (opened["file"], [CALL_LINE], "mix(x)")

    assert (from_source["partners"], from_source["wgsl"]) == ([subtract, bitwise_or], [subtract])
    assert stepped["wgsl"] == [bitwise_or]
    assert (nothing["source"], nothing["wgsl"], nothing["stack"]) == ([7], [], [])


def test_it_opens_on_the_users_code_in_colour_and_folds_gaps_in_libraries(tmp_path):
    module = located_shader().replace(b"%library 3 ", b"%library 900 ")
    (tmp_path / "in.spvasm").write_bytes(module)
    assert weave("in.spvasm", "-o", "out.wgsl", "--html", cwd=tmp_path).returncode == 0
    entry_point = wgsl_position((tmp_path / "out.wgsl").read_text(), "@compute")[0]

    report = node("browse.cjs", find_tool("chromium"), tmp_path / "out.wgsl.html", json.dumps([["file", 1]]))
    opened, library = report["views"]
    assert report["errors"] == []
    assert "demo/src/lib.rs" in opened["file"] and opened["source"]
    assert opened["wgsl"][0] >= entry_point and opened["inView"]
    assert len({opened["colours"]["source"][token] for token in ("fn", "u32", "step", "1001", "/* é */")}) == 5
    assert len({opened["colours"]["wgsl"][token] for token in ("fn", "u32", "@compute", "1001u")}) == 4
    assert library["numbers"][-2:] == ["⋮", "900 •"]
