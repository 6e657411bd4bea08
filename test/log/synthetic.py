"""Logs that are written here from the documented format, for values and damage that no shader at hand gives."""

import itertools
import json
import random
import struct
from collections import Counter
from dataclasses import dataclass

from .running import Json


@dataclass(frozen=True)
class Case:
    table: Json
    buffer: bytes

    def reflection(self) -> str:
        return json.dumps({"entryPoints": [], "log": self.table})


def table_of(sites: list[Json]) -> Json:
    values = [[piece for piece in site["message"] if isinstance(piece, dict)] for site in sites]
    words = max(sum(value["bits"] // 32 * value.get("components", 1) for value in each) for each in values)
    return {"version": 1, "id": 0xFEEDF00D, "argumentWords": max(words, 1), "sites": sites}


def site(kind: str, message: list[str | Json], frames=(("f", "a.rs", 1, 2),), stage: str = "compute") -> Json:
    frames = [dict(zip(("function", "file", "line", "column"), frame, strict=True)) for frame in frames]
    return {"kind": kind, "stage": stage, "message": message, "frames": frames}


def write(table: Json, records: list[tuple[int, tuple[int, int, int], bytes]], capacity: int | None = None) -> Case:
    """Each record is the index of a site, an invocation and the arguments."""

    def encode(index, invocation, arguments):
        body = struct.pack("<4I", index, *invocation) + arguments.ljust(4 * table["argumentWords"], b"\0")
        checksum = table["id"]
        for (word,) in struct.iter_unpack("<I", body):
            checksum = (checksum ^ word) * 16777619 % 2**32
        return body + struct.pack("<I", checksum)

    capacity = capacity or len(records)
    size = 4 * (5 + table["argumentWords"])
    overflows = Counter(record[0] for record in records[capacity:])
    reserved = {record[0]: encode(*record) for record in reversed(records[capacity:])}
    indices = range(len(table["sites"]))
    parts = [b"WLG\1", struct.pack("<3I", table["id"], capacity, len(records))]
    parts += [struct.pack("<Q", overflows[index]) for index in indices]
    parts += [reserved.get(index, bytes(size)) for index in indices]
    parts += [b"".join(encode(*record) for record in records[:capacity]).ljust(capacity * size, b"\0")]
    return Case(table, b"".join(parts))


def _patterns(width: int, count: int) -> list[int]:
    """Bits that are awkward as floats or as integers, then random ones."""
    rng = random.Random(width)
    code, fraction = ("<f", 23) if width == 32 else ("<d", 52)
    reals = [
        0.1,
        0.5,
        1.5,
        2.5,
        0.125,
        9.5,
        999999.5,
        9.99995e-5,
        1e-4,
        1e6,
        1e21,
        1e23,
        1.96875,
        1.03125,
        7.038531e-26,
    ]
    # Two shortest forms are equally near each of these.
    reals += [2.0 ** (fraction - 2) + 0.25, 2.0 ** (fraction - 2) + 0.75]
    bits = [int.from_bytes(struct.pack(code, real), "little") for real in reals]
    top, infinity = 1 << (width - 1), (1 << (width - 1)) - (1 << fraction)
    bits += [
        0,
        1,
        8,
        top,
        top - 1,
        2 * top - 1,
        infinity,
        top + infinity,
        infinity - 1,
        (1 << fraction) - 1,
        0x15AE43FE,
    ]
    bits += [rng.randrange(1, infinity >> fraction) << fraction for _ in range(count // 2)]
    return bits + [rng.getrandbits(width) for _ in range(count)]


def numbers() -> list[Case]:
    """Every conversion, with each kind of padding."""
    paddings: list[Json] = [{}, {"width": 30}, {"flags": "-0", "width": 30}, {"flags": "+0", "width": 30}]
    paddings += [{"precision": precision} for precision in (0, 1, 3, 17, 100)]
    paddings += [{"flags": "#0", "width": 12, "precision": 4}, {"flags": "#"}, {"flags": "#", "precision": 0}]
    cases = []
    for width in (32, 64):
        sites = []
        for letter in "duoxXfFeEgGaA":
            values = [{"conversion": letter, "bits": width, **padding} for padding in paddings]
            sites.append(site("print", [*itertools.chain(*([value, "|"] for value in values))]))
        sites.append(site("print", [{"conversion": "r", "bits": width}]))
        records = [
            (index, (0, 0, 0), bits.to_bytes(width // 8, "little") * len(paddings))
            for index in range(len(sites))
            for bits in _patterns(width, 600 if index == len(sites) - 1 else 12)
        ]
        cases.append(write(table_of(sites), records))
    return cases


AWKWARD = '%c%s `${x}` {0} "\\ */ </script> \033[2J\t\r\x7f\x85\u202e\u2066 é 🦀'
_COUNT = {"conversion": "u", "bits": 32}
_MIXED = table_of(
    [
        site(
            "panic",
            ["the index is ", _COUNT],
            [("demo::at", "src/util.rs", 13, 9), ("demo::main", "src/lib.rs", 42, 21)],
        ),
        site("print", [AWKWARD, {**_COUNT, "components": 3}, "\n\nend\n"], [(AWKWARD, AWKWARD, 3, 0)], "fragment"),
        site("abort", [], [("", "", 0, 0), (AWKWARD, "b.glsl", 7, 0)], "fragment"),
        site("panic", ["no frames\n\n"], []),
        site("print", ["\n"], []),
    ]
)


def mixed(count: int, capacity: int) -> Case:
    rng = random.Random(count)
    invocation = lambda: (rng.randrange(3), rng.randrange(2), rng.choice([0, 0, 2**32 - 1]))  # noqa: E731
    return write(_MIXED, [(index % 5, invocation(), rng.randbytes(12)) for index in range(count)], capacity)


def damaged() -> list[Case]:
    """A changed bit in each word, and each length, of a log with room to spare and of one that is full."""
    cases = []
    for case in (mixed(1, 2), mixed(3, 1)):
        buffers = [case.buffer[:length] for length in (0, 3, len(case.buffer) - 1)]
        buffers += [bytes(len(case.buffer)), case.buffer + b"x", case.buffer[:3] + b"\2" + case.buffer[4:]]
        for at in [*range(0, 56, 4), *range(56, len(case.buffer), 20)]:
            buffers.append(case.buffer[:at] + bytes([case.buffer[at] ^ 1]) + case.buffer[at + 1 :])
        cases += [Case(case.table, buffer) for buffer in buffers]
    return cases
