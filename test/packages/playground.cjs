// Usage: node playground.cjs CHROMIUM URL MODULE SCREENSHOT
// Uses the playground, drops MODULE on it, and prints what it showed.
const fs = require("node:fs");
const path = require("node:path");
const { canvasPixels, launch } = require("../harness/chromium.cjs");

async function main(chromium, url, dropped, screenshot) {
  const { browser, page } = await launch(chromium);
  const report = { errors: [], requests: [], examples: [] };
  page.on("pageerror", (error) => report.errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && report.errors.push(message.text()));
  page.on("request", (request) => report.requests.push(`${request.method()} ${request.url()}`));
  const settled = async () => {
    await page.locator("#status", { hasNotText: /Working|Loading/ }).waitFor();
    const ids = ["status", "messages", "panics", "bindings"];
    return Object.fromEntries(await Promise.all(ids.map(async (id) => [id, await page.textContent(`#${id}`)])));
  };
  const set = async (input, value) => {
    await input.fill(String(value));
    await input.blur();
    return settled();
  };
  try {
    await page.goto(url);
    report.first = await settled();
    report.source = await page.frameLocator("#page").locator("#source").textContent();
    report.wgsl = await page.frameLocator("#page").locator("#wgsl").textContent();
    await page.screenshot({ path: screenshot });

    // Four stops from green to red.
    const stops = await page.locator("#values label", { hasText: "stops" }).locator("input").all();
    for (const [at, input] of stops.entries()) {
      const red = Math.floor(at / 4) / 3;
      await set(input, [red, 1 - red, 0, 1][at % 4]);
    }
    report.row = (await canvasPixels(page))[100].slice(0, 320);
    report.narrow = await set(page.locator("#values label", { hasText: "width" }).locator("input"), 100);

    for (const name of await page.locator("#examples option").allTextContents()) {
      await page.selectOption("#examples", name);
      report.examples.push((await settled()).status);
    }
    await page.selectOption("#examples", { index: 0 });
    await settled();
    const dataTransfer = await page.evaluateHandle(
      ([name, bytes]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([new Uint8Array(bytes)], name));
        return transfer;
      },
      [path.basename(dropped), [...fs.readFileSync(dropped)]],
    );
    await page.dispatchEvent("header", "drop", { dataTransfer });
    report.dropped = await settled();
  } finally {
    await browser.close();
  }
  console.log(JSON.stringify(report));
}

main(...process.argv.slice(2));
