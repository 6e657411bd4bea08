"""examples/web, in Chromium on a software adapter."""

import shutil

import numpy as np
import pytest

from harness import MissingTool, weave
from harness.tools import ROOT, find_tool
from harness.web import served, tsc
from reports import node

STOPS = np.array([[0.1, 0.2, 0.6], [0.9, 0.3, 0.4], [1.0, 0.8, 0.2]])
MARKUP = "// <img src=x onerror=alert(1)>"


@pytest.fixture
def site(tmp_path):
    """A copy of the example, and its address."""
    folder = shutil.copytree(ROOT / "examples/web", tmp_path / "examples/web")
    shutil.copytree(ROOT / "bindings/js/src", tmp_path / "bindings/js/src")
    with served(folder) as url:
        yield folder, url


def test_draws_and_shows_an_error_at_its_rust_line(site, tmp_path):
    folder, url = site
    # The page has to take the bindings from the generated code, so neither is left where it was.
    module = (ROOT / "examples/gradient.spvasm").read_text()
    module = module.replace("%stops Binding 0", "%stops Binding 5").replace(
        "self.stops[index];", f"self.stops[index]; {MARKUP}"
    )
    flags = ["--source-map", "--typescript", "--push-constants=uniform:2:3"]
    assert weave("-", "-o", folder / "gradient.wgsl", *flags, stdin=module).returncode == 0
    tsc("--project", folder)

    report = node("web_example.cjs", find_tool("chromium"), url, tmp_path / "screenshot.png")
    if "no WebGPU adapter" in report["views"][0]["messages"]:
        raise MissingTool("Chromium has no software adapter for WebGPU")
    assert report["errors"] == []
    assert report["views"][0] == {"status": "Drawn", "messages": ""}
    drawn, broken, restored = report["views"]

    row = np.array(report["row"]) / 255
    centres = (np.arange(len(row)) + 0.5) / len(row)
    expected = np.transpose([np.interp(centres, np.linspace(0, 1, len(STOPS)), channel) for channel in STOPS.T])
    assert np.abs(row - expected).max() < 0.01

    assert broken["status"] == "Does not compile"
    assert broken["messages"].startswith("error: ")
    assert "  --> src/lib.rs:21:20\n" in broken["messages"]
    assert f"21 |         let from = self.stops[index]; {MARKUP}\n   | {' ' * 19}^\n" in broken["messages"]
    assert restored == drawn
