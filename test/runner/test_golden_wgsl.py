"""Tint and naga compile every WGSL golden file."""

import re

import pytest

from harness import ROOT, naga, tint

GOLDEN = ROOT / "test/golden"
SUFFIX = ".expected.wgsl"


def judgements():
    for path in sorted(GOLDEN.rglob("*" + SUFFIX)):
        name = str(path.relative_to(GOLDEN)).removesuffix(SUFFIX)
        source = (GOLDEN / f"{name}.spvasm").read_text(encoding="utf-8", errors="replace")
        if not re.search(r"^; *RUN:.*--wgsl-target[= ]wgpu", source, re.MULTILINE):
            yield pytest.param(path, tint, id=f"{name}-tint")
        yield pytest.param(path, naga, id=f"{name}-naga")


@pytest.mark.parametrize(("path", "judge"), list(judgements()))
def test_compiles(path, judge):
    complaint = judge(path.read_text())
    assert complaint is None, complaint
