// Compiles only if the package's types take what is right and refuse what is wrong.
import { load } from "spirv-weave";
import { describe, SourceMap } from "spirv-weave/source-map";
import spirvWeave from "spirv-weave/vite";

const weave = await load();
const result = weave.translate(new Uint8Array(), { sourceMap: true });
// @ts-expect-error A failure has no WGSL.
result.wgsl;
// @ts-expect-error There is no such option.
weave.translate(new Uint8Array(), { sourcemap: true });

export const plugin = spirvWeave({ flags: ["--log"] });

export function explain(info: GPUCompilationInfo): string[] {
  if (!result.ok) return result.diagnostics.map(({ rendered }) => rendered);
  weave.explain(result.sourceMap, info);
  return info.messages.map((message) => describe(message, new SourceMap(JSON.parse(result.sourceMap))));
}
