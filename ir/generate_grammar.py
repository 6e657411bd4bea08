"""Turn SPIRV-Headers' core grammar into the tables of grammar.cc.

usage: generate_grammar.py GRAMMAR.json OUTPUT.inc
"""

import json
import sys
from pathlib import Path
from typing import Any

Json = dict[str, Any]

UNBOUNDED = 255
FORMS = {
    "LiteralString": "String",
    "LiteralContextDependentNumber": "Number",
    "LiteralSpecConstantOpInteger": "Opcode",
    "PairLiteralIntegerIdRef": "Case",
    "PairIdRefLiteralInteger": "IdLiteral",
    "PairIdRefIdRef": "Id",
}
CATEGORY_FORMS = {"Id": "Id", "Literal": "Literal", "ValueEnum": "Enum", "BitEnum": "Mask"}
# Their enumerants take ids only in the twins that end in Id.
LITERAL_PARAMETERS = {"OpDecorate", "OpMemberDecorate", "OpDecorateString", "OpMemberDecorateString", "OpExecutionMode"}


class Tables:
    def __init__(self, grammar: Json) -> None:
        self.kinds: dict[str, Json] = {kind["kind"]: kind for kind in grammar["operand_kinds"]}
        self.enums = [name for name, kind in self.kinds.items() if "enumerants" in kind]
        self.operands: list[str] = []
        self.names: list[str] = []
        self.name_bytes = 0

    def name(self, text: str) -> str:
        self.names.append(text)
        self.name_bytes += len(text)
        return f"{{{self.name_bytes - len(text)}, {len(text)}}}"

    def form(self, operand: Json) -> str:
        return FORMS.get(operand["kind"]) or CATEGORY_FORMS[self.kinds[operand["kind"]]["category"]]

    def parameters(self, operand: Json) -> list[Json]:
        return [p for e in self.kinds[operand["kind"]].get("enumerants", []) for p in e.get("parameters", [])]

    def is_one_word(self, operand: Json) -> bool:
        single = self.form(operand) in ("Id", "Literal", "Enum", "Mask") and not self.parameters(operand)
        return single and operand.get("quantifier") != "*"

    def may_hold_id(self, operand: Json) -> bool:
        direct = self.form(operand) in ("Id", "Opcode", "Case", "IdLiteral")
        return direct or any(self.may_hold_id(p) for p in self.parameters(operand))

    def operand_list(self, operands: list[Json]) -> str:
        first = len(self.operands)
        for operand in operands:
            kind = self.enums.index(operand["kind"]) if operand["kind"] in self.enums else 0
            repeats = "true" if operand.get("quantifier") == "*" else "false"
            self.operands.append(f"{{Form::{self.form(operand)}, {repeats}, {kind}}}")
        return f"{{{first}, {len(operands)}}}"

    def id_run(self, name: str, operands: list[Json]) -> tuple[int, int, int]:
        """The run of ids among the operand words, and up to how many words it holds all ids."""
        if name in LITERAL_PARAMETERS:
            return 0, 1, UNBOUNDED
        first = 0
        while first < len(operands) and self.form(operands[first]) != "Id" and self.is_one_word(operands[first]):
            first += 1
        end = first
        while end < len(operands) and self.form(operands[end]) == "Id":
            if operands[end].get("quantifier") == "*":
                return first, UNBOUNDED, UNBOUNDED
            end += 1
        return first, end, end + 1 if any(self.may_hold_id(o) for o in operands[end:]) else UNBOUNDED

    def shape(self, instruction: Json, operands: list[Json]) -> str:
        kinds = [operand["kind"] for operand in instruction.get("operands", [])]
        fewest = sum("quantifier" not in operand for operand in operands)
        most = len(operands) if all(map(self.is_one_word, operands)) else UNBOUNDED
        results = ", ".join(str(kind in kinds).lower() for kind in ("IdResultType", "IdResult"))
        first, end, simple = self.id_run(instruction["opname"], operands)
        return f"{{true, {results}, {fewest}, {most}, {first}, {end}, {simple}}}"

    def enumerants(self) -> list[str]:
        rows = []
        for index, name in enumerate(self.enums):
            by_value = {int(str(e["value"]), 0): e for e in reversed(self.kinds[name]["enumerants"])}
            for value, e in sorted(by_value.items()):
                parameters = self.operand_list(e.get("parameters", []))
                rows.append(f"{{{index}, {value}u, {self.name(e['enumerant'])}, {parameters}}}")
        return rows


def array(declaration: str, rows: list[str]) -> str:
    return f"{declaration}[] = {{\n" + "".join(f"    {row},\n" for row in rows) + "};\n"


def generate(grammar: Json) -> str:
    tables = Tables(grammar)
    by_opcode = {instruction["opcode"]: instruction for instruction in reversed(grammar["instructions"])}
    shapes = ["{}"] * (max(by_opcode) + 1)
    opcodes = []
    for opcode, instruction in sorted(by_opcode.items()):
        operands = [o for o in instruction.get("operands", []) if o["kind"] not in ("IdResultType", "IdResult")]
        shapes[opcode] = tables.shape(instruction, operands)
        opcodes.append(f"{{{opcode}, {tables.name(instruction['opname'])}, {tables.operand_list(operands)}}}")
    enumerants = tables.enumerants()
    parts = grammar["instructions"] + [e for kind in grammar["operand_kinds"] for e in kind.get("enumerants", [])]
    extensions = [tables.name(name) for name in sorted({name for part in parts for name in part.get("extensions", [])})]
    return (
        array("constexpr OperandLayout kShapes", shapes)
        + array("constexpr Opcode kOpcodes", opcodes)
        + array("constexpr const char* kEnumKinds", [f'"{name}"' for name in tables.enums])
        + array("constexpr Enumerant kEnumerants", enumerants)
        + array("constexpr Operand kOperands", tables.operands)
        + array("constexpr Name kExtensions", extensions)
        + "constexpr char kNames[] =\n"
        + "".join(f'    "{name}"\n' for name in tables.names)
        + "    ;\n"
    )


def load(core: Path) -> Json:
    """The core grammar, with the instructions of GLSL.std.450 as its last kind of enumerant."""
    grammar: Json = json.loads(core.read_text(encoding="utf-8"))
    glsl = json.loads(core.with_name("extinst.glsl.std.450.grammar.json").read_text(encoding="utf-8"))
    enumerants = [{"enumerant": each["opname"], "value": each["opcode"]} for each in glsl["instructions"]]
    grammar["operand_kinds"].append({"category": "ValueEnum", "kind": "GLSLstd450", "enumerants": enumerants})
    return grammar


if __name__ == "__main__":
    Path(sys.argv[2]).write_text(generate(load(Path(sys.argv[1]))), encoding="utf-8")
