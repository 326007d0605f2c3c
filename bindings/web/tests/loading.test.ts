import assert from "node:assert/strict";
import { readFile, readdir } from "node:fs/promises";
import { test } from "node:test";
import { Topple } from "topple-web";
import { PACKAGE, SAMPLES, assertNear, failure, first, loadSample, readSample, stand, topple, vec } from "./samples.js";

const wasm = await readFile(new URL("dist/topple.wasm", PACKAGE));

test("the module loads from bytes and compiled, and has the package's version", async () => {
  const { version } = JSON.parse(await readFile(new URL("package.json", PACKAGE), "utf8")) as { version: string };
  assert.equal((await Topple.load(wasm)).version, version);
  assert.equal((await Topple.load(await WebAssembly.compile(wasm))).version, version);
  await assert.rejects(Topple.load(new Uint8Array(8)), failure("badFile", /cannot start/));
  await assert.rejects(Topple.load("nowhere.wasm"), failure("badFile", /there is no .*nowhere.wasm/));
});

test("the package calls every function of the C interface", async () => {
  const names = (await readdir(new URL("src", PACKAGE))).filter((name) => name.endsWith(".ts"));
  const sources = await Promise.all(names.map((name) => readFile(new URL(`src/${name}`, PACKAGE), "utf8")));
  const exported = WebAssembly.Module.exports(await WebAssembly.compile(wasm)).map(({ name }) => name);
  const unused = exported.filter((name) => name.startsWith("tp") && !sources.join().includes(`c.${name}(`));
  // The generated functions call this one.
  assert.deepEqual(unused, ["tpGetLastError"]);
});

test("a scene loads from bytes as it does from a URL", async () => {
  const listing = await readSample("house/scene.ron");
  const names = topple.listSceneFiles(listing);
  assert.deepEqual(names, ["house.topple", "house.tuning.ron"]);
  const files = await Promise.all(names.map(async (name) => [name, await readSample(`house/${name}`)] as const));
  const { world, building } = stand(topple.loadScene([["scene.ron", listing.toString()], ...files]));
  assert.equal(building.getName(), "house");
  assert.equal(world.getHash(), stand(await loadSample("house")).world.getHash());
  assert.throws(() => topple.loadScene([["scene.ron", listing]]), failure("badFile", /house.topple/));
  await assert.rejects(loadSample("castle"), failure("badFile", /castle\/scene.ron/));
});

test("a blueprint stands where it is told, and outlives its handle", async () => {
  const blueprint = await topple.fetchBlueprint(new URL("house/house.topple", SAMPLES));
  const world = topple.createWorld();
  const userData = 2n ** 63n + 5n;
  const building = world.createBuilding({ blueprint, userData, scale: 2, pose: { position: vec(100, 0, 0) } });
  blueprint.destroy();

  const info = building.getInfo();
  assert.deepEqual([info.userData, info.scale, info.standing, info.isIntact], [userData, 2, 1, true]);
  assertNear(info.bounds.max.y, 2 * 8.88, 0.05);
  assertNear((info.bounds.min.x + info.bounds.max.x) / 2, 100, 0.05);
  assert.equal(building.getName(), "house");
  assert.equal(first(world.getBuildings()).id, building.id);
  assert.throws(() => world.createBuilding({ blueprint }), failure("badId", /blueprint/));
});

test("a scene gives its blueprints and its scenery", async () => {
  const house = await loadSample("house");
  assert.equal(
    topple
      .createWorld()
      .createBuilding({ blueprint: house.createBlueprint("house") })
      .getName(),
    "house",
  );
  assert.throws(() => house.createBlueprint("shed"), failure("badArgument", /it has house/));
  assert.ok(first(house.getScenery()).isGround);

  const hill = first((await loadSample("hillside")).getScenery().filter((scenery) => !scenery.isGround));
  const lastPoint = hill.indices.reduce((most, index) => Math.max(most, index));
  assert.equal(hill.points.length, 3 * (lastPoint + 1));
});
