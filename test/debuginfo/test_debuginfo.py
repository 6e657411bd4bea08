"""Locations through every form, through spirv-opt, and as their consumers need them."""

import csv
import re
from functools import cache
from pathlib import Path

import pytest

from debuginfo.reader import Call, Debug, DebugView, Located, Op, Place
from harness import ROOT, Buffer, Job, run_on_dawn, run_on_vulkan, spirv_val, transform, translate, weave
from harness.job import pack
from harness.tools import find_tool, run_tool

DUMP = ROOT / "test/cases/debug/custom_inlined.spvasm"
ABORTS = ROOT / "test/cases/debug/aborts.spvasm"
SHIPPED = ROOT / "examples/gradient.spvasm"
FORMS = ["opline", "100", "200"]


def lower(module: bytes | str | Path, *forms: str) -> bytes:
    for form in forms:
        module = transform(module, [f"--lower-debuginfo={form}"])
    assert isinstance(module, bytes)
    return module


def plain_code(view: DebugView) -> list[Located]:
    return [each for each in view.code if not (each.opcode == Op.ExtInst and each.operands[1] in view.records)]


def lines(binary: bytes) -> list[tuple[int, tuple[int, ...], tuple[str, int] | None]]:
    code = [each for each in plain_code(DebugView(binary)) if each.opcode != Op.FunctionEnd]
    return [(each.opcode, each.operands, each.place and (each.place.file, each.place.line)) for each in code]


def expected_rows() -> list[dict[str, str]]:
    table = DUMP.with_suffix(".expected.tsv").read_text(encoding="utf-8").splitlines()
    return list(csv.DictReader((line for line in table if not line.startswith("#")), delimiter="\t"))


def rows_of(view: DebugView) -> list[Located]:
    """The table has the instructions with a result, and the store."""
    return [each for each in view.code if each.opcode < Op.LoopMerge and each.opcode != Op.FunctionEnd]


def expected_calls(row: dict[str, str], columns: bool) -> tuple[Call, ...]:
    frames = re.findall(r"(\S+)@(\S+):(\d+):(\d+)", row["call_stack"])
    return tuple(
        (name, Place(file, int(line), int(column) if columns else None)) for name, file, line, column in frames
    )


@pytest.mark.parametrize(
    "forms", [["opline"], ["100"], ["200"], ["200", "100"], ["200", "200"], ["100", "opline"]], ids="-".join
)
def test_the_dump_gives_its_table(forms: list[str]) -> None:
    for row, actual in zip(expected_rows(), rows_of(DebugView(lower(DUMP, *forms))), strict=True):
        place = None
        if row["file"] != "-":
            shift = int(row["byte_column"]) - int(row["column"])
            has_end = forms[-1] != "opline" and row["opcode"] != "OpFunction"
            end = (int(row["end_line"]), int(row["end_column"]) + shift) if has_end else None
            place = Place(row["file"], int(row["line"]), int(row["byte_column"]), end)
        assert actual.place == place, row["inst"]
        assert actual.calls == (() if forms[-1] == "opline" else expected_calls(row, forms[-1] == "200")), row["inst"]


def test_without_a_flag_the_custom_set_goes_out_again() -> None:
    output = transform(DUMP)
    assert any(name.startswith("Rust.rustc_codegen_spirv.0_10_0.") for name in DebugView(output).imports.values())
    assert transform(output) == output
    assert [(each.place, each.calls) for each in DebugView(lower(output, "200")).code] == [
        (each.place, each.calls) for each in DebugView(lower(DUMP, "200")).code
    ]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("source", [DUMP, SHIPPED], ids=lambda path: path.stem)
def test_converting_our_output_again_changes_nothing(source: Path, form: str) -> None:
    once = lower(source, form)
    assert lower(once, form) == once
    assert transform(once) == once


def test_a_shipped_module_comes_back_with_its_lines_and_text() -> None:
    original = transform(SHIPPED, ["--legalize-rust-gpu"])
    assert spirv_val(lower(original, "100")) is None
    back = lower(original, "100", "200", "opline")
    assert lines(back) == lines(original)
    assert DebugView(back).texts == DebugView(original).texts
    assert b"non_semantic" not in back


def test_the_100_form_describes_the_module() -> None:
    binary = transform(DUMP, ["--legalize-rust-gpu", "--lower-debuginfo=100"])
    assert spirv_val(binary, "vulkan1.2") is None
    view = DebugView(binary)
    assert list(view.imports.values()) == ["NonSemantic.Shader.DebugInfo.100"]
    assert [view.numbers[unit[3]] for unit in view.all(Debug.CompilationUnit)] == [13]
    assert [view.scope_path(entry[0]) for entry in view.all(Debug.EntryPoint)] == [("main_cs",)]
    assert {view.strings[variable[0]] for variable in view.all(Debug.GlobalVariable)} == {"id", "data", "out"}
    assert view.texts == DebugView(transform(DUMP)).texts


@cache
def glsl_with_records() -> bytes:
    source = ROOT / "test/debuginfo/scopes.comp"
    command = [
        find_tool("glslangValidator"),
        "--quiet",
        "-gVS",
        "--target-env",
        "vulkan1.1",
        source,
        "-o",
        "/dev/stdout",
    ]
    return run_tool(command)


@pytest.mark.parametrize("name", ["dump", "aborts", "shipped", "glsl"])
def test_the_100_form_suits_its_consumers(name: str) -> None:
    source = glsl_with_records() if name == "glsl" else {"dump": DUMP, "aborts": ABORTS, "shipped": SHIPPED}[name]
    view = DebugView(transform(source, ["--legalize-rust-gpu", "--lower-debuginfo=100"]))
    line_markers = [(scope, index) for number, scope, index in view.markers if number == Debug.Line]
    assert line_markers and all(scope for scope, _ in line_markers)
    assert all(each.scope for each in view.code if each.opcode == Op.ExtInst)
    prologue = (Op.Function, Op.FunctionParameter, Op.Variable)
    for index, each in enumerate(view.code[1:], 1):
        if view.code[index - 1].opcode in prologue and each.opcode not in prologue:
            assert index in (at for _, at in line_markers)


def module_with_source(pieces: list[str], line: int, column: int = 0, name: str = "src/lib.rs") -> str:
    continued = "".join(f'OpSourceContinued "{piece}"\n' for piece in pieces[1:])
    text = f'OpSource Unknown 0 %file "{pieces[0]}"\n{continued}' if pieces else ""
    return f"""OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
%file = OpString "{name}"
{text}
%void = OpTypeVoid
%fn = OpTypeFunction %void
%main = OpFunction %void None %fn
%start = OpLabel
OpLine %file {line} {column}
OpReturn
OpFunctionEnd
"""


def test_long_text_is_continued_at_line_breaks() -> None:
    text = "".join(f"// line {number} of a long file\n" for number in range(20_000))
    pieces = [text[at : at + 60_000] for at in range(0, len(text), 60_000)]
    binary = lower(module_with_source(pieces, 19_999), "100")
    assert spirv_val(binary) is None
    for output in (binary, lower(binary, "200"), lower(binary, "opline")):
        written = DebugView(output).texts["src/lib.rs"]
        assert len(written) == 3 and "".join(written) == text
        assert all(piece.endswith("\n") for piece in written)


@pytest.mark.parametrize(("line", "column", "name"), [(9, 0, "src/lib.rs"), (1, 40, "shader.glsl")])
def test_text_that_does_not_reach_a_location_stays_out_of_the_records(line: int, column: int, name: str) -> None:
    binary = lower(module_with_source(["fn main() {\n"], line, column, name), "100")
    assert spirv_val(binary) is None
    assert [len(source) for source in DebugView(binary).all(Debug.Source)] == [1]


@pytest.mark.parametrize(
    ("text", "cell", "byte"),
    [
        ("\tx", 4, 2),
        ("é x", 2, 4),
        ("漢字x", 4, 7),
        ("🦀x", 2, 5),
        ("e\u0301x", 1, 4),
        ("ab", 2, 3),
        ("ab", 9, 3),
        ("", 7, 8),
    ],
)
def test_cells_become_bytes(text: str, cell: int, byte: int) -> None:
    module = module_with_source([text] if text else [], 1, cell)
    assert spirv_val(lower(module, "100")) is None
    for form in FORMS:
        assert DebugView(lower(module, form, form)).code[1].place.column == byte
    assert DebugView(transform(module)).code[1].place.column == cell


def test_the_columns_of_other_producers_stay() -> None:
    assert DebugView(lower(module_with_source(["\tx = 1;"], 1, 4, "a.glsl"), "100")).code[1].place.column == 4


@pytest.mark.parametrize("form", FORMS)
def test_text_and_paths_can_be_withheld(form: str) -> None:
    flags = ["--legalize-rust-gpu", f"--lower-debuginfo={form}"]
    binary = transform(DUMP, [*flags, "-O", "--no-source-text", "--remap-path-prefix=src=crate"])
    assert b"macro_rules" not in binary and b"src/" not in binary
    # The column after a two-byte character was converted while the text was there.
    assert ("crate/util.rs", 7, 14) in {
        (at.file, at.line, at.column) for each in DebugView(binary).code if (at := each.place)
    }
    assert b"macro_rules" not in transform(transform(DUMP, flags), ["--no-source-text"])


def printed(source: Path, *flags: str) -> set[str]:
    binary = transform(source, [*flags, "--lower-abort=debug-printf", "--legalize-rust-gpu", "--validate"])
    return {text for text in DebugView(binary).strings.values() if "[Rust" in text}


@pytest.mark.parametrize("flags", [[], ["--structurize"], ["--lower-debuginfo=100"]], ids=str)
def test_a_panic_prints_its_message_and_backtrace(flags: list[str]) -> None:
    outermost = "demo::main_cs\n        called at src/100%%.rs:2:1\n      by main()\n"
    assert printed(ABORTS, *flags) == {
        "\n[Rust panicked at src/100%%.rs:7:20]\n index out of bounds: the len is %u but the index is %u\n      in "
        + outermost,
        "\n[Rust panicked at src/100%%.rs:19:5]\n attempt to divide by zero\n"
        "      in demo::divide\n        called at src/100%%.rs:15:5\n"
        "      by demo::ratio\n        called at src/100%%.rs:11:14\n      by " + outermost,
    }


def variable_scopes(binary: bytes) -> dict[str, set[tuple[tuple[str | int, ...], ...]]]:
    """For each local variable that has storage or a value: the scope that declares it, and the scope in force there."""
    view = DebugView(binary)
    scopes: dict[str, set[tuple[tuple[str | int, ...], ...]]] = {}
    for each in view.code:
        if each.opcode == Op.ExtInst and view.records.get(each.operands[1], (0,))[0] == Debug.Declare:
            variable = view.records[each.operands[4]][1]
            scopes.setdefault(view.strings[variable[0]], set()).add(
                (view.scope_path(variable[5]), view.scope_path(each.scope))
            )
    return scopes


def our_passes() -> list[str]:
    section = weave("--help").stdout.partition("Passes, which")[2].partition("From spirv-opt")[0]
    flags = re.findall(r"^  (--pass=[\w-]+|--[\w-]+)", section, re.MULTILINE)
    return [flag for flag in flags if flag not in ("--lower-debuginfo", "--strip-debug", "--strip-nonsemantic")]


def test_records_go_to_200_and_back() -> None:
    original = glsl_with_records()
    back = lower(original, "200", "100")
    assert spirv_val(back) is None
    assert lines(back) == lines(original)
    assert variable_scopes(back) == variable_scopes(original)
    assert set(variable_scopes(back)) == {"x", "y", "p", "inner"}
    assert len(DebugView(back).all(Debug.GlobalVariable)) == len(DebugView(original).all(Debug.GlobalVariable))


def test_records_survive_each_of_our_passes() -> None:
    original = lower(glsl_with_records(), "100")
    flags = our_passes()
    assert len(flags) > 20
    for flag in flags:
        binary = transform(original, [flag])
        assert spirv_val(binary) is None, flag
        if flag != "--pass=remove-nonsemantic-instructions":
            assert variable_scopes(binary) == variable_scopes(original), flag


@pytest.mark.parametrize("flags", [["-O"], ["--inline-entry-points-exhaustive", "--compact-ids"]], ids=str)
def test_records_survive_spirv_opt(flags: list[str]) -> None:
    binary = transform(glsl_with_records(), [*flags, "--lower-debuginfo=100"])
    assert spirv_val(binary) is None
    before = variable_scopes(glsl_with_records())
    assert all(scopes == before[name] for name, scopes in variable_scopes(binary).items())
    jobs = [Job(buffers=[Buffer((0, 0), pack("u32", [5, 0, 0]))])]
    expected = [{(0, 0): pack("u32", [5, 25, 85])}]
    assert run_on_vulkan(binary, jobs) == expected
    assert run_on_dawn(translate(glsl_with_records(), flags), jobs) == expected


@pytest.mark.parametrize("form", [None, "opline"])
def test_a_function_inlined_at_two_lines_has_two_call_stacks(form: str | None) -> None:
    source = lower(glsl_with_records(), form) if form else glsl_with_records()
    view = DebugView(transform(source, ["-O", "--lower-debuginfo=200"]))
    products = [each for each in view.code if each.opcode == Op.IMul]
    assert [each.place.line for each in products] == [8, 8]
    assert [[(name[:5], site.line) for name, site in each.calls] for each in products] == [
        [("scale", 14)],
        [("scale", 20)],
    ]


def test_frames_survive_optimization_in_the_middle_of_a_pipeline() -> None:
    def loads_and_sums(*flags: str) -> set[tuple[int, Place | None, tuple[Call, ...]]]:
        view = DebugView(transform(DUMP, ["--legalize-rust-gpu", *flags, "--lower-debuginfo=200", "--validate"]))
        return {(each.opcode, each.place, each.calls) for each in view.code if each.opcode in (Op.Load, Op.IAdd)}

    assert loads_and_sums("-O", "--structurize", "-Os") == loads_and_sums()
    assert max(len(calls) for _, _, calls in loads_and_sums()) == 3


def test_spirv_opt_flags_alone_give_its_bytes() -> None:
    binary = transform(SHIPPED, ["--legalize-rust-gpu"])
    for flags in (["-O"], ["--strip-debug"]):
        assert transform(binary, flags) == run_tool([find_tool("spirv-opt"), *flags, "-", "-o", "-"], binary)


def test_the_translator_reads_our_200(tmp_path: Path) -> None:
    (tmp_path / "in.spv").write_bytes(lower(ROOT / "test/debuginfo/exported.spvasm", "200"))
    run_tool([find_tool("llvm-spirv-19"), "-r", tmp_path / "in.spv", "-o", tmp_path / "out.bc"])
    text = run_tool([find_tool("llvm-dis-19"), tmp_path / "out.bc", "-o", "-"]).decode()
    assert "DW_LANG_Rust" in text and 'source: "pub fn four_times' in text
    assert '!DISubprogram(name: "demo::twice"' in text
    assert set(re.findall(r"distinct !DILocation\(line: (\d+), column: (\d+)", text)) == {("2", "5"), ("2", "11")}
    assert len(re.findall(r"!DILocation\(line: 6, column: 5, scope: !\d+, inlinedAt:", text)) == 2
