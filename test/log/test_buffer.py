"""The log under load, and the decoder on buffers that are not what they should be."""

import copy
import re
import struct
from dataclasses import replace
from functools import cache

import pytest

from harness import Buffer, Job, Translation, translate, weave
from harness.job import unpack

from .running import RUNNERS, compile_with_lines, line_of, log_binding, run_logged

RECORD_BYTES = 24


@cache
def flood_shader():
    return translate(compile_with_lines("flood.comp"), ["--log"])


@cache
def flood(invocations, spare_bytes, runner="dawn"):
    job = Job(dispatch=(invocations // 64, 1, 1), buffers=[Buffer((0, 0), struct.pack("<II", invocations - 2, 0))])
    return run_logged(flood_shader(), job, spare_bytes, RUNNERS[runner])


def refusal(run, buffer=None, reflection=None):
    shader = run.shader if reflection is None else Translation("", reflection)
    done = replace(run, shader=shader, buffer=run.buffer if buffer is None else buffer).decode()
    assert (done.returncode, done.stdout) == (1, "")
    return done.stderr


@pytest.mark.parametrize(("runner", "spare_bytes"), [("dawn", 0), ("dawn", 1000), ("wgpu", 20)])
def test_a_million_aborts_hide_no_other_and_are_all_counted(runner, spare_bytes):
    total = 1 << 20
    run = flood(total, spare_bytes, runner)
    survivors = total // 1024
    assert unpack("u32", run.outputs[0, 0]) == [total - 2, survivors]
    text = run.text()
    assert (
        f"invocation ({total - 2}, 0, 0) aborted at flood.comp:{line_of('flood.comp', 'rare %u')}:\nrare {total - 2}\n"
        in text
    )
    assert (
        f"invocation ({total - 3}, 0, 0) printed at flood.comp:{line_of('flood.comp', 'words')}: last words\n" in text
    )
    assert re.search(r"invocation \((\d+), 0, 0\) aborted at flood.comp:\d+:\ncommon \1\n", text)
    assert f"(and {total - survivors - 2} more invocations at this place)\n" in text
    kept = 4 + spare_bytes // RECORD_BYTES
    lost = total - survivors + 1 - kept
    assert f"\n{lost} records lost" in text
    assert [record["count"] for record in run.records() if record["kind"] == "lost"] == [lost]


def test_the_size_that_the_decoder_asks_for_loses_nothing():
    [size] = re.findall(r"would need (\d+) bytes", flood(128, 0).text())
    least = log_binding(flood_shader())["layout"]["buffer"]["minBindingSize"]
    records = flood(128, int(size) - least).records()
    assert sorted(each["invocation"][0] for each in records if each["kind"] == "abort") == sorted({*range(128)} - {5})


def test_the_summary_shows_the_lowest_invocation_of_each_place():
    run = flood(64, 4096)
    place = {text: f"flood.comp:{line_of('flood.comp', text)}" for text in ("words", "common", "  check(", "rare %u")}
    assert run.text() == (
        f"invocation (61, 0, 0) printed at {place['words']}: last words\n"
        "\n"
        f"invocation (0, 0, 0) aborted at {place['common']}:\n"
        "common 0\n"
        f"   0: check(u1; at {place['common']}\n"
        f"   1: main at {place['  check(']}\n"
        "(and 61 more invocations at this place)\n"
        "\n"
        f"invocation (62, 0, 0) aborted at {place['rare %u']}:\n"
        "rare 62\n"
        f"   0: main at {place['rare %u']}\n"
    )
    assert run.text("--all").count(" aborted at ") == 63


def test_a_count_carries_past_32_bits():
    run = flood(64, 0)
    words = list(unpack("u32", run.buffer))
    busiest = max(range(4, 10), key=words.__getitem__)
    added, words[busiest] = 2**32 - 1 - words[busiest], 2**32 - 1
    log = Buffer(
        (log_binding(run.shader)["group"], log_binding(run.shader)["binding"]), struct.pack(f"<{len(words)}I", *words)
    )
    [outputs] = RUNNERS["dawn"](run.shader, [Job(buffers=[Buffer((0, 0), struct.pack("<II", 62, 0)), log])])
    assert f"(and {62 + added + 62 - 1} more invocations" in replace(run, buffer=outputs[log.slot]).text()


def test_a_log_of_zeros_is_empty():
    run = flood(64, 4096)
    done = replace(run, buffer=bytes(len(run.buffer))).decode()
    assert (done.returncode, done.stdout) == (0, "")
    assert "the log is empty" in done.stderr


def test_a_short_buffer_is_refused():
    run = flood(64, 4096)
    for buffer in (b"", bytes(16), run.buffer[:7], run.buffer[:200], run.buffer[:-RECORD_BYTES]):
        assert "the buffer is too short" in refusal(run, buffer)


def test_a_foreign_buffer_is_refused():
    run = flood(64, 4096)
    assert "not a log" in refusal(run, bytes(range(256)) * 4)
    assert "not a log" in refusal(run, bytes(999) + b"x")
    assert "a log of version 2" in refusal(run, run.buffer[:3] + b"\2" + run.buffer[4:])
    other = translate(compile_with_lines("barriers.comp"), ["--log"])
    assert "another shader" in refusal(run, reflection=other.reflection)


def test_damage_to_any_word_is_found():
    run = flood(64, 66 * RECORD_BYTES)
    for at in [*range(0, 44 * 4, 4), *range(len(run.buffer) - 4 * RECORD_BYTES, len(run.buffer), 12)]:
        damaged = bytearray(run.buffer)
        damaged[at + 1] ^= 0x10
        assert re.search("damaged|not a log|another shader|too short", refusal(run, bytes(damaged))), at


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (["version"], 2, "a log of version 2"),
        (["argumentWords"], 0, "`argumentWords`"),
        (["argumentWords"], 2**31, "`argumentWords`"),
        (["sites"], {}, "`sites`"),
        (["sites"], [], "has no log"),
        (["sites", 0], 7, "`kind`"),
        (["sites", 0, "message"], [{"conversion": "n", "bits": 32}], "`conversion`"),
        (["sites", 0, "message"], [{"conversion": "", "bits": 32}], "`conversion`"),
        (["sites", 0, "message"], [{"conversion": "u", "bits": 8}], "`bits`"),
        (["sites", 0, "message"], [{"conversion": "f", "bits": 32, "precision": 9999}], "`precision`"),
        (["sites", 0, "frames"], [{"function": "f"}], "`file`"),
    ],
)
def test_a_damaged_table_is_refused(path, value, message):
    run = flood(64, 4096)
    reflection = copy.deepcopy(run.shader.reflection)
    holder = reflection["log"]
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = value
    assert message in refusal(run, reflection=reflection)


def test_a_reflection_without_a_log_is_refused():
    plain = translate(compile_with_lines("flood.comp"))
    assert "translate the shader with `--log`" in refusal(flood(64, 4096), reflection=plain.reflection)
    assert "not a reflection file" in refusal(flood(64, 4096), reflection=[])


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ([], 2, "no reflection file is named"),
        (["a.json"], 2, "no buffer is named"),
        (["a.json", "b.bin", "c"], 2, "unexpected argument `c`"),
        (["-", "-"], 2, "both come from standard input"),
        (["--flip-y", "a.json", "b.bin"], 2, "`decode` does not take `--flip-y`"),
        (["a.json", "b.bin"], 1, "a.json"),
    ],
)
def test_a_wrong_command_line_is_refused(tmp_path, arguments, status, message):
    done = weave("decode", *arguments, cwd=tmp_path)
    assert done.returncode == status
    assert message in done.stderr
