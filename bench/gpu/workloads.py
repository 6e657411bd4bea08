"""The kernels whose run time is measured, and their inputs. `shrink` divides each side of a problem."""

import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from harness import ROOT, Buffer, Job, Scalar

KERNELS = Path(__file__).with_name("kernels")
MOST_WORKGROUPS = 61440


@dataclass(frozen=True)
class Workload:
    name: str
    module: str
    """A pattern below the corpus, or a file of the repository."""
    job: Callable[[int], Job]
    has_floats: bool = False
    direct: Callable[[], str] | None = None
    """The same kernel, written in WGSL."""
    is_test_shader: bool = False
    """One of test/rust_gpu, which gets workgroups of 256 and is made valid for Vulkan first."""


def noise(size: int) -> bytes:
    return np.random.default_rng(size).bytes(size)


def floats(count: int) -> bytes:
    return np.random.default_rng(count).random(count, dtype=np.float32).tobytes()


def job(
    groups: int | tuple[int, int], storage: Sequence[bytes], push: bytes = b"", uniform: bytes = b"", spec: int = 0
) -> Job:
    """Bindings are numbered from 0, and `spec` is the value of SpecId 0."""
    buffers = [Buffer((0, binding), data) for binding, data in enumerate(storage)]
    if uniform:
        buffers.append(Buffer((0, len(buffers)), uniform, "uniform"))
    dispatch = (groups, 1, 1) if isinstance(groups, int) else (*groups, 1)
    overrides = {0: Scalar("u32", spec)} if spec else {}
    return Job(dispatch=dispatch, buffers=buffers, push_constants=push, overrides=overrides)


def words(*values: int) -> bytes:
    return struct.pack(f"{len(values)}I", *values)


def gemm(size: int, m: int, k: int, n: int, side: int) -> Workload:
    def inputs(shrink: int) -> Job:
        rows = max(size // shrink, 128)
        push = struct.pack("2f", 1, 0) + words(rows, rows, rows, rows, 1, rows, 1, rows, 1, 1)
        return job(rows * rows // (m * n), [floats(rows * rows), floats(rows * rows + 1), bytes(4 * rows * rows)], push)

    def direct() -> str:
        tile = "".join(f"const {name} = {value}u;\n" for name, value in {"M": m, "K": k, "N": n, "SIDE": side}.items())
        return tile + (KERNELS / "gemm.wgsl").read_text()

    module = f"autograph/linalg__gemm_f32_tm{m}_tk{k}_tn{n}_lm{side}_lk{k}_ln{side}.*spv"
    return Workload(f"gemm-{m}x{k}x{n}", module, inputs, True, direct)


def nbody(spec: int, shrink: int) -> Job:
    count = 65536 // shrink
    return job(count // 256, [floats(8 * count)], b"", struct.pack("fI3f12x", 0.01, count, 0.002, 0.75, 0.05), spec)


def pool(shrink: int) -> Job:
    images, side = 1024 // shrink, 128
    push = words(images, side, side, side // 2, side // 2, 3, 3, 2, 2, 1, 1)
    return job((images * side // 32, side // 32), [floats(images * side * side), bytes(images * side * side)], push)


def fill(width: int, shrink: int) -> Job:
    groups = MOST_WORKGROUPS // shrink**2
    push = (7).to_bytes(max(width, 4), "little") + words(0, 256 * groups)
    return job(groups, [noise(256 * groups * width)], push, spec=256)


def cast(source: int, result: int, shrink: int) -> Job:
    count = 256 * (MOST_WORKGROUPS // shrink**2)
    return job(count // 256, [noise(count * source), noise(count * result + 4)], words(0, count, 0, count), spec=256)


def in_place(width: int, groups: int, shrink: int) -> Job:
    groups //= shrink**2
    return job(groups, [noise(256 * groups * width)])


def relu(shrink: int) -> Job:
    count = 256 * (MOST_WORKGROUPS // shrink**2)
    return job(count // 256, [floats(count), bytes(4 * count)], words(count))


def convolution(shrink: int) -> Job:
    images, inputs, outputs, side = 64 // shrink, 32, max(32 // shrink, 1), 32
    storage = [
        floats(images * inputs * (side + 4) ** 2),
        floats(outputs * inputs * 25),
        bytes(4 * images * outputs * side**2),
    ]
    push = words(images, inputs, side + 4, side + 4, outputs, side, side)
    return job(images * outputs * (side // 16) ** 2, storage, push)


def im2col(shrink: int) -> Job:
    images, channels, side = 64 // shrink, max(16 // shrink, 1), 32
    count = images * channels * 9 * side**2
    push = words(images, channels, side, side, 3, 3, side, side, 1, 1, 1, 1, 1, 1)
    return job(count // 256, [floats(images * channels * side**2), bytes(4 * count)], push)


def cross_entropy(shrink: int) -> Job:
    rows, classes = 65536 // shrink**2, 100
    return job(rows // 64, [floats(rows * classes), floats(rows * classes + 1), bytes(4 * rows)], words(rows, classes))


def own(name: str, inputs: Callable[[int], Job]) -> Workload:
    return Workload(name, str(KERNELS / f"{name}.comp"), inputs)


def rust(name: str, groups: int = 16384, bits: int = 32, inputs: int = 1, has_floats: bool = False) -> Workload:
    """An invocation has `inputs` words of `bits` random bits, and writes at most four."""

    def make(shrink: int) -> Job:
        count = 256 * max(groups // shrink**2, 1)
        numbers = np.frombuffer(noise(4 * inputs * count), np.uint32) >> (32 - bits)
        return job(count // 256, [numbers.tobytes(), bytes(16 * count)])

    module = ROOT / f"test/rust_gpu/modules/{name}.shipped.spv"
    return Workload(f"rust-{name}", str(module), make, has_floats, is_test_shader=True)


NBODY = "computenbody-particle_calculate.comp.*spv"

GROUPS = {
    "core": [
        gemm(2048, 64, 8, 64, 4),
        gemm(2048, 128, 8, 32, 4),
        gemm(1024, 16, 64, 16, 1),
        Workload("nbody-rust", f"examples-rust/{NBODY}", partial(nbody, 0), True, (KERNELS / "nbody.wgsl").read_text),
        Workload("nbody-glsl", f"examples-glsl/{NBODY}", partial(nbody, 256), True),
        Workload("max-pool", "autograph/pool__max_pool_2d_f32.*spv", pool, True),
        Workload("mean-pool", "autograph/pool__mean_pool_2d_f32.*spv", pool, True),
        Workload("fill-u8", "krnl/kernel000.*spv", partial(fill, 1)),
        Workload("fill-u16", "krnl/kernel001.*spv", partial(fill, 2)),
        Workload("fill-u64", "krnl/kernel003.*spv", partial(fill, 8)),
        Workload("cast-u8-u32", "krnl/kernel022.*spv", partial(cast, 1, 4)),
        own("hash-u64", partial(in_place, 8, 4096)),
        own("modulo-u64", partial(in_place, 8, 4096)),
    ],
    "further": [
        Workload("relu", "autograph/activation__relu_f32.*spv", relu, True),
        Workload("convolution", "autograph/kernel__conv_direct_5x5_f32.*spv", convolution, True),
        Workload("im2col", "autograph/kernel__im2col_2d_convolution_f32.*spv", im2col, True),
        Workload("cross-entropy", "autograph/criterion__cross_entropy_loss_f32.*spv", cross_entropy, True),
        Workload("cast-i32-u8", "krnl/kernel088.*spv", partial(cast, 4, 1)),
        Workload("cast-u64-f32", "krnl/kernel120.*spv", partial(cast, 8, 4), True),
        own("scramble-u8", partial(in_place, 1, MOST_WORKGROUPS)),
        own("pixels-u8", partial(in_place, 4, MOST_WORKGROUPS)),
        own("divide-u64", partial(in_place, 8, 4096)),
    ],
    "real Rust": [
        rust("collatz", bits=20),
        rust("enums"),
        rust("iterators"),
        rust("narrow"),
        rust("wide"),
        rust("particles", groups=256, inputs=4, has_floats=True),
        rust("tracer", has_floats=True),
    ],
}
"""Each group gets a mean of its own."""
