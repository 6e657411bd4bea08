// Chromium with WebGPU on a software adapter, for the tests of pages that draw.
const { chromium } = require("playwright-core");

const SOFTWARE_WEBGPU = [
  "--enable-unsafe-webgpu",
  "--enable-features=Vulkan",
  "--use-webgpu-adapter=swiftshader",
  "--use-vulkan=swiftshader",
  "--use-angle=swiftshader",
];

/** Returns the browser, to close, and an empty page. */
async function launch(executablePath) {
  // SwiftShader comes with Chromium; the driver that the other tests chose must not stand in for it.
  const { VK_ICD_FILENAMES, LD_LIBRARY_PATH, ...env } = process.env;
  const browser = await chromium.launch({ executablePath, env, args: SOFTWARE_WEBGPU });
  const page = await browser.newPage({ viewport: { width: 1100, height: 900 } });
  page.setDefaultTimeout(90_000);
  return { browser, page };
}

/** What the page's canvas shows: rows of pixels, each its red, green and blue. */
async function canvasPixels(page) {
  const decode = async (png) => {
    const picture = await createImageBitmap(new Blob([new Uint8Array(png)]));
    const { width, height } = picture;
    const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
    context.drawImage(picture, 0, 0);
    const { data } = context.getImageData(0, 0, width, height);
    const pixel = (index) => [...data.subarray(4 * index, 4 * index + 3)];
    return JSON.stringify(
      Array.from({ length: height }, (_, y) => Array.from({ length: width }, (_, x) => pixel(y * width + x))),
    );
  };
  return JSON.parse(await page.evaluate(decode, [...(await page.locator("canvas").screenshot())]));
}

module.exports = { canvasPixels, launch };
