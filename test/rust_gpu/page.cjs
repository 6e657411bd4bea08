// page.cjs CHROMIUM URL: opens the page of examples/rust-gpu, then provokes its panic. Prints what was drawn and logged.
const { canvasPixels, launch } = require("../harness/chromium.cjs");

async function main() {
  const [executablePath, url] = process.argv.slice(2);
  const { browser, page } = await launch(executablePath);
  const messages = [];
  // The first argument is the format `%s`.
  page.on("console", (message) => messages.push({ type: message.type(), text: message.text().replace(/^%s /, "") }));
  const statusAfter = async (old) => {
    await page.waitForFunction((text) => document.getElementById("status").textContent !== text, old);
    return page.textContent("#status");
  };

  await page.goto(url);
  const report = { status: await statusAfter("Loading"), pixels: await canvasPixels(page), quiet: messages.splice(0) };
  if (report.status === "Drawn") {
    await page.click("#panic");
    report.panic = { status: await statusAfter("Drawn"), messages };
  }
  await browser.close();
  console.log(JSON.stringify(report));
}

main();
