// Follows docs/web.md from an empty folder, with the packed package and the guide's own code.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cp, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { createServer } from "vite";
import { redShareAbove, withPage } from "./browser.js";
import { PACKAGE, SAMPLES, first } from "./samples.js";

const guide = await readFile(new URL("../../docs/web.md", PACKAGE), "utf8");
const project = await mkdtemp(join(tmpdir(), "topple-web-"));
after(() => rm(project, { recursive: true }));

function firstExample(language: string): string {
  return first(new RegExp(`(?<=\`\`\`${language}\\n)[^]*?(?=\`\`\`)`).exec(guide) ?? []);
}

function npm(...all: string[]): string {
  return execFileSync("npm", all, { cwd: project, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] }).trim();
}

/** The calls of the C interface's `reference` example. */
const REFERENCE = `
  import { Topple } from "topple-web";
  const topple = await Topple.load();
  const scene = await topple.fetchScene("house/scene.ron");
  const world = topple.createWorld({ scene });
  world.addScenery(scene);
  world.spawnScene(scene);
  for (const x of [-3.5, 0, 3.5]) world.queueBlast({ at: { x, y: 1, z: 2.8 } });
  world.queueShot({ from: { x: 0, y: 2, z: 12 }, toward: { x: 0, y: 3, z: 0 } });
  for (let step = 0; step < 300; step++) world.step(1 / 60);
  document.body.innerHTML = "<output>" + world.getHash().toString(16).padStart(16, "0") + "</output>";`;

const { devDependencies } = JSON.parse(await readFile(new URL("package.json", PACKAGE), "utf8")) as {
  devDependencies: { three: string };
};
const three = [`three@${devDependencies.three}`, `@types/three@${devDependencies.three}`];
await writeFile(join(project, "package.json"), '{ "type": "module" }');
npm("install", "--prefer-offline", "--no-audit", `./${npm("pack", "--silent", fileURLToPath(PACKAGE))}`, ...three);
await cp(new URL("house", SAMPLES), join(project, "public/house"), { recursive: true });
await writeFile(join(project, "index.html"), firstExample("html"));
await writeFile(join(project, "main.ts"), firstExample("ts"));
await writeFile(join(project, "reference.html"), firstExample("html").replace("main.ts", "reference.ts"));
await writeFile(join(project, "reference.ts"), REFERENCE);

const server = await (await createServer({ root: project, server: { port: 0 }, logLevel: "error" })).listen();
after(() => server.close());
const url = first(server.resolvedUrls?.local ?? []);

test("the guide's code agrees with the package's types", () => {
  const tsc = fileURLToPath(new URL("node_modules/.bin/tsc", PACKAGE));
  const options = ["--noEmit", "--strict", "--target", "es2023", "--module", "nodenext"];
  assert.equal(execFileSync(tsc, [...options, "main.ts", "reference.ts"], { cwd: project, encoding: "utf8" }), "");
});

test("the guide's page draws the house, and a click breaks it", async () => {
  await withPage(url, async (page) => {
    await page.waitForFunction(() => document.title === "100% stands");
    const screenshot = await page.screenshot({ path: fileURLToPath(new URL("out/guide.png", PACKAGE)) });
    assert.ok((await redShareAbove(page, screenshot)) > 0.02);
    await page.mouse.click(300, 250);
    await page.waitForFunction(() => /^\d\d?% stands$/.test(document.title));
  });
});

test("Chromium gets the hash that plain Rust gets", async () => {
  await withPage(`${url}reference.html`, async (page) => {
    assert.equal(await page.getByRole("status").textContent(), process.env["REFERENCE_HASH"]);
  });
});
