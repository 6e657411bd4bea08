// web_example.cjs CHROMIUM URL [SCREENSHOT]: uses examples/web on a software adapter, and prints what it shows at each step.
const { chromium } = require("playwright-core");

const SOFTWARE_WEBGPU = [
  "--enable-unsafe-webgpu",
  "--enable-features=Vulkan",
  "--use-webgpu-adapter=swiftshader",
  "--use-vulkan=swiftshader",
  "--use-angle=swiftshader",
];

/** The red, green and blue of each pixel in the middle row of a picture. */
async function middleRow(png) {
  const picture = await createImageBitmap(new Blob([new Uint8Array(png)]));
  const context = new OffscreenCanvas(picture.width, picture.height).getContext("2d", { willReadFrequently: true });
  context.drawImage(picture, 0, 0);
  const { data } = context.getImageData(0, picture.height >> 1, picture.width, 1);
  return Array.from({ length: picture.width }, (_, x) => [...data.subarray(4 * x, 4 * x + 3)]);
}

async function main() {
  const [executablePath, url, screenshot] = process.argv.slice(2);
  // SwiftShader comes with Chromium; the driver that the other tests chose must not stand in for it.
  const { VK_ICD_FILENAMES, LD_LIBRARY_PATH, ...env } = process.env;
  const browser = await chromium.launch({ executablePath, env, args: SOFTWARE_WEBGPU });
  const page = await browser.newPage({ viewport: { width: 1100, height: 900 } });
  page.setDefaultTimeout(90_000);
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
    report.row = await page.evaluate(middleRow, [...(await page.locator("canvas").screenshot())]);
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
