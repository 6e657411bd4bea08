"""An application that was written for version 1 of the reflection file keeps working.

reflection_version_1.json is never rewritten. To remove a key or change its meaning, raise the version and store a
new file.
"""

import json
from pathlib import Path

from harness import assemble, disassemble, translate

HERE = Path(__file__).parent
MODULE = HERE / "reflection_version_1.spvasm"


def promised(value, stored):
    """`value` without the keys that are newer than `stored`."""
    if isinstance(value, dict) and isinstance(stored, dict):
        return {key: promised(value[key], stored[key]) for key in stored if key in value}
    if isinstance(value, list) and isinstance(stored, list) and len(value) == len(stored):
        return [promised(*pair) for pair in zip(value, stored, strict=True)]
    return value


def test_everything_in_the_stored_file_is_still_written():
    stored = json.loads((HERE / "reflection_version_1.json").read_text())
    del stored["notes"]  # They are for people.
    assert stored["version"] == 1
    assert promised(translate(MODULE).reflection, stored) == stored


def test_any_name_stays_text():
    binary = assemble(disassemble(assemble(MODULE.read_text())).replace('"gain"', '"g\\"}\\\\\n@"'))
    reflection = translate(binary.replace(b"\n@", b"\n\xff")).reflection
    assert reflection["overrides"][0]["originalName"] == 'g"}\\\n\ufffd'
