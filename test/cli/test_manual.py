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
PAGES = [*sorted(ROOT.glob("*.md")), ROOT / "bindings/js/README.md", *sorted(ROOT.glob("docs/**/*.md"))]
SOURCES = {folder.name for folder in ROOT.iterdir() if folder.is_dir() and not folder.name.startswith("build")}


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


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    """As GitHub makes them of headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """The file and the anchor, which may be empty, of each relative link."""
    found = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", re.sub(r"`[^`]*`", "", prose(page)))
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in found]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    assert [file for file, _ in links(page) if not file.exists()] == []
    assert [(file.name, anchor) for file, anchor in links(page) if anchor and anchor not in anchors(file)] == []


def test_the_readme_leads_to_every_page():
    linked = {file for file, _ in links(ROOT / "README.md")}
    assert [page.name for page in ROOT.glob("docs/**/*.md") if page.resolve() not in linked] == []


@pytest.mark.parametrize("page", sorted(ROOT.glob("docs/dev/*.md")), ids=lambda page: page.name)
def test_paths_for_contributors_exist(page):
    """Those that start with a folder of the repository, and have no part in capitals that stands for a name."""
    paths = re.findall(r"(?<![\w/.-])([a-z]+)/([\w/.*-]*)", re.sub(r"\]\([^)]*\)", "", page.read_text()))
    named = [f"{top}/{rest}".rstrip(".") for top, rest in paths if top in SOURCES and not re.search("[A-Z]{4}", rest)]
    assert named
    assert [path for path in named if not any(ROOT.glob(path))] == []


def test_the_how_to_quotes_the_source():
    text = (ROOT / "pipeline/registry.cc").read_text() + (ROOT / "target/built_ins.cc").read_text()
    blocks = re.findall(r"^```cpp\n(.*?)^```", (ROOT / "docs/dev/how-to.md").read_text(), re.M | re.S)
    assert blocks
    assert [block for block in blocks if block not in text] == []


def test_each_flag_is_described():
    """All but the passes whose names may change, and spirv-opt's."""
    flags = re.findall(r"^  (--?[a-z][a-z0-9-]*)", weave("--help").stdout.partition("Other passes")[0], re.MULTILINE)
    described = re.findall(r"`(--?[a-z][a-z0-9-]*)", (ROOT / "docs/command-line.md").read_text())
    assert "-o" in flags
    assert [flag for flag in flags if flag not in described] == []


def test_each_allowed_difference_is_described():
    section = weave("--help").stdout.partition("Differences that")[2].partition("\n\n")[0]
    table = (ROOT / "docs/wgsl.md").read_text().partition("## Differences that you can allow")[2]
    kinds = re.findall(r"^  ([a-z-]+)", section, re.MULTILINE)
    assert kinds
    assert re.findall(r"^\| `([a-z-]+)` \|", table, re.MULTILINE) == kinds


def test_each_stable_pass_is_described():
    headings = " ".join(re.findall(r"^## .*", (ROOT / "docs/passes.md").read_text(), re.MULTILINE))
    section = weave("--help").stdout.partition("Passes, which")[2].partition("Other passes")[0]
    flags = re.findall(r"^  (--[a-z-]+)", section, re.MULTILINE)
    assert flags
    assert [flag for flag in flags if f"`{flag}`" not in headings] == []


def test_the_changelog_repeats_no_line():
    """A merge of two branches that both added one leaves it twice."""
    entries = re.findall(r"^- .*", (ROOT / "CHANGELOG.md").read_text(), re.MULTILINE)
    assert entries
    assert [entry for entry in entries if entries.count(entry) > 1] == []
