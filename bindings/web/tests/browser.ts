import assert from "node:assert/strict";
import { type Page, chromium } from "playwright-core";

/** Drawing without a GPU is slow, and no test depends on how slow. */
const PATIENCE_MS = 10 * 60 * 1000;

/** Opens a small page in Chromium, and fails if that logs any error. */
export async function withPage(url: string, body: (page: Page) => Promise<void>): Promise<void> {
  const executablePath = process.env["CHROMIUM"];
  assert.ok(executablePath, "CHROMIUM must name the browser");
  const browser = await chromium.launch({ executablePath, args: ["--enable-unsafe-swiftshader", "--disable-quic"] });
  try {
    const page = await browser.newPage({ viewport: { width: 640, height: 400 } });
    page.setDefaultTimeout(PATIENCE_MS);
    const firstError = new Promise<never>((_, reject) => {
      page.on("pageerror", reject);
      page.on("console", (message) => {
        if (message.type() === "error") reject(new Error(`${message.text()} (${message.location().url})`));
      });
    });
    await Promise.race([page.goto(url).then(() => body(page)), firstError]);
  } finally {
    await browser.close();
  }
}

/** Returns the share of a screenshot's pixels that have the red of brick, in the upper half of the page. */
export async function redShareAbove(page: Page, screenshot: Buffer): Promise<number> {
  return page.evaluate(async (base64) => {
    const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${base64}`)).blob());
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d", { willReadFrequently: true });
    if (!context) throw new Error("there is no 2D canvas");
    context.drawImage(image, 0, 0);
    const { data } = context.getImageData(0, 0, image.width, image.height / 2);
    let red = 0;
    for (let at = 0; at < data.length; at += 4) red += Number((data[at] ?? 0) > 1.25 * (data[at + 1] ?? 0) + 10);
    return red / (data.length / 4);
  }, screenshot.toString("base64"));
}
