import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import type { Page } from "playwright-core";
import { preview } from "vite";
import { redShareAbove, withPage } from "./browser.js";
import { PACKAGE, first } from "./samples.js";

/** Points along the foot of the house, in the page. */
const TARGETS = [
  [250, 265],
  [345, 280],
] as const;

/** Keeps a screenshot in out/, and returns how much of the house is in its upper half. */
async function look(page: Page, name: string): Promise<number> {
  return redShareAbove(page, await page.screenshot({ path: fileURLToPath(new URL(`out/${name}.png`, PACKAGE)) }));
}

async function waitForStanding(page: Page, percent: RegExp): Promise<void> {
  await page.getByLabel("Standing").filter({ hasText: percent }).waitFor();
}

test("the mouse knocks the demo's house down, and a reset stands it again", async (context) => {
  const server = await preview({ root: fileURLToPath(PACKAGE), build: { outDir: "out/demo" }, preview: { port: 0 } });
  context.after(() => server.close());
  await withPage(first(server.resolvedUrls?.local ?? []), async (page) => {
    await waitForStanding(page, /^100%$/);
    const intact = await look(page, "intact");
    assert.ok(intact > 0.03, `the house fills ${intact} of the upper half`);

    await page.getByRole("radio", { name: "Bomb" }).click();
    // There is only one mouse, so the clicks take turns.
    // oxlint-disable-next-line no-await-in-loop
    for (const [x, y] of TARGETS) await page.mouse.click(x, y);
    await waitForStanding(page, /^[12]?\d%$/);
    assert.ok((await look(page, "falling")) < intact / 2);

    await page.getByRole("button", { name: "Reset" }).click();
    await waitForStanding(page, /^100%$/);
    assert.ok(Math.abs((await look(page, "reset")) - intact) < 0.2 * intact);

    await page.getByLabel("Sample").selectOption("hillside");
    await page.waitForURL(/#hillside$/);
    assert.ok(Math.abs((await look(page, "hillside")) - intact) > 0.2 * intact);
  });
});
