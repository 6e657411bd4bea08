"""Finds the packages, and runs their commands."""

import os
import subprocess
from pathlib import Path

from harness.tools import ROOT

DIST = Path(os.environ.get("WEAVE_BUILD", ROOT / "build"), "dist")
REAL = ROOT / "test/rust_gpu/modules"
GRADIENT = REAL / "gradient.post-inline.spv"
REFUSED = REAL / "library_f64.post-inline.spv"


def package(pattern):
    [file] = DIST.glob(pattern)
    return file


def run(*command, cwd=None, status=0, stdin=b"", **environment):
    """A variable that is None is unset."""
    env = {name: str(value) for name, value in {**os.environ, **environment}.items() if value is not None}
    done = subprocess.run(command, cwd=cwd, env=env, input=stdin, capture_output=True, timeout=3000, check=False)
    assert status in (None, done.returncode), (done.stdout + done.stderr).decode(errors="replace")
    return done


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def translate_all(command, modules, folder):
    """What the command writes for the modules, by name, and its messages."""
    names = sorted(module.name for module in modules.iterdir())
    flags = ["--format=wgsl", "--source-map", "--reflect", "--out-dir", os.path.relpath(folder, modules)]
    # Windows has room for 32,767 characters in a command line.
    batches = [names[start : start + 200] for start in range(0, len(names), 200)]
    messages = b"".join(run(*command, *flags, *batch, cwd=modules, status=None).stderr for batch in batches)
    return {**contents(folder), "messages": messages}


def differences(ours, theirs):
    return sorted(name for name in {*ours, *theirs} if ours.get(name) != theirs.get(name))


def assert_names_no_folder(binary):
    for folder in (ROOT, DIST.parent, os.environ.get("WEAVE_DEPS", ROOT)):
        assert os.fsencode(folder) not in binary
