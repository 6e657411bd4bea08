"""The other stage of a pipeline, which passes values straight through.

Each is written in both languages from the SPIR-V's interface, so that it checks the locations and interpolation of our
WGSL and shares none of its faults.
"""

from collections.abc import Sequence
from functools import cache

from harness import assemble

from ..assembly import Assembly
from ..types import F32, Numeric
from .binary import Decoration
from .interface import Varying

POSITION = F32.times(4)


def _wgsl_type(of: Numeric) -> str:
    return of.name if of.count == 1 else f"vec{of.count}<{of.name}>"


def _is_flat(varying: Varying) -> bool:
    return Decoration.Flat in varying.interpolation or varying.type.is_integer


def _wgsl_varying(varying: Varying) -> str:
    if _is_flat(varying):
        interpolation = ["flat"]
    else:
        interpolation = ["linear" if Decoration.NoPerspective in varying.interpolation else "perspective"]
        interpolation += [
            d.name.lower() for d in (Decoration.Centroid, Decoration.Sample) if d in varying.interpolation
        ]
    attributes = f"@location({varying.location})"
    # wgpu does not match the default with `@interpolate(perspective)`.
    if interpolation != ["perspective"]:
        attributes += f" @interpolate({', '.join(interpolation)})"
    return f"{attributes} v{varying.location}: {_wgsl_type(varying.type)}"


def _spirv_decorations(varying: Varying) -> list[str]:
    names = {decoration.name for decoration in varying.interpolation} | ({"Flat"} if _is_flat(varying) else set())
    return [f"Location {varying.location}", *sorted(names)]


def position_location(varyings: Sequence[Varying]) -> int:
    return max((varying.location + 1 for varying in varyings), default=0)


@cache
def vertex_partner(varyings: tuple[Varying, ...]) -> tuple[bytes, str]:
    """Feeds each varying from the attribute at its location, and the position from the one after them all."""
    position = Varying(position_location(varyings), POSITION)
    assembly, body = Assembly(), []
    for varying in (*varyings, position):
        source = assembly.variable("Input", varying.type, f"Location {varying.location}")
        decorations = ["BuiltIn Position"] if varying is position else _spirv_decorations(varying)
        target = assembly.variable("Output", varying.type, *decorations)
        value = f"%v{varying.location}"
        body += [f"{value} = OpLoad {assembly.type(varying.type)} {source}", f"OpStore {target} {value}"]

    members = ", ".join([*map(_wgsl_varying, varyings), "@builtin(position) position: vec4f"])
    parameters = ", ".join(
        f"@location({v.location}) v{v.location}: {_wgsl_type(v.type)}" for v in (*varyings, position)
    )
    values = ", ".join(f"v{v.location}" for v in (*varyings, position))
    wgsl = f"struct Out {{ {members} }}\n@vertex fn main({parameters}) -> Out {{ return Out({values}); }}"
    return assemble(assembly.text("Vertex", "", body), Assembly.ENV), wgsl


@cache
def fragment_partner(varyings: tuple[Varying, ...]) -> tuple[bytes, str]:
    """Writes the fragment's coordinates to target 0, and each varying, padded with zeros, to the next."""
    assembly, body = Assembly(), []
    members, values = [], []
    for index, varying in enumerate((None, *varyings)):
        of = varying.type if varying else POSITION
        source = assembly.variable("Input", of, *(_spirv_decorations(varying) if varying else ["BuiltIn FragCoord"]))
        target = assembly.variable("Output", of.times(4), f"Location {index}")
        zeros = [assembly.constant(of.scalar, 0)] * (4 - of.count)
        opcode = "OpCompositeConstruct" if zeros else "OpCopyObject"
        body += [
            f"%v{index} = OpLoad {assembly.type(of)} {source}",
            " ".join([f"%w{index} = {opcode} {assembly.type(of.times(4))} %v{index}", *zeros]),
            f"OpStore {target} %w{index}",
        ]
        members.append(f"@location({index}) t{index}: vec4<{of.name}>")
        values.append(f"vec4({f'v{varying.location}' if varying else 'position'}{', 0' * len(zeros)})")

    parameters = ", ".join(["@builtin(position) position: vec4f", *map(_wgsl_varying, varyings)])
    wgsl = (
        f"struct Out {{ {', '.join(members)} }}\n"
        f"@fragment fn main({parameters}) -> Out {{ return Out({', '.join(values)}); }}"
    )
    return assemble(assembly.text("Fragment", "OriginUpperLeft", body), Assembly.ENV), wgsl
