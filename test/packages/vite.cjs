// Usage: node vite.cjs CHROMIUM FOLDER REFUSED OTHER
// Serves FOLDER with Vite, replaces its shader by each module in turn, builds it, and prints what the page showed.
const fs = require("node:fs");
const path = require("node:path");
const { launch } = require("../harness/chromium.cjs");

async function main(chromium, root, refused, other) {
  const vite = await import("vite");
  const { browser, page } = await launch(chromium);
  const local = { host: "127.0.0.1", port: 0 };
  const shown = async (text) => JSON.parse(await page.locator("body", { hasText: text }).textContent());
  const report = {};
  const server = await vite.createServer({ root, logLevel: "silent", server: local });
  try {
    await page.goto((await server.listen()).resolvedUrls.local[0]);
    report.first = await shown("@fragment");
    fs.copyFileSync(refused, path.join(root, "shader.spv"));
    report.overlay = await page.locator("vite-error-overlay .window").textContent();
    fs.copyFileSync(other, path.join(root, "shader.spv"));
    report.second = await shown("@compute");

    await vite.build({ root, logLevel: "silent" });
    const preview = await vite.preview({ root, logLevel: "silent", preview: local });
    await page.goto(preview.resolvedUrls.local[0]);
    report.built = await shown("@compute");
    await preview.close();
  } finally {
    await browser.close();
    await server.close();
  }
  console.log(JSON.stringify(report));
}

main(...process.argv.slice(2));
