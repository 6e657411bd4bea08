"""No flag is lost or ignored in silence."""

import pytest

from harness import weave
from reports import SIMPLE


def run(folder, *flags, output="out.wgsl", module=SIMPLE):
    (folder / "in.spvasm").write_text(module)
    return weave("in.spvasm", *flags, "-o", output, cwd=folder)


@pytest.mark.parametrize(
    "text",
    [
        "--remap-path-prefix=/home/o'x=~\n--no-source-text\n",
        "--remap-path-prefix=/home/o'x=~\n--no-source-text\n--remap-path-prefix=/srv/o'x=\n",
        "--remap-path-prefix=/home/o'x=~ --no-source-text --remap-path-prefix=/srv/o'x=",
        '--entry-point="main',
    ],
)
def test_an_open_quote_in_a_flag_file(tmp_path, text):
    (tmp_path / "flags").write_text("# it's a comment\n" + text)
    done = run(tmp_path, "-Oconfig=flags")
    assert done.returncode == 2
    assert "a quote is left open in line 2 of the flag file `flags`" in done.stderr
    assert not (tmp_path / "out.wgsl").exists()


def test_one_quote_inside_the_other(tmp_path):
    (tmp_path / "flags").write_text('''--remap-path-prefix="/home/o'x - 2=~"''')
    assert "no path starts with `/home/o'x - 2`" in run(tmp_path, "-Oconfig=flags").stderr


def test_a_flag_file_in_utf_16_without_its_mark(tmp_path):
    (tmp_path / "flags").write_text("--no-source-text", encoding="utf-16-le")
    done = run(tmp_path, "-Oconfig=flags")
    assert done.returncode == 2
    assert "byte order mark" in done.stderr


@pytest.mark.parametrize(
    ("flag", "output"),
    [
        ("--lower-abort", "out.spv"),
        ("--lower-abort=debug-printf", "out.wgsl"),
        ("--remap-path-prefix=/nowhere=x", "out.spv"),
        ("--flip-y", "out.wgsl"),
        ("--wgsl-target=wgpu", "out.spv"),
        ("--push-constants=immediate", "out.spvasm"),
    ],
)
def test_a_flag_that_changes_nothing_says_so(tmp_path, flag, output):
    done = run(tmp_path, flag, output=output)
    assert done.returncode == 0
    assert f"warning: `{flag.partition('=')[0]}` changes nothing" in done.stderr


def test_the_steps_of_a_recipe_do_not(tmp_path):
    assert run(tmp_path, "--legalize-rust-gpu", "--entry-point=main", output="out.spv").stderr == ""


@pytest.mark.parametrize("flag", ["--structurize", "--eliminate-dead-const"])
def test_print_all_sends_no_escape_code(tmp_path, flag):
    module = SIMPLE.replace("%void =", 'OpName %main "a\x1b[2Jb\x07"\n%void =')
    trace = run(tmp_path, "--print-all", flag, output="out.spv", module=module).stderr
    assert '"a\u241b[2Jb\u2407"' in trace
    assert "\x1b" not in trace
