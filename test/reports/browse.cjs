// browse.cjs CHROMIUM PAGE STEPS: opens a page of --html, takes the steps, and prints what it shows after each.
// A step is ["wgsl" | "source", line, x], ["file", index], ["click", selector], ["key", name] or ["screenshot", path].
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

function observe() {
  const lines = (selector) => [...document.querySelectorAll(selector)].map((mark) => Number(mark.dataset.line));
  const texts = (selector) => [...document.querySelectorAll(selector)].map((each) => each.textContent);
  const inView = (mark) => {
    const [box, view] = [mark, mark.closest(".pane")].map((each) => each.getBoundingClientRect());
    return box.top >= view.top - 1 && box.bottom <= view.bottom + 1;
  };
  return {
    file: document.getElementById("files").selectedOptions[0]?.text,
    source: lines("#source .chosen"),
    wgsl: lines("#wgsl .chosen"),
    partners: lines("#wgsl .partner"),
    inView: [...document.querySelectorAll(".chosen")].every(inView),
    marked: [...(CSS.highlights.get("source") ?? [])].join(""),
    stack: texts("#stack li"),
    sourceText: texts("#source .text").join(""),
    colours: Object.fromEntries(
      ["source", "wgsl"].map((id) => [
        id,
        Object.fromEntries(
          [...document.querySelectorAll(`#${id} .text span span`)].map((token) => [
            token.textContent,
            getComputedStyle(token).color,
          ]),
        ),
      ]),
    ),
    numbers: texts("#source .numbers")
      .join("\n")
      .split("\n")
      .map((number) => number.trim()),
    attacked: globalThis.attacked ?? false,
  };
}

async function clickLine(page, pane, line, x = 120) {
  const point = await page.evaluate(
    ([pane, line]) => {
      const view = document.getElementById(pane);
      view.scrollTop = (line - 1) * LINE_HEIGHT - 100;
      const sheet = view.querySelector(".sheet").getBoundingClientRect();
      return { x: sheet.left, y: sheet.top + (line - 0.5) * LINE_HEIGHT };
    },
    [pane, line],
  );
  await page.mouse.click(point.x + x, point.y);
}

async function main() {
  const [executablePath, file, steps] = process.argv.slice(2);
  const browser = await chromium.launch({ executablePath });
  const page = await browser.newPage({ viewport: { width: 1400, height: 800 } });
  const report = { errors: [], requests: [], views: [] };
  page.on("pageerror", (error) => report.errors.push(error.message));
  page.on("request", (request) => report.requests.push(request.url()));
  const timed = async (action) => {
    const start = performance.now();
    await action();
    await page.evaluate(() => new Promise(requestAnimationFrame));
    report.views.push({ milliseconds: performance.now() - start, ...(await page.evaluate(observe)) });
  };
  const actions = {
    wgsl: (line, x) => clickLine(page, "wgsl", line, x),
    source: (line) => clickLine(page, "source", line),
    file: (index) => page.selectOption("#files", { index }),
    click: (selector) => page.click(selector),
    key: (name) => page.keyboard.press(name),
    screenshot: (path) => page.screenshot({ path }),
  };
  await timed(() => page.goto(pathToFileURL(file).href));
  for (const [kind, ...values] of JSON.parse(steps)) await timed(() => actions[kind](...values));
  await browser.close();
  console.log(JSON.stringify(report));
}

main();
