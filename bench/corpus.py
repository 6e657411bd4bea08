"""Translates every module below FOLDER to WGSL, and reports by group how many Tint and naga accept.

A group is a module's folder. The scope table says what to expect of each module: its lines are MODULE<tab>SCOPE, with
the module's path below FOLDER. A `web` module should translate, a `host` one should given the options that stand for
the application, a `wgpu` one should under --wgsl-target=wgpu (which naga alone judges), and a `none` one should be
refused. Without a table, all are `web`.
The exit status is 1 if any module does otherwise.
"""

import argparse
import hashlib
import os
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import Path

from tables import print_table

import harness

SCOPES = ["web", "host", "wgpu", "none"]
SCOPE_FLAGS = {"host": ["--ignore-point-size", "--storage-format=rgba8unorm"], "wgpu": ["--wgsl-target=wgpu"]}
JUDGES = {"Tint": harness.tint, "naga": harness.naga}
TRANSLATOR = "spirv-weave"
BATCH_SIZE = 64
TIMEOUT_SECONDS = 120


@dataclass
class Module:
    path: Path
    group: str
    scope: str
    wgsl: Path
    complaints: dict[str, str | None] = field(default_factory=dict)
    """What the translator and each judge that saw it said: None if it had no objection."""

    def passed(self, tool: str) -> bool:
        return tool in self.complaints and self.complaints[tool] is None


def find_modules(options: argparse.Namespace) -> list[Module]:
    scopes = {}
    if options.scope_table:
        rows = (line.split("\t") for line in options.scope_table.read_text().splitlines())
        scopes = {row[0]: row[1] for row in rows if len(row) > 1 and row[1] in SCOPES}
    modules = []
    for path in sorted(path for path in options.folder.rglob("*") if path.suffix in (".spv", ".spvasm")):
        relative = path.relative_to(options.folder)
        group, scope = str(relative.parent), scopes.get(str(relative), "web")
        if (
            scope in (options.scope or SCOPES)
            and any(fnmatch(group, pattern) for pattern in options.group or ["*"])
            and any(re.search(pattern, path.name) for pattern in options.name or [""])
        ):
            modules.append(Module(path.absolute(), group, scope, options.out_dir / relative.with_suffix(".wgsl")))
    return modules


def run_translator(arguments: Sequence[str | Path]) -> str | None:
    try:
        done = subprocess.run([harness.weave_path(), *arguments], capture_output=True, timeout=TIMEOUT_SECONDS)
    except subprocess.TimeoutExpired:
        return "timed out"
    if done.returncode < 0:
        return f"crashed with signal {-done.returncode}"
    return done.stderr.decode(errors="replace") if done.returncode else None


def translate(batch: Sequence[Module], flags: Sequence[str]) -> None:
    """The modules share a group and a scope. Each that fails is run again alone, so that its fate is its own."""
    flags = [*SCOPE_FLAGS.get(batch[0].scope, []), *flags]
    folder = batch[0].wgsl.parent
    folder.mkdir(parents=True, exist_ok=True)
    for module in batch:
        module.wgsl.unlink(missing_ok=True)
    run_translator([*flags, *(module.path for module in batch), "--out-dir", folder, "--format=wgsl", "-j", "1"])
    for module in batch:
        done = module.wgsl.exists()
        module.complaints[TRANSLATOR] = None if done else run_translator([*flags, module.path, "-o", module.wgsl])


def batches(modules: Iterable[Module]) -> list[list[Module]]:
    alike = defaultdict(list)
    for module in modules:
        alike[module.group, module.scope].append(module)
    return [same[i : i + BATCH_SIZE] for same in alike.values() for i in range(0, len(same), BATCH_SIZE)]


def remembering(judge: Callable[[str], str | None], cache: Path) -> Callable[[str], str | None]:
    """`judge`, not asked again about a text that it has accepted. A complaint may be a time-out, so none is kept."""
    cache.mkdir(parents=True, exist_ok=True)

    def verdict(wgsl: str) -> str | None:
        entry = cache / hashlib.sha256(wgsl.encode()).hexdigest()
        if entry.exists():
            return None
        complaint = judge(wgsl)
        if complaint is None:
            entry.touch()
        return complaint

    return verdict


def judge_version(name: str) -> str:
    if name == "Tint":
        identity = (harness.ROOT / "test/package-lock.json").read_bytes()
    else:
        identity = harness.tools.run_tool([harness.tools.find_tool("naga"), "--version"])
    return hashlib.sha256(identity).hexdigest()[:12]


def judge_all(name: str, modules: Sequence[Module], cache: Path, pool: ThreadPoolExecutor) -> None:
    judged = [m for m in modules if m.passed(TRANSLATOR) and (name == "naga" or m.scope != "wgpu")]
    judge = remembering(JUDGES[name], cache / f"{name}-{judge_version(name)}")
    for module, complaint in zip(judged, pool.map(lambda m: judge(m.wgsl.read_text()), judged), strict=True):
        module.complaints[name] = complaint


def cause(tool: str, complaint: str) -> str:
    """The gist of a complaint, without the names and numbers that differ from module to module."""
    lines = [line.strip() for line in re.sub(r"\x1b\[[0-9;]*m", "", complaint).splitlines() if line.strip()] or [""]
    gist = next((line.partition("error: ")[2] for line in lines if "error: " in line), lines[0])
    if tool == "naga":  # Its first line says which function is invalid, and its last note says why.
        gist = next((line[2:] for line in reversed(lines) if line.startswith("= ")), gist)
    if tool != TRANSLATOR:
        gist = re.sub(r"'[^']*'|\"[^\"]*\"|`[^`]*`", "'...'", gist)
    return re.sub(r"(?<![A-Za-z0-9])\d+", "N", gist)[:160]


def surprises(module: Module) -> list[tuple[str, str]]:
    """The tool and the cause, for each way in which the module did not do as its scope says."""
    if module.scope == "none":
        complaint = module.complaints[TRANSLATOR]
        if complaint is not None and "error" in complaint:
            return []
        return [(TRANSLATOR, cause(TRANSLATOR, complaint or "translated a module whose scope is none"))]
    return [(tool, cause(tool, complaint)) for tool, complaint in module.complaints.items() if complaint is not None]


def print_counts(scope: str, modules: Sequence[Module]) -> None:
    tools = [tool for tool in (TRANSLATOR, *JUDGES) if any(tool in module.complaints for module in modules)]
    groups = {group: [m for m in modules if m.group == group] for group in sorted({m.group for m in modules})}
    rows = [
        [group, len(members), *(sum(module.passed(tool) for module in members) for tool in tools)]
        for group, members in [*groups.items(), ("all", modules)]
    ]
    print_table([f"Scope {scope}", "Modules", "Translated", *(f"{judge} accepts" for judge in tools[1:])], rows)


def print_causes(causes: dict[tuple[str, str], list[Module]], examples: int) -> None:
    for (tool, gist), modules in sorted(causes.items(), key=lambda item: -len(item[1])):
        print(f"{len(modules):5}  {tool}: {gist}")
        for module in sorted(modules, key=lambda module: module.path.stat().st_size)[:examples]:
            print(f"         {module.group}/{module.path.name}")


def parse_options() -> argparse.Namespace:
    build = Path(os.environ.get("WEAVE_BUILD", harness.ROOT / "build"))
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "spirv-weave/verdicts"
    parser = argparse.ArgumentParser(prog="scripts/corpus", description=__doc__)
    parser.add_argument("folder", metavar="FOLDER", type=Path)
    parser.add_argument("-t", "--scope-table", metavar="FILE", type=Path)
    parser.add_argument("-s", "--scope", choices=SCOPES, action="append", help="only this scope; may repeat")
    parser.add_argument("-g", "--group", metavar="GLOB", action="append", help="only these groups; may repeat")
    parser.add_argument("-n", "--name", metavar="REGEX", action="append", help="only these file names; may repeat")
    parser.add_argument("--flags", type=shlex.split, default=[], help="for spirv-weave, as in --flags='-O --flip-y'")
    parser.add_argument("--no-judges", action="store_true", help="only translate")
    parser.add_argument("--examples", metavar="N", type=int, default=2, help="the N smallest modules of each cause")
    parser.add_argument("-j", "--jobs", metavar="N", type=int, default=1)
    parser.add_argument("--out-dir", type=Path, default=build / "corpus", help="for the WGSL and complaints.txt")
    parser.add_argument("--cache", type=Path, default=cache, help="where the judges' verdicts are kept")
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    modules = find_modules(options)
    if not modules:
        sys.exit(f"no module below {options.folder} matches")

    with ThreadPoolExecutor(options.jobs) as pool:
        list(pool.map(lambda batch: translate(batch, options.flags), batches(modules)))
        for name in [] if options.no_judges else JUDGES:
            try:
                judge_all(name, modules, options.cache, pool)
            except harness.MissingTool as error:
                print(f"{name} was left out: {error}", file=sys.stderr)

    for scope in SCOPES:
        if in_scope := [module for module in modules if module.scope == scope]:
            print_counts(scope, in_scope)
    causes = defaultdict(list)
    for module in modules:
        for surprise in surprises(module):
            causes[surprise].append(module)
    print_causes(causes, options.examples)

    log = options.out_dir / "complaints.txt"
    complaints = [(m, tool, text) for m in modules for tool, text in m.complaints.items() if text is not None]
    log.write_text("".join(f"== {m.group}/{m.path.name}: {tool}\n{text}\n" for m, tool, text in complaints))
    print(f"The WGSL is in {options.out_dir}, and every complaint in {log.name} there.")
    return 1 if causes else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (harness.HarnessError, OSError) as error:
        sys.exit(f"error: {error}")
