// Takes WebGPU's compilation messages back to the source. The map is a standard one, so any reader of source maps would do.

const BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/** The numbers of one segment. Each has five bits a digit, lowest first; a sixth says that more follow. */
function decodeVlq(text) {
  const numbers = [];
  let [value, shift] = [0, 0];
  for (const character of text) {
    const digit = BASE64.indexOf(character);
    value |= (digit & 31) << shift;
    shift += 5;
    if (digit & 32) continue;
    numbers.push(value & 1 ? -(value >>> 1) : value >>> 1);
    [value, shift] = [0, 0];
  }
  return numbers;
}

export class SourceMap {
  #json;
  #lines;

  constructor(json) {
    this.#json = json;
    const origin = { source: 0, line: 0, column: 0 };
    this.#lines = json.mappings.split(";").map((segments) => {
      let start = 0;
      return segments
        .split(",")
        .filter(Boolean)
        .map(decodeVlq)
        .map(([advance, source, line, column]) => {
          start += advance;
          if (source === undefined) return { start };
          origin.source += source;
          origin.line += line;
          origin.column += column;
          return { start, origin: { ...origin } };
        });
    });
  }

  /** Where a place in the WGSL comes from, if anywhere. Lines and columns start at 1. `text` is the line, if known. */
  lookUp(line, column) {
    const segments = this.#lines[line - 1] ?? [];
    const origin = (segments.findLast(({ start }) => start < column) ?? segments[0])?.origin;
    if (!origin) return undefined;
    return {
      file: this.#json.sources[origin.source],
      line: origin.line + 1,
      column: origin.column + 1,
      text: this.#json.sourcesContent?.[origin.source]?.split(/\r?\n/)[origin.line],
    };
  }
}

/** A GPUCompilationMessage in the style of rustc. It holds source text, so show it as text and never as HTML. */
export function describe({ type, message, lineNum, linePos }, map) {
  const [summary, ...details] = message.trim().split("\n");
  const lines = [`${type}: ${summary}`];
  const inWgsl = `line ${lineNum}, column ${linePos} of the WGSL`;
  const place = map.lookUp(lineNum, linePos);
  if (place) {
    const margin = " ".repeat(String(place.line).length);
    lines.push(`${margin}--> ${place.file}:${place.line}:${place.column}`);
    if (place.text !== undefined) {
      const indent = place.text.slice(0, place.column - 1).replace(/[^\t]/g, " ");
      lines.push(`${margin} |`, `${place.line} | ${place.text}`, `${margin} | ${indent}^`);
    }
    lines.push(`${margin} = note: at ${inWgsl}`);
  } else if (lineNum > 0) {
    lines.push(` --> ${inWgsl}`);
  }
  return [...lines, ...details].join("\n");
}
