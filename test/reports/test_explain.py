"""`explain` and `check`, on the real messages of naga and Dawn."""

import json
import re
import subprocess
import sys

import pytest

from harness import weave, weave_path
from harness.tools import find_tool
from reports import GEOMETRY, HOSTILE, MARKERS, located_shader, node, wgsl_position
from reports.shaders import CALL_LINE, OWN


class Shader:
    """A translated shader in a folder of its own."""

    def __init__(self, folder, *flags, **shape):
        self.folder = folder
        (folder / "in.spvasm").write_bytes(located_shader(**shape))
        assert weave("in.spvasm", "-o", "out.wgsl", "--source-map", *flags, cwd=folder).returncode == 0
        self.wgsl = (folder / "out.wgsl").read_text()

    def position(self, marker):
        return "{}:{}".format(*wgsl_position(self.wgsl, f"{marker.constant}u"))

    def broken(self, marker, replacement):
        """Keeps every column where it is."""
        assert len(replacement) == len("1001u")
        (self.folder / "out.wgsl").write_text(self.wgsl.replace(f"{marker.constant}u", replacement))
        return self.folder / "out.wgsl"

    def explain(self, *arguments, log=None):
        return weave("explain", "out.wgsl.map", *arguments, cwd=self.folder, stdin=log)


def naga_message(path):
    done = subprocess.run([find_tool("naga"), path], capture_output=True, encoding="utf-8", check=False)
    assert done.returncode != 0
    return done.stderr


def places(text):
    return re.findall(r"^ *--> (.*)$", text, re.MULTILINE)


def test_a_position_shows_its_snippet_its_frames_and_the_users_code(tmp_path):
    shader = Shader(tmp_path, "--remap-path-prefix=/build/alice/demo=", frames=True)
    marker = MARKERS[3]
    done = shader.explain(shader.position(marker))
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.splitlines() == [
        f"note: `out.wgsl:{shader.position(marker)}` comes from `mix::mix`",
        f" --> {marker.place}",
        "  |",
        "2 |     /* 漢字 */ x = step(x, 1004); //",
        "  |                    ^^^^^^^^^^^^^",
        "  = note: inlined into `demo::shade` at src/lib.rs:5:9",
        "note: in your own code",
        " --> src/lib.rs:5:9",
        "  |",
        "5 |     x = mix(x);",
        "  |         ^^^^^^",
    ]


def test_the_users_code_is_a_guess_where_no_frame_proves_it(tmp_path):
    shader = Shader(tmp_path)
    done = shader.explain(shader.position(MARKERS[4]))
    assert places(done.stdout) == [MARKERS[4].place, f"{OWN}:{CALL_LINE}:9"]
    assert "a guess" in done.stdout


@pytest.mark.parametrize(
    ("position", "status", "message"),
    [("1", 1, "has no source location"), ("9999:1", 1, "is outside"), ("0", 2, "not a position"), ("3:x", 2, "not a")],
)
def test_a_position_without_a_source(tmp_path, position, status, message):
    done = Shader(tmp_path).explain(position)
    assert (done.returncode, done.stdout) == (status, "")
    assert message in done.stderr


@pytest.mark.parametrize("marker", MARKERS, ids=lambda marker: marker.constant)
def test_naga_finds_a_planted_fault_and_we_its_line(tmp_path, marker):
    shader = Shader(tmp_path, frames=True)
    done = shader.explain(log=naga_message(shader.broken(marker, "nope_")))
    assert done.stdout.startswith("error: no definition in scope for identifier")
    assert places(done.stdout)[0] == marker.place


def test_a_fault_inside_a_function_that_naga_marks_whole(tmp_path):
    shader = Shader(tmp_path)
    log = naga_message(shader.broken(MARKERS[3], "1004i"))
    assert places(shader.explain(log=log).stdout)[0] == MARKERS[3].place


@pytest.mark.parametrize("marker", [MARKERS[1], MARKERS[4]], ids=lambda marker: marker.constant)
def test_dawn_finds_a_planted_fault_and_we_its_line(tmp_path, marker):
    shader = Shader(tmp_path)
    done = shader.explain(log=node("dawn_message.cjs", shader.broken(marker, "nope_")))
    assert done.stdout.startswith("error: unresolved value 'nope_'")
    assert places(done.stdout)[0] == marker.place


@pytest.mark.parametrize(
    "arguments",
    [["out.wgsl.map", "out.wgsl:{}"], ["out.wgsl.map", r"C:\a\out.wgsl:{}:"], ["out.wgsl", ":{}"], ["out.wgsl:{}"]],
)
def test_a_place_is_taken_as_compilers_write_it(tmp_path, arguments):
    position = Shader(tmp_path).position(MARKERS[1])
    done = weave("explain", *(each.format(position) for each in arguments), cwd=tmp_path)
    assert places(done.stdout) == [MARKERS[1].place]


def test_a_bare_place_in_a_log(tmp_path):
    shader = Shader(tmp_path)
    done = shader.explain(log=f"started at 12:30:45\n    at out.wgsl:{shader.position(MARKERS[1])}\n")
    assert places(done.stdout) == [MARKERS[1].place]


def test_compilation_info_as_json_and_as_a_console_prints_it(tmp_path):
    shader = Shader(tmp_path)
    info = node("dawn_message.cjs", shader.broken(MARKERS[1], "nope_"), "info")
    members = ", ".join(f"{key}: {value!r}" for key, value in info[0].items())
    for log in (
        json.dumps(info),
        json.dumps({"label": "{", "messages": [{"lineNum": 0, "message": "no place"}, *info]}, indent=2),
        f"[INFO:CONSOLE(3)] {json.dumps(info[0], sort_keys=True)}, source: app.js\n",
        f"app.js:3 GPUCompilationMessage {{{members}, …}}\n",
    ):
        done = shader.explain(log=log)
        assert done.stdout.startswith("error: unresolved value 'nope_'\n"), log
        assert places(done.stdout) == [MARKERS[1].place], log


REDRAWINGS = {
    "ascii": lambda log: log.replace("┌─", "-->").translate(str.maketrans("│·╭╰─", "|./\\-")),
    "cp437": lambda log: log.encode().decode("cp437"),
    "latin-1": lambda log: log.encode().decode("latin-1"),
    "question marks": lambda log: log.encode("ascii", "replace").decode(),
    "prefixed": lambda log: "".join(f"web | 12:30:45 {line}" for line in log.splitlines(keepends=True)),
    "quoted": lambda log: "called `Result::unwrap()` on an `Err` value: " + json.dumps(log, ensure_ascii=False),
}


@pytest.mark.parametrize("redraw", REDRAWINGS.values(), ids=REDRAWINGS)
def test_nagas_message_is_read_whatever_it_is_drawn_with(tmp_path, redraw):
    shader = Shader(tmp_path)
    for marker, fault in ((MARKERS[1], "nope_"), (MARKERS[3], "1004i")):
        log = re.sub(r"\x1b\[[0-9;]*m", "", naga_message(shader.broken(marker, fault)))
        done = shader.explain(log=redraw(log))
        assert places(done.stdout)[0] == marker.place
        assert done.stdout.splitlines()[0] == shader.explain(log=log).stdout.splitlines()[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_log_with_several_messages_among_other_lines(tmp_path, encoding):
    shader = Shader(tmp_path)
    log = (
        "error[E0425]: cannot find value\n --> src/main.rs:3:5\nmain.c:3:5: error: not WGSL\n"
        + naga_message(shader.broken(MARKERS[0], "nope_"))
        + f"\x1b[1mother.wgsl:{shader.position(MARKERS[1])} error: of another shader\x1b[0m\n"
        + f"\x1b[1mdir/out.wgsl:{shader.position(MARKERS[2])} \x1b[33mwarning\x1b[0m: from Tint\n"
        + f"Shader validation error: from Firefox\n  ┌─ :{shader.position(MARKERS[5])}\n"
    )
    command = [weave_path(), "explain", "--message-format=json", tmp_path / "out.wgsl.map"]
    output = subprocess.check_output(command, input=log.replace("\n", "\r\n").encode(encoding))
    messages = [json.loads(line) for line in output.splitlines()]
    assert [(each["level"], each["spans"][0]["line_start"]) for each in messages] == [
        ("error", MARKERS[0].line),
        ("warning", MARKERS[2].line),
        ("error", MARKERS[5].line),
    ]
    assert [each["message"] for each in messages[1:]] == ["from Tint", "from Firefox"]


def test_a_log_without_a_position_is_an_error(tmp_path):
    done = Shader(tmp_path).explain(log="thread 'main' panicked at src/main.rs:12:5:\n")
    assert (done.returncode, done.stdout) == (1, "")
    assert "no message with a position" in done.stderr


def test_a_map_without_text_takes_it_from_the_source_root(tmp_path):
    shader = Shader(tmp_path, "--no-source-text", "--remap-path-prefix=/build/alice/demo/src=")
    (tmp_path / "lib.rs").write_text("\nthe second line\n")
    assert "second" not in shader.explain(shader.position(MARKERS[0])).stdout
    assert "2 | the second line" in shader.explain(shader.position(MARKERS[0]), "--source-root=.").stdout


@pytest.mark.parametrize("style", ["--color=never", "--message-format=json"])
def test_hostile_text_stays_text_on_the_terminal(tmp_path, style):
    shader = Shader(tmp_path, comment=HOSTILE[100:])
    log = f":{shader.position(MARKERS[0])} error: {HOSTILE}".encode(errors="surrogateescape")
    shown = subprocess.check_output([weave_path(), "explain", style, tmp_path / "out.wgsl.map"], input=log).decode()
    assert "</script>" in shown
    assert not re.search("[\0-\t\v-\x1f\x7f-\x9f\u2028-\u202e]", shown)


def check(folder, *arguments, module=None):
    (folder / "in.spvasm").write_bytes(module or located_shader())
    return weave("check", "in.spvasm", *arguments, cwd=folder)


def test_check_is_silent_and_writes_nothing_if_all_is_well(tmp_path):
    for command in ([], ["--", find_tool("naga")]):
        done = check(tmp_path, *command)
        assert (done.returncode, done.stderr, done.stdout) == (0, "", "")
    assert [path.name for path in tmp_path.iterdir()] == ["in.spvasm"]


def test_check_explains_what_the_validator_says(tmp_path):
    breaker = (
        "import os, sys; p = sys.argv[2][2:]; t = open(p).read(); open(p, 'w').write(t.replace('1003u', 'nope_'));"
    )
    breaker += "os.execv(sys.argv[1], ['naga', p])"
    done = check(tmp_path, "--", sys.executable, "-c", breaker, find_tool("naga"), "f={}")
    assert done.returncode == 1
    assert places(done.stderr) == [MARKERS[2].place]


def test_check_passes_words_as_they_are_and_shows_a_failure_without_a_position(tmp_path):
    done = check(tmp_path, "--", sys.executable, "-c", "import sys; print(sys.argv[1:]); sys.exit(3)", "$HOME; *")
    assert done.returncode == 1
    assert "failed with exit status 3" in done.stderr
    assert re.search(r"\['\$HOME; \*', '.*/in\.wgsl'\]", done.stderr)


def test_check_does_not_run_the_validator_after_an_error(tmp_path):
    done = check(tmp_path, "--", sys.executable, "-c", "open('ran', 'w')", module=GEOMETRY.encode())
    assert done.returncode == 1
    assert not (tmp_path / "ran").exists()


def test_check_names_a_validator_that_is_missing(tmp_path):
    done = check(tmp_path, "--", "no-such-validator")
    assert done.returncode == 2
    assert "`no-such-validator`" in done.stderr


def test_check_lists_problems_of_different_kinds_each_once_for_each_place(tmp_path):
    module = located_shader().decode()
    module = module.replace("%main_type =", "%double = OpTypeFloat 64\n%main_type =")
    module = module.replace(
        "%x1002 = OpIMul %uint %x1001 %n1002",
        "%a = OpConvertUToF %double %x1001\n%b = OpFAdd %double %a %a\n%x1002 = OpConvertFToU %uint %b",
    )
    module = module.replace(
        "%x1006 = OpIMul %uint %mixed %n1006", "%c = OpReadClockKHR %uint %n3\n%x1006 = OpIMul %uint %mixed %c"
    )
    done = check(tmp_path, module=module.encode())
    assert done.returncode == 1
    assert sorted(places(done.stderr)) == [MARKERS[1].place, MARKERS[5].place]
    assert done.stderr.count("= help: ") == 2
