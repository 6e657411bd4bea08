"""--typescript and --rust as flags of the command."""

import pytest

from harness import ROOT, weave

GRADIENT = ROOT / "examples/gradient.spvasm"


@pytest.mark.parametrize(("flag", "extension"), [("--typescript", "ts"), ("--rust", "rs")])
def test_the_file_is_named_or_lies_beside_the_output(flag, extension, tmp_path):
    assert weave(GRADIENT, "-o", "a.wgsl", flag, cwd=tmp_path).returncode == 0
    assert weave(GRADIENT, "-o", "-", "--format=wgsl", f"{flag}=named", cwd=tmp_path).returncode == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.wgsl", f"a.wgsl.{extension}", "named"]
    code = (tmp_path / "named").read_text()
    assert code == (tmp_path / f"a.wgsl.{extension}").read_text()
    assert (tmp_path / "a.wgsl").read_text() in code


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "a.spv", "--rust"], "`--rust` needs WGSL output"),
        (["-o", "a.wgsl", "--rust=same", "--typescript=same"], "two outputs would both be written to `same`"),
        (["-o", "a.wgsl", "--typescript", "--wgsl-target=wgpu"], "does not take wgpu's WGSL"),
    ],
)
def test_a_refusal_writes_nothing(arguments, message, tmp_path):
    done = weave(GRADIENT, *arguments, cwd=tmp_path)
    assert done.returncode != 0
    assert message in done.stderr
    assert list(tmp_path.iterdir()) == []


def test_a_shader_without_a_pipeline_is_named(tmp_path):
    done = weave(GRADIENT, "-o", "a.wgsl", "--rust", "--entry-point=main_fs", cwd=tmp_path)
    assert done.returncode == 0
    assert "the host code leaves out the fragment shader `main_fs`" in done.stderr
