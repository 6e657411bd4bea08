// What the playground reads of a reflection file. docs/reflection.md describes it.

export type DataType =
  | { kind: "scalar"; scalar: string; size: number }
  | { kind: "vector"; scalar: string; count: number; size: number }
  | { kind: "matrix"; scalar: string; columns: number; rows: number; rowMajor: boolean; stride: number; size: number }
  | { kind: "array"; element: number; stride: number; count: number | null; size: number }
  | { kind: "struct"; members: { name: string; offset: number; type: number }[]; size: number };

export interface Binding {
  name: string;
  originalName?: string;
  group: number;
  binding: number;
  layout: GPUBindGroupLayoutEntry;
  origin?: { kind: string };
  type?: number;
}

export interface Varying {
  location: number;
  type: string;
}

export interface EntryPoint {
  name: string;
  originalName: string;
  stage: "vertex" | "fragment" | "compute";
  bindings: number[];
  inputs: Varying[];
  outputs: Varying[];
}

export interface Reflection {
  features: GPUFeatureName[];
  limits: Record<string, number>;
  entryPoints: EntryPoint[];
  bindings: Binding[];
  types: DataType[];
}

export function describeLayout({ buffer, sampler, texture, storageTexture }: GPUBindGroupLayoutEntry): string {
  if (buffer) return `${buffer.type} buffer`;
  if (sampler) return `${sampler.type} sampler`;
  if (texture) return `${texture.sampleType} ${texture.viewDimension} texture`;
  return `${storageTexture?.format} storage texture`;
}
