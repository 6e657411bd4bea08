"""The decoders in generated TypeScript and Rust print what the command prints."""

import json
from functools import cache

import pytest

from harness import weave
from harness.tools import ROOT, find_tool, run_tool

from . import synthetic

HERE = ROOT / "test/log"
CODE = ROOT / "host/code"


@cache
def cases():
    return {
        "numbers": synthetic.numbers(),
        "summaries": [synthetic.mixed(*sizes) for sizes in [(1, 1), (2, 9), (6, 6), (40, 40), (40, 3), (7, 1)]],
        "damage": synthetic.damaged(),
    }


def all_cases():
    return [case for group in cases().values() for case in group]


def in_groups(results):
    rest = iter(results)
    return {name: [next(rest) for _ in group] for name, group in cases().items()}


@pytest.fixture(scope="module")
def command(tmp_path_factory):
    folder = tmp_path_factory.mktemp("command")

    def decode(case):
        (folder / "shader.json").write_text(case.reflection())
        (folder / "log.bin").write_bytes(case.buffer)
        done = weave("decode", "--message-format=human", "shader.json", "log.bin", cwd=folder)
        if done.returncode:
            return [done.stderr.split("\n")[0].removeprefix("error: ")]
        return [done.stdout, weave("decode", "--all", "shader.json", "log.bin", cwd=folder).stdout]

    return in_groups(map(decode, all_cases()))


@pytest.fixture(scope="module")
def run_script(tmp_path_factory):
    folder = tmp_path_factory.mktemp("typescript")
    options = ["--ignoreConfig", "--strict", "--target", "es2022", "--module", "node16", "--outDir", folder]
    run_tool([find_tool(str(ROOT / "test/node_modules/.bin/tsc")), *options, CODE / "log.ts"])

    def run(script, given, *node_flags, **options):
        listed = [{"table": case.table, "buffer": case.buffer.hex(), **options} for case in given]
        (folder / "cases.json").write_text(json.dumps(listed))
        return json.loads(
            run_tool([find_tool("node"), *node_flags, HERE / script, folder / "log.js", folder / "cases.json"])
        )

    return run


@pytest.fixture(scope="module")
def typescript(run_script):
    return in_groups(run_script("print_logs.cjs", all_cases()))


def rust_text(text):
    return '"' + "".join(f"\\u{{{ord(character):x}}}" for character in text) + '"'


def rust_piece(piece):
    if isinstance(piece, str):
        return f"Piece::Text({rust_text(piece)})"
    precision = f"Some({piece['precision']})" if "precision" in piece else "None"
    return (
        f"Piece::Value(Value {{ conversion: '{piece['conversion']}', bits: {piece['bits']}, "
        f"components: {piece.get('components', 1)}, flags: {rust_text(piece.get('flags', ''))}, "
        f"width: {piece.get('width', 0)}, precision: {precision} }})"
    )


def rust_site(site):
    frames = ", ".join(
        f"Frame {{ function: {rust_text(each['function'])}, file: {rust_text(each['file'])}, "
        f"line: {each['line']}, column: {each['column']} }}"
        for each in site["frames"]
    )
    return (
        f"Site {{ kind: Kind::{site['kind'].title()}, is_fragment: {json.dumps(site['stage'] == 'fragment')}, "
        f"message: &[{', '.join(map(rust_piece, site['message']))}], frames: &[{frames}] }}"
    )


def rust_table(table):
    sites = ", ".join(map(rust_site, table["sites"]))
    return f"Table {{ id: {table['id']}, argument_words: {table['argumentWords']}, sites: &[{sites}] }}"


@pytest.fixture(scope="module")
def rust(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rust")
    literals = [rust_table(case.table) for case in all_cases()]
    tables = list(dict.fromkeys(literals))
    for index, case in enumerate(all_cases()):
        (folder / f"{index}.bin").write_bytes(case.buffer)
    (folder / "main.rs").write_text(f"""
        pub mod log {{ {(CODE / "log.rs").read_text()} }}
        use log::*;
        const TABLES: &[Table] = &[{", ".join(tables)}];
        fn main() {{
            let folder = std::env::args().nth(1).unwrap();
            for (index, table) in {[tables.index(literal) for literal in literals]}.into_iter().enumerate() {{
                match decode(&TABLES[table], &std::fs::read(format!("{{folder}}/{{index}}.bin")).unwrap()) {{
                    Ok(log) => print!("{{log}}\\x01{{log:#}}\\0"),
                    Err(error) => print!("{{error}}\\0"),
                }}
            }}
        }}
    """)
    run_tool([find_tool("clippy-driver"), "--edition=2021", "-Dwarnings", folder / "main.rs", "-o", folder / "main"])
    return in_groups(result.split("\1") for result in run_tool([folder / "main", folder]).decode().split("\0"))


@pytest.mark.parametrize("group", ["numbers", "summaries", "damage"])
@pytest.mark.parametrize("language", ["typescript", "rust"])
def test_it_prints_what_the_command_prints(request, command, language, group):
    assert {len(result) for result in command[group]} == ({1, 2} if group == "damage" else {2})
    for given, expected in zip(request.getfixturevalue(language)[group], command[group], strict=True):
        assert len(given) == len(expected), (given, expected)
        for lines in zip("\n".join(given).split("\n"), "\n".join(expected).split("\n"), strict=True):
            assert lines[0] == lines[1]


SOURCE_MAP = {"sources": ["src/lib.rs", "src/util.rs"], "sourcesContent": ["fn main() {} // 🦀", "fn at() {}"]}


def test_the_console_gets_text_and_a_stack_that_leads_to_the_source(run_script):
    case = synthetic.mixed(7, 1)
    entries = run_script("watch_console.cjs", [case], sourceMap=SOURCE_MAP)
    assert sorted(entry["type"] for entry in entries) == ["error"] * 3 + ["log"] * 2 + ["warning"]
    [[summary, _]] = run_script("print_logs.cjs", [case])
    for entry in entries:
        assert entry["arguments"][0] == "%s"
        assert entry["arguments"][1] + "\n" in summary
    [panic] = [entry for entry in entries if "the index is" in entry["arguments"][1]]
    assert panic["stack"] == [
        ["demo::at", "src/util.rs", 13, 9, "fn at() {}"],
        ["demo::main", "src/lib.rs", 42, 21, "fn main() {} // 🦀"],
    ]


def test_a_page_that_forbids_eval_gets_the_same_text(run_script):
    case = synthetic.mixed(7, 1)
    linked = run_script("watch_console.cjs", [case], sourceMap=SOURCE_MAP)
    plain = run_script("watch_console.cjs", [case], "--disallow-code-generation-from-strings", sourceMap=SOURCE_MAP)
    assert plain == [{**entry, "stack": []} for entry in linked]
