import os
import shutil
from pathlib import Path

import pytest

from harness import Rejected, assemble, weave_path
from harness.tools import ROOT

from .running import package, run, translate_all


@pytest.fixture(scope="session")
def modules(tmp_path_factory):
    """A folder of binaries: the real modules, the cases, and all below $WEAVE_CORPUS."""
    folder = tmp_path_factory.mktemp("modules")
    for module in (ROOT / "test/rust_gpu/modules").glob("*.spv"):
        shutil.copy(module, folder)
    for case in (ROOT / "test/cases").rglob("*.spvasm"):
        try:
            (folder / f"case-{case.parent.name}-{case.stem}.spv").write_bytes(assemble(case.read_text(), "spv1.4"))
        except Rejected:
            continue  # spirv-as refuses the name of rust-gpu's instruction set.
    corpus = os.environ.get("WEAVE_CORPUS")
    for module in Path(corpus).rglob("*.spv") if corpus else ():
        shutil.copy(module, folder / "-".join(module.relative_to(corpus).parts))
    return folder


@pytest.fixture(scope="session")
def native_outputs(modules, tmp_path_factory):
    outputs = translate_all([weave_path()], modules, tmp_path_factory.mktemp("native"))
    assert sum(name.endswith(".wgsl") for name in outputs) > 100
    return outputs


@pytest.fixture(scope="session")
def node_project(tmp_path_factory):
    """An empty folder, into which the npm package was installed."""
    folder = tmp_path_factory.mktemp("node")
    (folder / "package.json").write_text('{"private": true, "type": "module"}')
    run("npm", "install", "--offline", "--no-audit", "--no-fund", package("spirv-weave-*.tgz"), cwd=folder)
    return folder
