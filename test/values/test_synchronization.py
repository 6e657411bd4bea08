"""Fences, acquire and release, Volatile and Coherent, and shared vectors: exact, or an error that `--allow` accepts."""

import re
from dataclasses import replace

import pytest

from harness import Job, Rejected, Scalar, naga, run_on_dawn, run_on_vulkan, tint, translate
from harness.job import unpack
from values.glsl import buffer, glsl

PRELUDE = """
#define ID gl_GlobalInvocationID.x
#define LOCAL gl_LocalInvocationIndex
#define IN_BUFFER(ORDER) gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_Semantics##ORDER
#define IN_SHARED(ORDER) gl_ScopeWorkgroup, gl_StorageSemanticsShared, gl_Semantics##ORDER
#define TICKET(COUNTER) atomicAdd(COUNTER, 1u, IN_BUFFER(AcquireRelease))
layout(local_size_x = 64) in;
layout(binding = 0) QUALIFIER buffer B { uint flag, count, sum, data[64], results[64]; };
shared uint local_flag, tile[64];
"""


def kernel(body, qualifier="", declarations=""):
    return glsl("comp", PRELUDE.replace("QUALIFIER", qualifier) + declarations + f"void main() {{ {body} }}")


def assert_accepted(binary, flags=()):
    wgsl = translate(binary, flags).wgsl
    assert tint(wgsl) is None
    assert naga(translate(binary, [*flags, "--wgsl-target=wgpu"]).wgsl) is None
    return wgsl


LOCK = """
  if (subgroupElect()) {
    while (atomicCompSwap(flag, 0u, 1u) != 0u) {}
    memoryBarrierBuffer();
    sum += 1u;
    memoryBarrierBuffer();
    atomicExchange(flag, 0u);
    atomicAdd(count, 1u);
  }"""

REFUSED = {
    "a message with release and acquire": (
        "memory-order",
        "",
        """if (ID == 0u) { sum = 42u; atomicStore(flag, 1u, IN_BUFFER(Release)); }
           else if (atomicLoad(flag, IN_BUFFER(Acquire)) == 1u) results[ID] = sum;""",
    ),
    "a message in workgroup memory": (
        "memory-order",
        "",
        """tile[LOCAL] = 7u; atomicStore(local_flag, 1u, IN_SHARED(Release));
           uint seen = atomicLoad(local_flag, IN_SHARED(Acquire)); results[ID] = seen + tile[0];""",
    ),
    "a flag in the array that it guards": (
        "memory-order",
        "",
        """if (ID == 0u) { data[1] = 42u; atomicStore(data[0], 1u, IN_BUFFER(Release)); }
           else if (atomicLoad(data[0], IN_BUFFER(Acquire)) == 1u) results[ID] = data[1];""",
    ),
    "a lock with fences": ("memory-order", "coherent", LOCK),
    "a lock around stores alone": (
        "memory-order",
        "",
        """if (subgroupElect()) {
             while (atomicExchange(flag, 1u, IN_BUFFER(Acquire)) != 0u) {}
             data[0] = ID; data[1] = ID;
             atomicStore(flag, 0u, IN_BUFFER(Release));
           }""",
    ),
    "the last workgroup reads what all wrote": (
        "memory-order",
        "coherent",
        """data[ID] = ID; memoryBarrierBuffer(); barrier();
           if (LOCAL == 0u) local_flag = atomicAdd(count, 1u);
           barrier();
           if (local_flag == gl_NumWorkGroups.x - 1u) results[LOCAL] = data[63u - LOCAL];""",
    ),
    "a volatile flag with a fence": (
        "memory-order",
        "volatile",
        """if (ID == 0u) { sum = 42u; memoryBarrierBuffer(); flag = 1u; }
           else { for (int i = 0; i < 9 && flag == 0u; ++i) {} results[ID] = sum; }""",
    ),
    "a subgroup barrier while others spin": (
        "subgroup-barrier",
        "",
        """if (gl_SubgroupID == 0u) { subgroupBarrier(); atomicExchange(flag, 1u); }
           else while (atomicOr(flag, 0u) == 0u) {}""",
    ),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_lost_order_is_an_error_until_it_is_allowed(name):
    kind, qualifier, body = REFUSED[name]
    with pytest.raises(Rejected, match=f"--allow={kind} "):
        translate(kernel(body, qualifier))
    assert_accepted(kernel(body, qualifier), [f"--allow={kind}"])


def test_an_order_is_followed_through_calls():
    helpers = """
      void publish(uint value) { sum = value; atomicStore(flag, 1u, IN_BUFFER(Release)); }
      bool is_ready() { return atomicLoad(flag, IN_BUFFER(Acquire)) != 0u; }"""
    with pytest.raises(Rejected, match="has read `flag` relies on what another did to `sum`"):
        translate(kernel("if (ID == 0u) publish(3u); else if (is_ready()) results[ID] = sum;", declarations=helpers))


ACCEPTED = {
    "a counter": ("", "results[TICKET(count)] = data[ID];"),
    "a counter with a limit, in a loop": (
        "",
        "for (uint i = 0u; i < 3u; ++i) { uint at = TICKET(count); if (at < 64u) results[at] = data[i]; }",
    ),
    "two counters in a loop": ("", "while (TICKET(count) < 99u) results[TICKET(sum) & 63u] = 1u;"),
    "a counter between accesses to the invocation's own element": (
        "",
        "data[ID] = ID; uint at = TICKET(count); if (at < 64u) results[at] = data[ID];",
    ),
    "a counter after a barrier that passes the data": (
        "",
        "tile[LOCAL] = ID; barrier(); uint at = TICKET(count); if (at < 64u) results[at] = tile[63u - LOCAL];",
    ),
    "a counter that decides nothing": (
        "coherent",
        "data[ID] = ID; memoryBarrierBuffer(); barrier(); results[atomicAdd(count, 1u)] = data[63u - ID];",
    ),
    "an update by compare-exchange": (
        "",
        """uint old = atomicLoad(sum, IN_BUFFER(Acquire)), expected;
           do { expected = old; old = atomicCompSwap(sum, old, old * 3u); } while (old != expected);""",
    ),
    "a relaxed flag, which promises nothing": (
        "",
        "if (ID == 0u) { sum = 42u; atomicExchange(flag, 1u); } else if (atomicOr(flag, 0u) == 1u) results[ID] = sum;",
    ),
    "a subgroup barrier": ("", "tile[LOCAL] = ID; if (LOCAL < 32u) subgroupBarrier(); results[ID] = tile[LOCAL ^ 1u];"),
}


@pytest.mark.parametrize("name", ACCEPTED)
def test_an_order_that_changes_no_result_translates(name):
    qualifier, body = ACCEPTED[name]
    assert_accepted(kernel(body, qualifier))


def run(binary, flags=(), words=131):
    [outputs] = run_on_dawn(translate(binary, flags), [Job(buffers=[buffer([0] * words)])], timeout=20)
    return unpack("u32", outputs[0, 0])


def test_a_fence_under_an_allowed_lock_does_not_wait():
    flag, count, total = run(kernel(LOCK, "coherent"), ["--allow=memory-order"])[:3]
    assert (flag, total) == (0, count)
    assert count > 0


def test_a_removed_fence_orders_its_memory_at_the_next_barrier():
    binary = kernel(
        """data[ID] = ID; memoryBarrierBuffer();
           while (atomicOr(local_flag, 0u) == 7u && LOCAL == 64u) {}
           barrier(); results[ID] = data[63u - ID];"""
    )
    assert re.findall(r"\w+Barrier", assert_accepted(binary)) == ["storageBarrier", "workgroupBarrier"]
    assert run(binary)[67:] == list(reversed(range(64)))


def test_a_fence_in_a_fragment_shader_is_left_out():
    binary = glsl(
        "frag",
        """layout(location = 0) out vec4 color;
           layout(binding = 0) coherent buffer B { uint count; float items[]; };
           void main() { items[atomicAdd(count, 1u)] = 1.0; memoryBarrierBuffer(); color = vec4(1); }""",
    )
    assert "Barrier" not in assert_accepted(binary)


@pytest.mark.parametrize("qualifier", ["volatile", "coherent"])
def test_a_polled_flag_is_read_anew_each_time(qualifier):
    body = "if (ID == 0u) flag = 1u; uint i = 0u; while (flag == 0u && i < 9u) ++i; results[ID] = i;"
    wgsl = assert_accepted(kernel(body, qualifier))
    assert re.search(r"atomicLoad\(&\w+\.flag\)", wgsl)
    assert re.search(r"atomicStore\(&\w+\.flag,", wgsl)


def test_coherent_memory_that_only_barriers_pass_stays_plain():
    body = (
        "data[ID] = ID; memoryBarrierBuffer(); barrier(); for (uint i = 0u; i < 64u; ++i) if (data[i] > ID) sum = 1u;"
    )
    assert "atomic" not in assert_accepted(kernel(body, "coherent"))


VOLATILE = """layout(local_size_x = 1) in;
  layout(binding = 0) volatile buffer B { TYPE a, b; };
  void main() { a = TYPE(3); b = a + a; }"""


def test_a_volatile_vector_is_read_by_component():
    binary = glsl("comp", VOLATILE.replace("TYPE", "vec2"))
    assert assert_accepted(binary).count("atomicLoad") == 4
    assert run(binary, words=4) == [0x40400000] * 2 + [0x40C00000] * 2


def test_a_volatile_read_that_cannot_be_atomic_is_an_error():
    binary = glsl("comp", VOLATILE.replace("TYPE", "uint64_t"))
    with pytest.raises(Rejected, match="--allow=volatile "):
        translate(binary)
    assert run(binary, ["--allow=volatile"], words=4) == [3, 0, 6, 0]


SHARED_VECTORS = {
    "buffer": ("layout(binding = 1) buffer V { vec3 v[4]; };", "v[LOCAL / 3u][LOCAL % 3u]", "v[LOCAL % 4u]"),
    "workgroup": ("shared vec3 v[4];", "v[LOCAL / 3u][LOCAL % 3u]", "v[LOCAL % 4u]"),
    "matrix": ("layout(binding = 1) buffer V { mat4x3 v; };", "v[LOCAL / 3u][LOCAL % 3u]", "v[LOCAL % 4u]"),
    "workgroup matrix": ("shared mat4x3 v;", "v[LOCAL / 3u][LOCAL % 3u]", "v[LOCAL % 4u]"),
    "row-major columns": (
        "layout(binding = 1, row_major) buffer V { mat4x3 v; };",
        "if (LOCAL < 4u) v[LOCAL]",
        "v[LOCAL % 4u]",
    ),
}


@pytest.mark.parametrize("name", SHARED_VECTORS)
def test_invocations_store_to_components_of_an_array_in_place_of_a_vector(name):
    declaration, target, source = SHARED_VECTORS[name]
    value = "vec3(LOCAL, 2, 3)" if "columns" in name else "float(LOCAL)"
    binary = glsl(
        "comp",
        f"""#define LOCAL gl_LocalInvocationIndex
            layout(local_size_x = 12) in;
            layout(binding = 0) buffer B {{ float sums[12]; }};
            {declaration}
            void main() {{
              {target} = {value}; memoryBarrier(); barrier();
              sums[LOCAL] = dot({source}, vec3(1, 16, 256));
            }}""",
    )
    shader = translate(binary)
    declarations = "".join(re.findall(r"^var<.*|^struct [^}]*", shader.wgsl, re.MULTILINE))
    assert not re.search(r"vec\d|mat\d|atomic", declarations)
    jobs = [Job(buffers=[buffer([0] * 12), buffer([0] * 16, binding=1)])]
    assert run_on_dawn(shader, jobs) == run_on_vulkan(binary, jobs)


@pytest.mark.parametrize(("store", "stays"), [("v[ID].y = 1.0", True), ("v[ID][gl_WorkGroupID.y] = 1.0", False)])
def test_a_vector_of_one_invocation_stays_a_vector(store, stays):
    binary = kernel(store + ";", declarations="layout(binding = 1) buffer V { vec4 v[]; };")
    assert ("array<vec4" in translate(binary).wgsl) == stays


def run_soiled(binary, soil, overrides=None):
    """The results, when the workgroup's memory starts as the WGSL statements `soil` leave it."""
    shader = translate(binary)
    soiled, count = re.subn(r"fn main\(([^{]*)\{", rf"fn main(\1{{ {soil} workgroupBarrier();", shader.wgsl)
    assert count == 1
    job = Job(buffers=[buffer([0] * 131)], overrides=overrides or {})
    [outputs] = run_on_dawn(replace(shader, wgsl=soiled), [job], timeout=20)
    return unpack("u32", outputs[0, 0])[67:]


def test_a_vote_does_not_count_on_zeroed_workgroup_memory():
    binary = kernel("for (uint i = 0u; i < data[ID] + 2u; ++i) { barrier(); results[ID] += 1u; }; data[ID] = 0u;")
    assert run_soiled(binary, "vote_result = 1u; atomicStore(&vote_claim, 1u);") == [2] * 64


def test_an_initializer_does_not_count_on_zeroed_workgroup_memory():
    binary = kernel(
        "atomicAdd(total, 1u); barrier(); results[ID] = total + grid[ID + 36u][1];",
        declarations="layout(constant_id = 0) const uint N = 2; shared uint total = {}; shared uint grid[N][2] = {};",
    )
    soil = "atomicStore(&total, 9u); for (var i = 0; i < 100; i++) { grid[i][1] = 9u; }"
    assert run_soiled(binary, soil, {0: Scalar("u32", 100)}) == [64] * 64
