"""examples/rust-gpu, from Rust to pixels on wgpu and in Chromium. Run by scripts/test-rust-gpu."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

from harness.tools import ROOT, find_tool, run_tool
from harness.web import served, tsc

from .project import Project

SIZE, ANGLE, ZOOM, CHANNEL = 256, 0.5, 3, 1
TEXELS = np.array([[[230, 80, 60], [250, 200, 70]], [[60, 130, 220], [240, 240, 230]]], dtype=float)


def assert_tiles(pixels, fade):
    """`fade` gives the channel's factor from the position across the picture."""
    v, u = (np.mgrid[:SIZE, :SIZE] + 0.5) / SIZE
    turned = (u - 0.5 + 1j * (v - 0.5)) * np.exp(1j * ANGLE) * ZOOM
    texel = np.array([turned.imag, turned.real]) * 2
    expected = TEXELS[tuple(np.floor(texel).astype(int) % 2)]
    expected[..., CHANNEL] *= fade(u)
    inside_a_texel = np.abs(texel - np.round(texel)).min(axis=0) > 0.01
    assert np.abs(np.array(pixels) - expected)[inside_a_texel].max() <= 2


def assert_backtrace(text, project):
    lines = (project.folder / "shader/src/lib.rs").read_text().splitlines()

    def place(code):
        (found,) = [(number, line.index(code) + 1) for number, line in enumerate(lines, 1) if code in line]
        return "src/lib.rs:{}:{}".format(*found)

    assert (
        f"panicked at {place('channels[channel]')}:\n"
        "index out of bounds: the len is 3 but the index is 3\n"
        f"   0: shader::fade at {place('channels[channel]')}\n"
        f"   1: shader::main_fs at {place('fade(texel')}\n"
    ) in text
    assert f"{SIZE * SIZE - 1} more" in text
    # The guide shows it, for whichever pixel was recorded.
    (shown,) = re.findall(r"^pixel \(0, 0\)(.*?)^```", (ROOT / "docs/rust-gpu.md").read_text(), re.M | re.S)
    assert shown.strip() in text


@pytest.fixture
def example(tmp_path):
    """A copy of the example, and the address of its page."""
    project = Project(ROOT / "examples/rust-gpu", tmp_path / "tiles")
    with served(project.folder / "web") as url:
        yield project, url


def test_draws_and_panics_on_wgpu_and_in_chromium_and_picks_up_an_edit(example):
    project, url = example

    def check(fade):
        assert "warning" not in project.cargo("run", "--no-default-features").stderr
        header, _, picture = (project.folder / "picture.ppm").read_bytes().partition(b"\n")
        assert header == f"P6 {SIZE} {SIZE} 255".encode()
        assert_tiles(np.frombuffer(picture, np.uint8).reshape(SIZE, SIZE, 3), fade)

        tsc("--project", project.folder / "web")
        script = Path(__file__).with_name("page.cjs")
        page = json.loads(run_tool([find_tool("node"), script, find_tool("chromium"), url]))
        assert page["status"] == "Drawn"
        assert_tiles(np.array(page["pixels"])[:SIZE, :SIZE], fade)
        assert [message for message in page["quiet"] if message["type"] != "warning"] == []

        assert "panicked" in page["panic"]["status"]
        (error,) = [message["text"] for message in page["panic"]["messages"] if message["type"] == "error"]
        assert_backtrace(error, project)
        assert_backtrace(project.cargo("run", "--no-default-features", "--", "3", succeeds=False).stderr, project)

    check(lambda u: 1 - u)
    assert "Compiling" not in project.cargo("build", "--no-default-features").stderr
    project.edit("shader/src/lib.rs", "usize, uv.x)", "usize, uv.x * uv.x)")
    check(lambda u: 1 - u * u)
