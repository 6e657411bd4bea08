"""Every case in cases/ gives its values on Vulkan, after its passes, and as WGSL on Dawn and wgpu."""

import pytest

from harness import ROOT
from harness.cases import find_cases

CASES = ROOT / "test/cases"


@pytest.mark.parametrize(
    "check",
    [
        pytest.param(check, id=f"{case.path.relative_to(CASES).with_suffix('')}-{name}")
        for case in find_cases([CASES])
        for name, check in case.checks().items()
    ],
)
def test_case(check):
    check()


def test_every_module_has_a_description():
    assert [path for path in CASES.rglob("*.spvasm") if not path.with_suffix(".json").exists()] == []
