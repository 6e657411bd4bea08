"""Runs clang-tidy on C and C++ sources, in parallel, and remembers each result.

A result is keyed by content alone (the tool, its configuration, the compile command, the source and every header of
ours that it can reach), so it holds for any checkout at any path.
"""

import argparse
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
INCLUDE = re.compile(rb'^\s*#\s*include\s*["<]([^">]+)[">]', re.MULTILINE)
FINDING = re.compile(r"^(?=\S.*: (?:error|warning): )", re.MULTILINE)


class Tidy:
    def __init__(self, build: Path, cache: Path) -> None:
        self.build = build
        self.cache = cache
        entries = json.loads((build / "compile_commands.json").read_text())
        self.commands = {Path(entry["file"]).resolve(): shlex.split(entry["command"]) for entry in entries}
        words = {word for command in self.commands.values() for word in command}
        self.include_roots = [ROOT / "include", *sorted(Path(word[2:]) for word in words if word.startswith("-I"))]
        compiler = next(iter(self.commands.values()))[0]
        self.arguments = ["clang-tidy", "--quiet", f"-p={build}", *(f"--extra-arg={f}" for f in flags_for(compiler))]
        versions = [output_of([tool, "--version"]).splitlines()[:2] for tool in ("clang-tidy", compiler)]
        self.salt = f"{versions} {(ROOT / '.clang-tidy').read_text()}"

    def portable(self, text: str) -> str:
        return text.replace(str(self.build), "<build>").replace(f"{ROOT}/", "")

    def reachable_files(self, source: Path) -> list[Path]:
        files = [source]
        for file in files:
            for name in INCLUDE.findall(file.read_bytes()):
                for folder in (file.parent, *self.include_roots):
                    header = folder / name.decode()
                    if header.is_file() and header.resolve() not in files:
                        files.append(header.resolve())
        return files

    def findings(self, source: Path) -> list[str]:
        key = hashlib.sha256(self.portable(f"{self.salt} {source} {self.commands.get(source)}").encode())
        for file in [*self.reachable_files(source), *source.parent.glob(".clang-tidy")]:
            key.update(hashlib.sha256(file.read_bytes()).digest())
        entry = self.cache / key.hexdigest()
        if entry.exists():
            text = entry.read_text()
        else:
            run = subprocess.run([*self.arguments, source], capture_output=True, text=True, errors="replace")
            text = self.portable(run.stdout)
            if run.returncode != 0 and not text:
                return [f"{source}: error: clang-tidy failed\n{run.stderr}"]
            partial = entry.with_suffix(f".{os.getpid()}")
            partial.write_text(text)
            partial.replace(entry)
        return [finding for finding in FINDING.split(text) if finding]


def output_of(command: list[str]) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def flags_for(compiler: str) -> list[str]:
    """What clang must be told to see the headers that `compiler` sees unasked."""
    flags = ["-Wno-unknown-warning-option", "-Wno-error", f"-I{ROOT / 'include'}"]
    if sysroot := output_of([compiler, "-print-sysroot"]).strip():
        prefix = Path(compiler).resolve().parents[1]
        flags += [f"--sysroot={sysroot}", f"--gcc-toolchain={prefix}", f"-isystem{prefix / 'include'}"]
        flags += [f"--target={output_of([compiler, '-dumpmachine']).strip()}"]
    return flags


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="the folder with compile_commands.json")
    parser.add_argument("--cache", type=Path, required=True, help="where results are kept")
    parser.add_argument("sources", type=Path, nargs="+")
    options = parser.parse_args()

    options.cache.mkdir(parents=True, exist_ok=True)
    tidy = Tidy(options.build.resolve(), options.cache)
    jobs = int(os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or os.cpu_count() or 1)
    reported: set[str] = set()  # A fault in a header is found through every source that includes it.
    with ThreadPoolExecutor(jobs) as pool:
        for findings in pool.map(tidy.findings, (source.resolve() for source in options.sources)):
            for finding in findings:
                if finding not in reported:
                    reported.add(finding)
                    print(finding, end="", flush=True)
    return 1 if reported else 0


if __name__ == "__main__":
    sys.exit(main())
