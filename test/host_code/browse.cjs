// browse.cjs CHROMIUM URL NAME...: calls `run` of each module NAME.js below URL, and prints what they return or throw.
const { launch } = require("../harness/chromium.cjs");

async function runAll(names) {
  const results = {};
  const { requestDevice } = await import("./resources.wgsl.js");
  const adapter = await navigator.gpu?.requestAdapter();
  if (!adapter) return null;
  const device = await requestDevice(adapter);
  for (const name of names) {
    device.pushErrorScope("validation");
    const outcome = await import(`./${name}.js`).then(({ run }) => run(device)).catch((error) => error.stack);
    results[name] = (await device.popErrorScope())?.message ?? outcome;
  }
  return results;
}

async function main() {
  const [executablePath, url, ...names] = process.argv.slice(2);
  const { browser, page } = await launch(executablePath);
  await page.goto(url);
  console.log(JSON.stringify(await page.evaluate(runAll, names)));
  await browser.close();
}

main();
