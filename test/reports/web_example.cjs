// web_example.cjs CHROMIUM URL [SCREENSHOT]: uses examples/web on a software adapter, and prints what it shows at each step.
const { canvasPixels, launch } = require("../harness/chromium.cjs");

async function main() {
  const [executablePath, url, screenshot] = process.argv.slice(2);
  const { browser, page } = await launch(executablePath);
  const report = { errors: [], views: [] };
  page.on("pageerror", (error) => report.errors.push(error.message));

  let status = "Loading";
  const observe = async () => {
    await page.waitForFunction((old) => document.getElementById("status").textContent !== old, status);
    status = await page.textContent("#status");
    report.views.push({ status, messages: await page.textContent("#messages") });
  };
  await page.goto(url);
  await observe();
  if (status === "Drawn") {
    const rows = await canvasPixels(page);
    report.row = rows[rows.length >> 1];
    await page.click("#break");
    await observe();
    if (screenshot) await page.screenshot({ path: screenshot });
    await page.click("#restore");
    await observe();
  }
  await browser.close();
  console.log(JSON.stringify(report));
}

main();
