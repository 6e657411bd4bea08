"""Whatever goes wrong with a file, the command ends cleanly and nothing is lost."""

import os
import resource
import stat
import subprocess
from pathlib import Path

import pytest

from harness import assemble, weave, weave_path
from reports import GEOMETRY, SIMPLE, located_shader


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in.spvasm").write_bytes(located_shader())
    (tmp_path / "out.wgsl").write_text("old")
    return tmp_path


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.mark.parametrize("kind", ["truncated", "prose", "geometry", "empty", "missing", "folder"])
def test_bad_input_leaves_the_output_as_it_was(folder, kind):
    made = {
        "truncated": assemble(SIMPLE)[:-10],
        "prose": b"Dear reader,\n",
        "geometry": GEOMETRY.encode(),
        "empty": b"",
    }
    if kind in made:
        (folder / "bad").write_bytes(made[kind])
    elif kind == "folder":
        (folder / "bad").mkdir()
    before = contents(folder)
    done = weave("bad", "-o", "out.wgsl", "--reflect", cwd=folder)
    assert done.returncode == 1
    assert done.stderr.startswith("error: ")
    assert "bad" in done.stderr
    assert contents(folder) == before


def test_an_output_is_replaced_and_not_rewritten(folder):
    (folder / "out.wgsl").chmod(0o640)
    with (folder / "out.wgsl").open() as reader:
        assert weave("in.spvasm", "-o", "out.wgsl", cwd=folder).returncode == 0
        assert reader.read() == "old"
    assert "fn main" in (folder / "out.wgsl").read_text()
    assert stat.S_IMODE((folder / "out.wgsl").stat().st_mode) == 0o640
    assert sorted(contents(folder)) == ["in.spvasm", "out.wgsl"]


def test_a_link_is_written_through(folder):
    (folder / "link.wgsl").symlink_to("out.wgsl")
    assert weave("in.spvasm", "-o", "link.wgsl", cwd=folder).returncode == 0
    assert (folder / "link.wgsl").is_symlink()
    assert "fn main" in (folder / "out.wgsl").read_text()


def test_no_output_changes_if_one_does_not_fit(folder):
    """A limit on file size stands in for a full disk. Only the page is larger."""
    before = contents(folder)
    done = subprocess.run(
        [weave_path(), "in.spvasm", "-o", "out.wgsl", "--source-map", "--html"],
        cwd=folder,
        capture_output=True,
        check=False,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (8192, 8192)),
    )
    assert done.returncode == 1
    assert b"cannot write `out.wgsl.html`" in done.stderr
    assert contents(folder) == before


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_standard_output_on_a_full_disk(folder):
    with open("/dev/full", "w") as full:
        command = [weave_path(), "in.spvasm", "-o", "-", "--format=wgsl"]
        done = subprocess.run(command, cwd=folder, stdout=full, stderr=subprocess.PIPE, check=False)
    assert (done.returncode, done.stderr) == (1, b"error: cannot write to standard output: No space left on device\n")


def test_a_closed_pipe(folder):
    reader, writer = os.pipe()
    os.close(reader)
    before = contents(folder)
    command = [weave_path(), "in.spvasm", "-o", "-", "--format=wgsl", "--reflect=r.json"]
    done = subprocess.run(command, cwd=folder, stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"error: cannot write to standard output: Broken pipe\n")
    assert contents(folder) == before


def test_a_named_pipe_is_written_in_place(folder):
    os.mkfifo(folder / "pipe.wgsl")
    with subprocess.Popen([weave_path(), "in.spvasm", "-o", "pipe.wgsl"], cwd=folder):
        assert "fn main" in (folder / "pipe.wgsl").read_text()
    assert (folder / "pipe.wgsl").is_fifo()


def test_a_folder_that_does_not_exist(folder):
    done = weave("in.spvasm", "-o", "no/out.wgsl", cwd=folder)
    assert (done.returncode, done.stderr) == (1, "error: cannot write `no/out.wgsl`: No such file or directory\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("-o in.spvasm", "would replace the input"),
        ("-o sub/../in.spvasm", "would replace the input"),
        ("-o link.wgsl", "would replace the input"),
        ("-o out.wgsl --source-map=in.spvasm", "would replace the input"),
        ("--out-dir . --format=spvasm", "would replace the input"),
        ("-o new.wgsl --reflect=./new.wgsl", "would both be written"),
        ("-o - --format=wgsl --reflect=-", "would both be written"),
        ("sub/in.spv --out-dir new --format=wgsl", "`in.spvasm` and `sub/in.spv` would both become `new/in.wgsl`"),
    ],
)
def test_outputs_that_clash_are_refused_before_any_is_written(folder, arguments, message):
    (folder / "sub").mkdir()
    (folder / "sub/in.spv").write_bytes(assemble(SIMPLE))
    (folder / "link.wgsl").symlink_to("in.spvasm")
    before = contents(folder)
    done = weave("in.spvasm", *arguments.split(), cwd=folder)
    assert done.returncode == 2
    assert message in done.stderr
    assert contents(folder) == before
    assert not (folder / "new").exists()


def test_paths_with_spaces_and_other_scripts(tmp_path):
    name = "mön 100% 漢字.v2"
    (tmp_path / f"{name}.spvasm").write_bytes(located_shader())
    done = weave(f"{name}.spvasm", "--out-dir", name, "--format=wgsl", "--source-map", "--html", cwd=tmp_path)
    assert done.returncode == 0
    assert sorted(contents(tmp_path / name)) == [f"{name}.wgsl{suffix}" for suffix in ("", ".html", ".map")]
