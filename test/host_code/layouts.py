"""A shader that reads every scalar of a random layout, and code in both languages that fills it with random values."""

import random
import struct

from generators.random_layouts import SCALARS, Assembler, Type, lay_out, random_type

U32 = Type("u32")
MOST_SCALARS = 120


def random_value(rng, of):
    """A list for each composite."""
    if of.parts:
        return [random_value(rng, part) for part in of.parts]
    if of.kind[0] == "f":
        return rng.randint(-2000, 2000) / 8
    return int.from_bytes(rng.randbytes(of.size), "little", signed=of.kind[0] == "i")


def leaves(of, value, path=()):
    if not of.parts:
        yield of, value, path
    for index, part in enumerate(of.parts):
        yield from leaves(part, value[index], (*path, index))


def words_of(scalar, value):
    if scalar.kind[0] == "f":
        return list(struct.unpack("<I", struct.pack("<f", value)))
    return [value % 2**32, (value >> 32) % 2**32][: max(scalar.size // 4, 1)]


class Shader:
    """It puts the bits of each scalar of `source` in `words`, and copies it to `copy`, which has another layout."""

    def __init__(self, seed):
        rng = random.Random(seed)
        self.name = f"layout_{seed}"
        self.asm = Assembler()
        self.storage = ["StorageBuffer", "Uniform", "StorageBuffer", "PushConstant"][seed % 4]
        while not self.choose_layouts(rng, has_tail=seed % 4 == 2):
            pass
        self.value = random_value(rng, self.source)
        self.words = [word for scalar, value, _ in leaves(self.source, self.value) for word in words_of(scalar, value)]
        self.assembly = self.assemble()

    def choose_layouts(self, rng, has_tail):
        parts = [random_type(rng, list(SCALARS), 2) for _ in range(rng.randint(3, 6))]
        element = Type("struct", [U32, random_type(rng, list(SCALARS), 1)])
        shape = Type("struct", parts + [Type("array", [element] * 5, runtime=True)] * has_tail)
        self.tail = 5 * has_tail
        self.source, self.copy = (
            lay_out(rng, shape, rng.choice(["scalar", "std430", "std140"]), rng.random() < 0.5) for _ in range(2)
        )
        fits = self.storage != "PushConstant" or self.source.size <= 256
        return fits and len(self.source.scalars(0)) <= MOST_SCALARS

    def pointer(self, variable, scalar, path):
        asm = self.asm
        result = asm.declare(f"OpTypePointer {variable.storage} {asm.type(scalar)}")
        return asm.emit(f"OpAccessChain {result} {variable.name} " + " ".join(map(asm.u32, path)))

    def bits(self, scalar, loaded):
        asm, u32 = self.asm, self.asm.type(U32)
        if scalar.size == 8:
            high = asm.emit(f"OpShiftRightLogical {asm.type(scalar)} {loaded} {asm.u32(32)}")
            return [asm.emit(f"OpUConvert {u32} {half}") for half in (loaded, high)]
        if scalar.kind == "f16":
            loaded = asm.emit(f"OpFConvert {asm.type(Type('f32'))} {loaded}")
        elif scalar.size < 4:
            return [asm.emit(f"Op{'S' if scalar.kind[0] == 'i' else 'U'}Convert {u32} {loaded}")]
        return [loaded if scalar.kind == "u32" else asm.emit(f"OpBitcast {u32} {loaded}")]

    def assemble(self):
        asm = self.asm
        list_of_words = Type("struct", [Type("array", [U32], stride=4, runtime=True)], [0])
        variables = {
            "source": asm.variable(self.source, self.storage, (0, 0)),
            "copy": asm.variable(self.copy, "StorageBuffer", (0, 2)),
            "words": asm.variable(list_of_words, "StorageBuffer", (1, 0)),
        }
        count = 0
        for scalar, _, path in leaves(self.source, self.value):
            loaded = asm.emit(f"OpLoad {asm.type(scalar)} {self.pointer(variables['source'], scalar, path)}")
            asm.body.append(f"OpStore {self.pointer(variables['copy'], scalar, path)} {loaded}")
            for word in self.bits(scalar, loaded):
                asm.body.append(f"OpStore {self.pointer(variables['words'], U32, (0, count))} {word}")
                count += 1
        names = [f'OpName {variable.name} "{name}"' for name, variable in variables.items()]
        for line in asm.globals:
            result, _, op, *members = line.split()
            if op == "OpTypeStruct" and result != asm.type(list_of_words, "OpDecorate {} Block"):
                names.append(f'OpName {result} "{result[1:].upper()}"')
                names += [f'OpMemberName {result} {index} "m{index}"' for index in range(len(members))]
        void = asm.declare("OpTypeVoid")
        function = asm.declare(f"OpTypeFunction {void}")
        lines = [
            *(f"OpCapability {name}" for name in ["Shader", "Int8", "Int16", "Int64", "Float16"]),
            "OpMemoryModel Logical GLSL450",
            'OpEntryPoint GLCompute %main "fill" ' + " ".join(variable.name for variable in variables.values()),
            "OpExecutionMode %main LocalSize 1 1 1",
            *names,
            *asm.decorations,
            *asm.globals,
            f"%main = OpFunction {void} None {function}\n%entry = OpLabel",
            *asm.body,
            "OpReturn\nOpFunctionEnd\n",
        ]
        return "\n".join(lines)

    def typescript_value(self, of, value):
        if not of.parts:
            return f"{value}n" if of.size == 8 else repr(value)
        parts = map(self.typescript_value, of.parts, value)
        if of.kind == "struct":
            return "{ " + ", ".join(f"m{index}: {part}" for index, part in enumerate(parts)) + " }"
        return "[" + ", ".join(parts) + "]"

    def rust_value(self, of, value, *decorations):
        if not of.parts:
            return repr(value)
        parts = map(self.rust_value, of.parts, value)
        if of.kind == "struct":
            members = ", ".join(f"m{index}: {part}" for index, part in enumerate(parts))
            return f"types::{self.asm.type(of, *decorations)[1:].upper()} {{ {members} }}"
        return "vec!" * of.runtime + "[" + ", ".join(parts) + "]"

    def typescript(self):
        """A module whose `run` returns the words, or throws if the copy differs."""
        return f"""import {{ pipelines }} from "./{self.name}.wgsl.js";
import {{ dispatch, expectEqual }} from "./support.js";

export async function run(device: GPUDevice) {{
  const {{ buffers, create }} = pipelines.fill;
  const source = buffers.source.create(device, {self.typescript_value(self.source, self.value)});
  const copy = buffers.copy.createZeroed(device, {self.tail});
  const words = buffers.words.createZeroed(device, {len(self.words)});
  const fill = await create(device);
  dispatch(device, (pass) => fill.set(pass, fill.createBindGroups({{ source, copy, words }})));
  expectEqual(await copy.read(), {self.typescript_value(self.copy, self.value)});
  return words.read();
}}
"""

    def rust(self):
        source, copy = (self.rust_value(of, self.value, "OpDecorate {} Block") for of in (self.source, self.copy))
        return f"""mod shader {{
    include!("{self.name}.wgsl.rs");
}}
use shader::{{pipelines::fill, types}};

pub fn run(gpu: &crate::Gpu) -> Vec<u32> {{
    let device = &gpu.device;
    let source = &fill::buffers::Source::new(device, &{source});
    let copy = &fill::buffers::Copy::zeroed(device, {self.tail});
    let words = &fill::buffers::Words::zeroed(device, {len(self.words)});
    let pipeline = fill::Pipeline::new(device, &shader::create_shader_module(device), &Default::default());
    gpu.dispatch(|pass| pipeline.set(pass, &pipeline.bind_groups(&fill::Resources {{ source, copy, words }})));
    assert_eq!(copy.read(device, &gpu.queue).unwrap(), {copy});
    words.read(device, &gpu.queue).unwrap()
}}
"""
