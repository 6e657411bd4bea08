// The contents of a shader's buffers, as numbers that the user can change.
import type { Binding, DataType } from "./reflection.js";

export interface Field {
  /** Such as `frame.size[1]`. */
  path: string;
  scalar: string;
  offset: number;
  value: number;
}

export interface Contents {
  size: number;
  fields: Field[];
}

const RUNTIME_ARRAY_LENGTH = 4;
/** The rest of a larger buffer stays zero. */
const MAX_FIELDS = 4096;

const bytesOf = (scalar: string) => Number(scalar.slice(1)) / 8 || 1;

/** A guess by the name, so that the first picture shows something. */
function initialValue(path: string, scalar: string, index: number, [width, height]: readonly number[]): number {
  if (/(width|(resolution|size|extent)(\[0]|\.x))$/i.test(path)) return width;
  if (/(height|(resolution|size|extent)(\[1]|\.y))$/i.test(path)) return height;
  const [, column, row] = /\[(\d)\.(\d)]$/.exec(path) ?? [];
  if (column !== undefined) return Number(column === row);
  const isColour = scalar.startsWith("f") && /].*\[[012]]$/.test(path);
  return isColour ? ((index * 7) % 11) / 10 : 1;
}

export function initialContents(binding: Binding, types: readonly DataType[], canvas: readonly number[]): Contents {
  const fields: Field[] = [];
  let size = binding.layout.buffer?.minBindingSize ?? 0;
  const add = (path: string, scalar: string, offset: number) =>
    fields.push({ path, scalar, offset, value: initialValue(path, scalar, fields.length, canvas) });
  const visit = (type: DataType, path: string, offset: number): void => {
    if (type.kind === "scalar") {
      add(path, type.scalar, offset);
    } else if (type.kind === "vector") {
      for (let at = 0; at < type.count; at++) add(`${path}[${at}]`, type.scalar, offset + at * bytesOf(type.scalar));
    } else if (type.kind === "matrix") {
      const [across, down] = type.rowMajor ? [bytesOf(type.scalar), type.stride] : [type.stride, bytesOf(type.scalar)];
      for (let at = 0; at < type.columns * type.rows; at++) {
        const [column, row] = [Math.floor(at / type.rows), at % type.rows];
        add(`${path}[${column}.${row}]`, type.scalar, offset + column * across + row * down);
      }
    } else if (type.kind === "array") {
      const count = type.count ?? RUNTIME_ARRAY_LENGTH;
      if (type.count === null) size = Math.max(size, offset + count * type.stride);
      for (let at = 0; at < Math.min(count, MAX_FIELDS) && fields.length < MAX_FIELDS; at++) {
        visit(types[type.element], `${path}[${at}]`, offset + at * type.stride);
      }
    } else {
      for (const member of type.members) {
        visit(types[member.type], member.name ? `${path}.${member.name}` : path, offset + member.offset);
      }
    }
  };
  if (binding.type !== undefined) visit(types[binding.type], binding.originalName || binding.name, 0);
  return { size: Math.ceil(size / 4) * 4, fields };
}

export function encode({ size, fields }: Contents): ArrayBuffer {
  const view = new DataView(new ArrayBuffer(size));
  for (const { scalar, offset, value } of fields) {
    if (scalar === "f32") view.setFloat32(offset, value, true);
    else if (scalar === "f64") view.setFloat64(offset, value, true);
    else if (scalar === "f16")
      (view as unknown as { setFloat16: DataView["setFloat32"] }).setFloat16(offset, value, true);
    else {
      const integer = BigInt(Math.trunc(value));
      for (let at = 0; at < bytesOf(scalar); at++)
        view.setUint8(offset + at, Number((integer >> BigInt(8 * at)) & 255n));
    }
  }
  return view.buffer;
}
