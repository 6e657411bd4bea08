// Syntax colours. Each pattern names its kind of token by a group, which is also its class in page.css.
"use strict";

function grammar({ keywords, types, attribute, string }) {
  const words = (list) => `\\b(?:${list.trim().split(/\s+/).join("|")})\\b`;
  const kinds = {
    comment: /\/\/.*|\/\*[\s\S]*?(?:\*\/|$(?![\s\S]))/.source,
    string: string.source,
    attribute: attribute.source,
    keyword: words(keywords),
    type: words(types),
    number: /\b\d\w*(?:\.\d\w*)?(?:(?<=[ep])[-+]\d+\w*)?/.source,
    call: /\b[A-Za-z_]\w*(?=!?\()/.source,
  };
  return new RegExp(
    Object.entries(kinds)
      .map(([kind, pattern]) => `(?<${kind}>${pattern})`)
      .join("|"),
    "gm",
  );
}

const RUST = grammar({
  keywords: `as async await break const continue crate dyn else enum extern false fn for if impl in let loop match mod
    move mut pub ref return self static struct super trait true type union unsafe use where while`,
  types: "[iu](?:8|16|32|64|128|size) f(?:16|32|64|128) bool char str [A-Z]\\w*",
  attribute: /#!?\[.*\]/,
  string: /\br(?<hashes>#*)"[\s\S]*?(?:"\k<hashes>|$(?![\s\S]))|"(?:\\[\s\S]|[^"\\])*"?|'(?:\\.[\w{}]*|[^'\\\n])'/,
});

const WGSL = grammar({
  keywords: `alias break case const const_assert continue continuing default diagnostic discard else enable false fn for
    if let loop override requires return struct switch true var while`,
  types: `[iuf](?:16|32|64) bool vec[234][iufh]? mat[234]x[234][fh]? array atomic ptr sampler(?:_comparison)?
    texture_\\w+ [A-Z]\\w*`,
  attribute: /@\w+/,
  string: /(?!)/,
});

/** GLSL, HLSL and Slang. */
const C_LIKE = grammar({
  keywords: `break buffer case cbuffer const continue default discard do else false for groupshared if in inout layout
    out return shared static struct switch true uniform while`,
  types: `void (?:bool|u?int|half|float|double)(?:[234](?:x[234])?|\\d+_t)? [biud]?vec[234] d?mat[234](?:x[234])?
    [iu]?(?:sampler|image|texture)\\d\\w* [A-Z]\\w*`,
  attribute: /^[ \t]*#[ \t]*\w+/,
  string: /"(?:\\.|[^"\\\n])*"/,
});

const SPIRV_ASSEMBLY =
  /(?<comment>;.*)|(?<string>"(?:\\[\s\S]|[^"\\])*"?)|(?<keyword>\bOp\w+)|(?<call>%\w+)|(?<number>\b\d[\w.]*)/g;

// biome-ignore lint/correctness/noUnusedVariables: page.js, the next script of the page, calls it.
function grammarOf(path) {
  return path.endsWith(".rs") ? RUST : path.endsWith(".wgsl") ? WGSL : path.endsWith(".dis") ? SPIRV_ASSEMBLY : C_LIKE;
}

/** For each of `lines`, its tokens as [start, end, kind]. One that spans lines is cut at their ends. */
// biome-ignore lint/correctness/noUnusedVariables: page.js calls it.
function tokenize(lines, pattern) {
  const tokens = lines.map(() => []);
  let line = 0;
  let lineStart = 0;
  for (const match of lines.join("\n").matchAll(pattern)) {
    const kind = Object.keys(match.groups).find((name) => match.groups[name] !== undefined);
    const end = match.index + match[0].length;
    for (; ; lineStart += lines[line++].length + 1) {
      const lineEnd = lineStart + lines[line].length;
      if (match.index < lineEnd)
        tokens[line].push([Math.max(match.index, lineStart) - lineStart, Math.min(end, lineEnd) - lineStart, kind]);
      if (end <= lineEnd) break;
    }
  }
  return tokens;
}
