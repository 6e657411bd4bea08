// Everything that comes from a module is shown as text, or inside the sandboxed page.
import { load, type Module, type Weave } from "spirv-weave";
import { type Field, initialContents } from "./buffers.js";
import { draw } from "./picture.js";
import { type Binding, describeLayout, type Reflection } from "./reflection.js";

const SHOWN_FIELDS = 32;

const byId = <T extends HTMLElement>(id: string) => document.getElementById(id) as T;
const examples = byId<HTMLSelectElement>("examples");
const fragments = byId<HTMLSelectElement>("fragments");
const file = byId<HTMLInputElement>("file");
const flags = byId<HTMLInputElement>("flags");
const page = byId<HTMLIFrameElement>("page");
const save = byId<HTMLAnchorElement>("save");
const canvas = document.querySelector("canvas") as HTMLCanvasElement;

let current: Module | undefined;
let queue = Promise.resolve();

/** One thing at a time, so that the last choice has the last word. */
function enqueue(work: () => Promise<string>): void {
  queue = queue.then(async () => {
    byId("status").textContent = "Working";
    byId("status").textContent = await work().catch((error: Error) => `Failed: ${error.message}`);
  });
}

const chosenFlags = () => flags.value.split(/\s+/).filter(Boolean);

function rowFor({ group, binding, name, layout, origin }: Binding): HTMLElement {
  const row = document.createElement("tr");
  for (const text of [`${group}:${binding}`, name, describeLayout(layout), origin?.kind ?? ""]) {
    row.insertCell().textContent = text;
  }
  return row;
}

function inputFor(field: Field, redraw: () => void): HTMLElement {
  const input = Object.assign(document.createElement("input"), { type: "number", step: "any", value: field.value });
  input.onchange = () => {
    field.value = input.valueAsNumber || 0;
    redraw();
  };
  const label = document.createElement("label");
  label.append(field.path, input);
  return label;
}

async function showPicture(weave: Weave, module: Module): Promise<string> {
  byId("panics").textContent = "";
  byId("values").replaceChildren();
  const own = chosenFlags().filter((flag) => !/^--(entry-point|pipeline|log)\b/.test(flag));
  const result = weave.translate(module, {
    flags: [...own, `--entry-point=${fragments.value}`, "--log"],
    reflection: true,
  });
  if (!result.ok) throw new Error(result.diagnostics[0].message);
  const reflection: Reflection = JSON.parse(result.reflection);
  reflection.entryPoints = reflection.entryPoints.filter(({ stage }) => stage === "fragment");
  const buffers = reflection.bindings.filter(({ layout, origin }) => layout.buffer && origin?.kind !== "log");
  const size = [canvas.width, canvas.height];
  const contents = new Map(buffers.map((each) => [each, initialContents(each, reflection.types, size)]));

  const redraw = async () => {
    const log = await draw(canvas, { wgsl: result.wgsl, reflection, contents });
    const decoded = log && weave.decode(result.reflection, log);
    byId("panics").textContent = !decoded ? "" : decoded.ok ? decoded.text : decoded.diagnostics[0].rendered;
    return "Drawn";
  };
  const fields = [...contents.values()].flatMap(({ fields }) => fields.slice(0, SHOWN_FIELDS));
  byId("values").replaceChildren(...fields.map((field) => inputFor(field, () => enqueue(redraw))));
  return redraw();
}

async function show(weave: Weave, module: Module): Promise<string> {
  current = module;
  const options = { flags: chosenFlags(), html: true, reflection: true };
  const result = weave.translate(module, options);
  // A check goes on after the first error.
  const checked = result.ok ? result : weave.check(module, options);
  const { diagnostics } = checked.ok ? result : checked;
  byId("messages").textContent = diagnostics.map(({ rendered }) => rendered).join("\n");

  const reflection: Reflection | undefined = result.ok ? JSON.parse(result.reflection) : undefined;
  byId("bindings").replaceChildren(...(reflection?.bindings ?? []).map(rowFor));
  const drawable = (reflection?.entryPoints ?? []).filter(({ stage }) => stage === "fragment");
  fragments.replaceChildren(...drawable.map(({ originalName }) => new Option(originalName, originalName)));
  byId("picture").hidden = drawable.length === 0;
  page.hidden = save.hidden = !result.ok;
  if (!result.ok) return "Does not translate";

  page.srcdoc = result.html;
  URL.revokeObjectURL(save.href);
  save.href = URL.createObjectURL(new Blob([result.wgsl]));
  save.download = module.name.replace(/(\.spv)?$/, ".wgsl");
  return drawable.length === 0 ? "Translated" : showPicture(weave, module);
}

async function fetchExample(name: string): Promise<Response> {
  const response = await fetch(`examples/${name}`);
  if (!response.ok) throw new Error(`cannot load ${name}`);
  return response;
}

enqueue(async () => {
  const weave = await load();
  const names: string[] = await (await fetchExample("index.json")).json();
  examples.replaceChildren(...names.map((name) => new Option(name, name)));

  const showExample = async (name: string) =>
    show(weave, { name, bytes: await (await fetchExample(name)).arrayBuffer() });
  const open = (chosen: File | undefined) => {
    if (!chosen) return;
    examples.selectedIndex = -1;
    enqueue(async () => show(weave, { name: chosen.name, bytes: await chosen.arrayBuffer() }));
  };
  examples.onchange = () => enqueue(() => showExample(examples.value));
  file.onchange = () => open(file.files?.[0]);
  flags.onchange = () => enqueue(() => show(weave, current as Module));
  fragments.onchange = () => enqueue(() => showPicture(weave, current as Module));
  // The frame would take a file that is dropped on it for itself.
  document.ondragenter = () => page.style.setProperty("pointer-events", "none");
  document.onpointermove = () => page.style.removeProperty("pointer-events");
  document.ondragover = (event) => event.preventDefault();
  document.ondrop = (event) => {
    event.preventDefault();
    open(event.dataTransfer?.files[0]);
  };
  for (const control of [examples, file, flags]) control.disabled = false;
  return showExample(names[0]);
});
