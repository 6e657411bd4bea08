"""Each limit of docs/limits.md, with memory capped. Run as a script, this prints the CPU time of each refusal."""

from collections.abc import Callable
from pathlib import Path

import pytest

from generators import oversized as big
from harness.tools import weave_path

ADDED = "1000000 instructions"
NULL = "OpConstantNull"
Maker = Callable[[], bytes]

REFUSED: dict[str, tuple[Maker, str]] = {
    "file size": (lambda: big.shader().ljust((128 << 20) + 4, b"\0"), "limit of 128 MiB"),
    "id bound": (lambda: big.with_id_bound(4_194_305), "limit of 4194304"),
    "largest id bound": (lambda: big.with_id_bound(2**32 - 1), "limit of 4194304"),
    "type nesting": (lambda: big.nested_types(255), "limit of 255 levels"),
    "control-flow nesting": (lambda: big.nested_selections(100_001), "limit of 100000 levels"),
    "array length": (lambda: big.shader(declarations=big.array_of_length(2**31)), "limit of 2147483647 elements"),
    "inlining": (lambda: big.doubling_calls(60, returns_pointer=True), ADDED),
    "decoration groups": (lambda: big.decoration_groups(2000), ADDED),
    "logical copy": (lambda: big.copied_logically(big.structs("A", "%uint", 26), big.structs("B", "%uint", 26)), ADDED),
    "uniform load": (lambda: big.doubling_structs("Uniform", 26), ADDED),
    "load of bytes": (lambda: big.doubling_structs("StorageBuffer", 26, "%Byte", 1), ADDED),
    "store of 64-bit integers": (lambda: big.doubling_structs("StorageBuffer", 26, "%Long", 8, NULL), ADDED),
    "overlapping members": (lambda: big.doubling_structs("StorageBuffer", 60, size=0), "limit of 1000000 parts"),
    "structs of pointers": (lambda: big.held_pointers(big.structs("A", "%Word", 26)), "limit of 65536"),
    "array of pointers": (lambda: big.held_pointers(["%A = OpTypeArray %Word %huge"]), "limit of 65536"),
    "input array": (lambda: big.huge_array("Input"), "limit of 1024 parts"),
    "workgroup array": (lambda: big.huge_array("Workgroup", value=NULL), "takes only 65535"),
    "uniform array": (lambda: big.huge_array("Uniform"), "guarantees only 8192"),
    "array of bytes": (lambda: big.huge_array("StorageBuffer", "%Byte", 1), "guarantees only 8192"),
    "private structs": (lambda: big.nested_types(60, members=2), "guarantees only 15"),
    "output structs": (lambda: big.doubling_structs("Output", 26, value=NULL), "limit of 1024 parts"),
}

NOT_EXPANDED: dict[str, Maker] = {
    "id bound": lambda: big.with_id_bound(4_194_304),
    "type nesting": lambda: big.nested_types(254),
    "types": lambda: big.nested_types(60, members=2),
    "workgroup types": lambda: big.nested_types(60, members=2, storage="Workgroup"),
    "constants": lambda: big.doubling_constants(60),
    "specialization constants": lambda: big.doubling_constants(60, "OpSpecConstantComposite"),
    "calls": lambda: big.doubling_calls(60),
    "null of 64-bit integers": lambda: big.doubling_structs("Private", 26, "%Long", value=NULL),
    "undefined array": lambda: big.huge_array("StorageBuffer", "%Long", 8, "OpUndef"),
}


@pytest.fixture(scope="module", autouse=True)
def _skip_if_sanitized():
    if b"__asan_init" in (command := weave_path().read_bytes()) or b"__tsan_init" in command:
        pytest.skip("a sanitized program reserves more address space than the cap")


@pytest.mark.parametrize("name", REFUSED)
def test_refusal_names_the_limit(name):
    make, limit = REFUSED[name]
    outcome = big.translate_capped(make())
    assert (outcome.status, outcome.output_bytes) == (1, 0), outcome.message
    assert limit in outcome.message


@pytest.mark.parametrize("name", NOT_EXPANDED)
def test_small_module_gives_small_wgsl(name):
    outcome = big.translate_capped(NOT_EXPANDED[name](), ["--reflect", "--allow=large-shader"])
    assert outcome.status == 0, outcome.message
    assert 0 < outcome.output_bytes < 32_000


@pytest.mark.parametrize("make", [big.nested_selections, big.nested_loops])
def test_nesting_far_past_what_wgsl_allows_is_translated(make):
    outcome = big.translate_capped(make(5000))
    assert outcome.status == 0, outcome.message


def test_endless_input_is_refused():
    outcome = big.translate_capped(Path("/dev/zero"))
    assert outcome.status == 1
    assert "limit of 128 MiB" in outcome.message


@pytest.mark.parametrize("megabytes", [60, 80, 100, 120])
def test_running_out_of_memory_is_an_error(megabytes):
    outcome = big.translate_capped(big.doubling_calls(60, returns_pointer=True), cap=megabytes << 20)
    assert (outcome.status, outcome.message) == (1, "error: out of memory\n")


if __name__ == "__main__":
    for title, (maker, _) in REFUSED.items():
        cost = big.translate_capped(maker())
        print(f"{title:26} exit {cost.status}  {cost.cpu_seconds:5.2f} s  at most {cost.peak_bytes / 1e6:.0f} MB")
