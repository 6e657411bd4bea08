"""The README's commands run and print what it shows, and the manual keeps up with the product."""

import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest

from harness import weave
from harness.tools import ROOT, weave_path

README = (ROOT / "README.md").read_text()
BLOCKS = re.findall(r"^```(\w+)\n(.*?)^```", README, re.MULTILINE | re.DOTALL)


def runner():
    """scripts/run, unless it would make another build than the one under test."""
    build = weave_path().parents[1]
    made_by_scripts = (build / ".toolchain").exists() and Path(os.environ.get("WEAVE_BUILD", "")) == build
    return ROOT / "scripts/run" if made_by_scripts else weave_path()


def run(line, folder):
    program, *arguments = shlex.split(line)
    assert program == "scripts/run"
    done = subprocess.run([runner(), *arguments], cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr


def test_the_readme_is_true(tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    assert {language for language, _ in BLOCKS} == {"sh", "rust", "wgsl", "console"}
    for language, text in BLOCKS:
        if language == "sh":
            for line in text.splitlines():
                if line != "scripts/test":  # That is what runs this.
                    run(line, tmp_path)
        elif language == "console":
            command, _, output = text.partition("\n")
            assert output in run(command.removeprefix("$ "), tmp_path)
        else:
            quoted = (
                ["shader.wgsl"] if language == "wgsl" else ["examples/slice_struct.rs", "examples/rust-gpu/build.rs"]
            )
            assert any(text in (tmp_path / file).read_text() for file in quoted)


def test_the_guide_quotes_its_example():
    example = ROOT / "examples/rust-gpu"
    files = [file for folder in (".", "src", "shader", "shader/src", "web") for file in (example / folder).glob("*.*")]
    text = "".join(file.read_text() for file in files if file.suffix in (".rs", ".ts", ".toml"))
    blocks = re.findall(r"^```(?:rust|ts|toml)\n(.*?)^```", (ROOT / "docs/rust-gpu.md").read_text(), re.M | re.S)
    assert blocks
    assert [block for block in blocks if block not in text] == []


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", re.sub(r"```.*?```|`[^`]*`", "", page.read_text(), flags=re.DOTALL))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_each_stable_pass_is_described():
    headings = " ".join(re.findall(r"^## .*", (ROOT / "docs/passes.md").read_text(), re.MULTILINE))
    section = weave("--help").stdout.partition("Passes, which")[2].partition("Other passes")[0]
    flags = re.findall(r"^  (--[a-z-]+)", section, re.MULTILINE)
    assert flags
    assert [flag for flag in flags if f"`{flag}`" not in headings] == []
