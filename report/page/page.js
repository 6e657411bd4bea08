// Text from the module reaches the document through textContent alone. Lines and columns start at 0.
"use strict";

const LINE_HEIGHT = 19;
const GUTTER_WIDTH = 75;
const CHUNK_ROWS = 128;
const NONE = -1;

const byId = (id) => document.getElementById(id);
const fileChoice = document.querySelector("select");
const { wgsl, map } = JSON.parse(byId("data").textContent);
const extension = map.x_spirv_weave;
const libraries = new Set(map.ignoreList);

function element(tag, className, text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

/** Replaces what would break or reorder a line, and keeps every column. */
function visible(text) {
  return text
    .replace(/[\0-\x08\x0b-\x1f]/g, (c) => String.fromCharCode(0x2400 + c.charCodeAt(0)))
    .replace(/[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g, "\ufffd");
}

function splitLines(text) {
  return visible(text.replaceAll("\r\n", "\n")).replace(/\n$/, "").split("\n");
}

// The map

const allFrames = extension.frames.map(([source, line, column, endLine, endColumn, name, caller]) => ({
  source,
  line,
  column,
  endLine,
  endColumn,
  name,
  caller,
}));

/** For each line of the WGSL, its mapped stretches. A plain position gets a frame here. */
function decodeSegments() {
  const digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const lines = [[]];
  const fields = [0, 0, 0, 0, 0];
  let fieldCount = 0;
  let mapped = 0;
  let value = 0;
  let scale = 1;

  function endSegment() {
    const [column, source, line, start] = fields;
    const row = lines.at(-1);
    if (row.at(-1)?.end === Infinity) row.at(-1).end = column;
    if (fieldCount === 1) return;
    let frame = extension.segments[mapped++] ?? NONE;
    if (frame === NONE) {
      frame =
        allFrames.push({ source, line, column: start, endLine: line, endColumn: start, name: NONE, caller: NONE }) - 1;
    }
    row.push({ column, end: Infinity, frame });
  }

  for (const character of map.mappings) {
    const digit = digits.indexOf(character);
    if (digit === NONE) {
      if (fieldCount > 0) endSegment();
      fieldCount = 0;
      if (character === ";") {
        lines.push([]);
        fields[0] = 0;
      }
      continue;
    }
    value += (digit % 32) * scale;
    scale *= 32;
    if (digit < 32) {
      fields[fieldCount++] += value % 2 ? (1 - value) / 2 : value / 2;
      value = 0;
      scale = 1;
    }
  }
  return lines;
}

const segments = decodeSegments();
const isOwn = (frame) => frame.source !== NONE && !libraries.has(frame.source);
const functionAt = (line) => extension.functions.findLast(([first]) => first <= line) ?? [0, NONE, NONE];

function stackOf(segment) {
  const stack = [];
  for (let index = segment.frame; index !== NONE; index = allFrames[index].caller) stack.push(allFrames[index]);
  return stack;
}

/** For code that only library frames hold: the user's nearest in the same function, or else near a call to it. */
function guessOwnFrame(line) {
  const [first, , caller] = functionAt(line);
  const end = extension.functions.find(([start]) => start > line)?.[0] ?? segments.length;
  const own = (at) => segments[at].flatMap(stackOf).find(isOwn);
  for (let at = line; at >= first; --at) if (own(at)) return own(at);
  for (let at = line + 1; at < end; ++at) if (own(at)) return own(at);
  return allFrames[caller];
}

/** The lines of the WGSL that come from a source line, or from code that was inlined there. */
function partnersOf(source, line) {
  const hits = [];
  for (const frame of allFrames) hits.push((frame.source === source && frame.line === line) || hits[frame.caller]);
  return segments.flatMap((row, at) => {
    const segment = row.find(({ frame }) => hits[frame]);
    return segment ? [{ line: at, segment }] : [];
  });
}

// The two panes

/** Text is laid out in rows. A row is a line, or stands for a run of lines that the page does not hold. */
class Pane {
  constructor(id, choose) {
    this.id = id;
    this.view = byId(id);
    this.lines = [];
    this.current = 0;
    this.view.addEventListener("click", (event) => {
      if (!this.sheet.contains(event.target) || !getSelection().isCollapsed) return;
      const line = this.rows[Math.floor((event.clientY - this.sheet.getBoundingClientRect().top) / LINE_HEIGHT)];
      choose(line, this.columnAt(line, event.clientX));
    });
    this.view.addEventListener("keydown", (event) => {
      const line = this.rows[this.rowOf[this.current] + { ArrowUp: -1, ArrowDown: 1 }[event.key]];
      if (line === undefined) return;
      event.preventDefault();
      choose(line, 0);
    });
    // Elements for all the tokens of a large shader would take seconds to make.
    this.observer = new IntersectionObserver(
      (entries) => {
        for (const { isIntersecting, target } of entries) if (isIntersecting) this.colour(this.chunks.indexOf(target));
      },
      { root: this.view, rootMargin: "100%" },
    );
  }

  show({ lines, syntax = C_LIKE, hasPartners = (_line) => false, foldsGaps = false, notice = "" }) {
    const isGap = (line) => foldsGaps && lines[line] === "" && !hasPartners(line);
    this.lines = lines;
    this.tokens = tokenize(lines, syntax);
    this.current = 0;
    this.rows = [];
    this.rowOf = lines.map((_, line) => (isGap(line) && isGap(line - 1) ? this.rows.length : this.rows.push(line)) - 1);
    this.chunks = [];
    this.observer.disconnect();
    this.marks = element("div", "marks");
    this.sheet = element("div", "sheet");
    this.sheet.append(this.marks);
    // Wide characters and tabs take more than one cell.
    const cells = (line) => line.length + 3 * (line.match(/[^ -~]/g)?.length ?? 0);
    this.sheet.style.width = `${12 + lines.reduce((most, line) => Math.max(most, cells(line)), 0)}ch`;
    const number = (line) =>
      isGap(line) && isGap(line + 1) ? "\u22ee  " : `${line + 1} ${hasPartners(line) ? "\u2022" : " "}`;
    for (let first = 0; first < this.rows.length; first += CHUNK_ROWS) {
      const part = this.rows.slice(first, first + CHUNK_ROWS);
      const chunk = element("div", "chunk");
      chunk.style.height = `${part.length * LINE_HEIGHT}px`;
      chunk.append(
        element("pre", "numbers", part.map(number).join("\n")),
        element("pre", "text", part.map((line) => `${lines[line]}\n`).join("")),
      );
      this.chunks.push(this.sheet.appendChild(chunk));
      this.observer.observe(chunk);
    }
    this.view.replaceChildren(...(notice ? [element("p", "missing", notice)] : []), this.sheet);
  }

  /** Gives a chunk an element for each row, with one for each token in it. Returns the rows. */
  colour(index) {
    const text = this.chunks[index]?.lastChild;
    if (text?.childElementCount === 0) {
      text.replaceChildren(
        ...this.rows.slice(index * CHUNK_ROWS, (index + 1) * CHUNK_ROWS).map((line) => {
          const row = element("span", "");
          let at = 0;
          for (const [start, end, kind] of this.tokens[line]) {
            row.append(this.lines[line].slice(at, start), element("span", kind, this.lines[line].slice(start, end)));
            at = end;
          }
          row.append(`${this.lines[line].slice(at)}\n`);
          return row;
        }),
      );
    }
    return text?.children;
  }

  range(line, start, end) {
    const row = this.colour(Math.floor(this.rowOf[line] / CHUNK_ROWS))[this.rowOf[line] % CHUNK_ROWS];
    /** @returns {[Node, number]} */
    const point = (column) => {
      let offset = Math.min(column, this.lines[line].length);
      let node = row.firstChild;
      for (; offset > node.textContent.length; node = node.nextSibling) offset -= node.textContent.length;
      return [node.firstChild ?? node, offset];
    };
    const range = new Range();
    range.setStart(...point(start));
    range.setEnd(...point(end));
    return range;
  }

  /** Exact for ASCII, which is all that the WGSL holds. */
  columnAt(line, x) {
    const { left, width } = this.range(line, 0, Infinity).getBoundingClientRect();
    return width ? Math.floor(((x - left) / width) * this.lines[line].length) : 0;
  }

  /** Marks `partners`, and marks and reveals `line` with its columns from `start` to `end`. */
  mark({ line = NONE, start = 0, end = 0, partners = [] }) {
    const bar = (className, at) => {
      const mark = element("div", `mark ${className}`);
      mark.dataset.line = at + 1;
      mark.style.top = `${this.rowOf[at] * LINE_HEIGHT}px`;
      return mark;
    };
    this.marks.replaceChildren();
    CSS.highlights?.delete(this.id);
    for (const at of partners) this.marks.append(bar("partner", at));
    if (!(line in this.lines)) return;
    this.current = line;
    this.marks.append(bar("chosen", line));
    const range = this.range(line, start, end);
    CSS.highlights?.set(this.id, new Highlight(range));
    this.reveal(this.marks.lastChild.getBoundingClientRect().top, range.getBoundingClientRect().left);
  }

  reveal(y, x) {
    const { view } = this;
    const { top, left } = view.getBoundingClientRect();
    if (y < top || y > top + view.clientHeight - LINE_HEIGHT) view.scrollTop += y - top - view.clientHeight / 3;
    if (x < left + GUTTER_WIDTH || x > left + view.clientWidth * 0.8)
      view.scrollLeft += x - left - view.clientWidth / 2;
  }
}

const sourcePane = new Pane("source", (line) => chooseSource(line));
const wgslPane = new Pane("wgsl", (line, column) => chooseWgsl(line, column));

// What is chosen

let shownSource = NONE;
let partners = [];
/** Moves among the partners. */
let step = (_delta) => {};

function showSource(source) {
  if (source === shownSource) return;
  shownSource = source;
  fileChoice.value = source;
  const used = new Set(allFrames.filter((frame) => frame.source === source).map((frame) => frame.line));
  const text = map.sourcesContent?.[source];
  const lines = text ? splitLines(text) : [];
  // Text may be missing or cut short, and its lines can be chosen all the same.
  const mostLines = 100000;
  for (const line of used) while (lines.length <= Math.min(line, mostLines)) lines.push("");
  sourcePane.show({
    lines,
    syntax: grammarOf(map.sources[source]),
    hasPartners: (line) => used.has(line),
    foldsGaps: !text || libraries.has(source),
    notice: text ? "" : "The page does not hold the text of this file.",
  });
}

function showFrame(frame) {
  showSource(frame.source);
  const text = sourcePane.lines[frame.line] ?? "";
  const word = text.slice(frame.column).match(/^(%?[\p{L}\p{N}_]+|.)/u)?.[0].length ?? 0;
  const end =
    frame.endLine > frame.line ? Infinity : frame.endColumn > frame.column ? frame.endColumn : frame.column + word;
  sourcePane.mark({ line: frame.line, start: frame.column, end });
}

function showStack(line, segment, current) {
  const stack = stackOf(segment);
  const rows = stack.map((frame, depth) => {
    const name = map.names[frame.name === NONE && frame.caller === NONE ? functionAt(line)[1] : frame.name];
    return [frame, depth === 0 ? (name ? `in ${name}` : "at") : `inlined into ${name ?? "a function"}`];
  });
  const guess = stack.some(isOwn) ? undefined : guessOwnFrame(line);
  if (guess) rows.push([guess, "the nearest code of your own (a guess)"]);

  const list = byId("stack");
  list.replaceChildren();
  for (const [frame, label] of rows) {
    const button = element("button", "", `${visible(label)}  `);
    button.ariaCurrent = String(frame === current);
    button.disabled = frame.source === NONE;
    if (!button.disabled) {
      button.append(
        element("span", "place", `${visible(map.sources[frame.source])}:${frame.line + 1}:${frame.column + 1}`),
      );
    }
    button.addEventListener("click", () => {
      for (const other of list.querySelectorAll("button")) other.ariaCurrent = String(other === button);
      showFrame(frame);
    });
    list.appendChild(element("li", "")).append(button);
  }
}

function showNothing(status) {
  partners = [];
  byId("status").textContent = status;
  byId("steps").hidden = true;
  byId("stack").replaceChildren();
}

/** Shows one of the WGSL lines that belong to `sourceLine`. */
function showPartner(index, sourceLine) {
  index = (index + partners.length) % partners.length;
  const { line, segment } = partners[index];
  const frame = stackOf(segment).find((each) => each.source === shownSource && each.line === sourceLine);
  wgslPane.mark({ line, start: segment.column, end: segment.end, partners: partners.map((each) => each.line) });
  showFrame(frame);
  showStack(line, segment, frame);
  byId("status").textContent =
    `Line ${sourceLine + 1} gives WGSL line ${line + 1}` +
    (partners.length > 1 ? ` (${index + 1} of ${partners.length})` : "");
  byId("steps").hidden = partners.length < 2;
  const source = shownSource;
  step = (delta) => {
    showSource(source);
    showPartner(index + delta, sourceLine);
  };
}

/** Shows its first partner from `wgslLine` on. */
function chooseSource(line, wgslLine = 0) {
  partners = partnersOf(shownSource, line);
  if (partners.length > 0)
    return showPartner(
      partners.findIndex((each) => each.line >= wgslLine),
      line,
    );
  sourcePane.mark({ line });
  wgslPane.mark({});
  showNothing(`Line ${line + 1} gives no WGSL.`);
}

function chooseWgsl(line, column) {
  const segment = segments[line].findLast((each) => each.column <= column) ?? segments[line][0];
  if (!segment) {
    wgslPane.mark({ line });
    sourcePane.mark({});
    return showNothing(`WGSL line ${line + 1} has no source location.`);
  }
  const frame = allFrames[segment.frame];
  showSource(frame.source);
  partners = partnersOf(frame.source, frame.line);
  const index = partners.findIndex((each) => each.line === line);
  partners[index].segment = segment;
  showPartner(index, frame.line);
}

function chooseFromAddress() {
  const [, line, column] = location.hash.match(/^#(\d+)(?::(\d+))?$/)?.map((part) => Number(part ?? 1)) ?? [];
  if (line - 1 in wgslPane.lines) chooseWgsl(line - 1, column - 1);
}

/** The user's first statement in the first entry point. Libraries' functions stand before it in the WGSL. */
function chooseOwnCode() {
  const entryPoint = Math.max(
    wgslPane.lines.findIndex((line) => /^@(compute|vertex|fragment)\b/.test(line)),
    0,
  );
  const lines = [...segments.keys()];
  for (const line of [...lines.slice(entryPoint), ...lines.slice(0, entryPoint)]) {
    const frame = segments[line].flatMap(stackOf).find(isOwn);
    if (frame) {
      showSource(frame.source);
      return chooseSource(frame.line, line);
    }
  }
}

function start() {
  document.title = byId("name").textContent = visible(map.file ?? "WGSL");
  const order = [...map.sources.keys()].sort((a, b) => Number(libraries.has(a)) - Number(libraries.has(b)));
  for (const source of order) {
    // The end of a path says most, and a long one is cut off on the right.
    const parts = visible(map.sources[source]).split(/(?<=[/\\])/);
    const folder = parts.length > 5 ? parts.splice(0, parts.length - 3).join("") : "";
    fileChoice.append(new Option(parts.join("") + (folder && ` (in ${folder})`), source));
  }
  wgslPane.show({ lines: splitLines(wgsl), syntax: WGSL, hasPartners: (line) => segments[line].length > 0 });
  if (order.length > 0) showSource(order[0]);
  else sourcePane.show({ lines: [], notice: "No line of the WGSL has a source location." });

  const move = (delta) => partners.length > 0 && step(delta);
  fileChoice.addEventListener("change", () => showSource(Number(fileChoice.value)));
  byId("previous").addEventListener("click", () => move(-1));
  byId("next").addEventListener("click", () => move(1));
  addEventListener("keydown", (event) => {
    if (event.target !== fileChoice && !event.ctrlKey && !event.metaKey && /^[np]$/.test(event.key)) {
      move(event.key === "n" ? 1 : -1);
    }
  });
  addEventListener("hashchange", chooseFromAddress);
  chooseOwnCode();
  chooseFromAddress();
}

start();
