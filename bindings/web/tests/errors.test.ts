import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import * as c from "#dist/generated/c.js";
import { Instance } from "#dist/instance.js";
import { type BuildingId, Topple } from "topple-web";
import { PACKAGE, STEP, failure, loadSample, run, stand, topple, vec } from "./samples.js";

const house = await loadSample("house");

async function newInstance(): Promise<Instance> {
  return Instance.create(await WebAssembly.compile(await readFile(new URL("dist/topple.wasm", PACKAGE))));
}

test("an id that names nothing is refused", () => {
  const { world, building } = stand(house);
  const body = world.createBody({ shapes: [{}] });
  assert.throws(() => building.getPiece(4e9), failure("badId", /piece/));
  assert.throws(() => world.building(12345n as BuildingId).getInfo(), failure("badId", /building/));
  body.destroy();
  assert.throws(() => body.move({}), failure("badId", /body/));
  building.destroy();
  assert.throws(() => building.reset(), failure("badId", /building/));
  world.destroy();
  assert.throws(() => world.step(STEP), failure("badId", /world/));
  assert.throws(() => world.destroy(), failure("badId", /world/));
});

test("a value out of range is refused, and changes nothing", () => {
  const { world, building } = stand(house);
  const hash = world.getHash();
  assert.throws(() => world.step(5), failure("badArgument"));
  assert.throws(() => world.queueBlast({ at: vec(0, 1, 3), radius: -1 }), failure("badArgument", /radius/));
  assert.throws(() => world.queueShot({ from: vec(NaN, 0, 0) }), failure("badArgument"));
  assert.throws(() => world.castRay(vec(0, 0, 0), vec(Infinity, 0, 0)), failure("badArgument", /finite/));
  assert.throws(() => building.release("tür"), failure("badArgument", /tür/));
  assert.throws(() => building.setTuning("Tuning(version: 1, suport: [])"), failure("badFile", /tuning.ron:1/));
  assert.throws(() => world.load(new Uint8Array(100_000)), failure("badFile"));
  assert.throws(() => world.stopRecording(), failure("badArgument", /recorded/));
  assert.throws(() => topple.createWorld({ gravity: vec(0, 9.81, 0) }), failure("badArgument"));
  run(world, 3);
  assert.equal(world.getHash(), hash);
});

test("what only the types forbid is refused by name, for callers in JavaScript", async () => {
  const { world, building } = stand(house);
  const mistakes: [() => unknown, RegExp][] = [
    [() => world.step("1" as never), /`seconds` must be a number/],
    [() => world.queueBlast({ at: [0, 1, 2] as never }), /`def.at.x` must be a number/],
    [() => world.queueBlast({ at: null as never }), /`def.at` must be an object/],
    [() => world.queueBlast({ by: 1 as never }), /`def.by` must be a bigint/],
    [() => world.queueBlast({ by: -1n }), /`def.by` must be a bigint/],
    [() => building.getPiece(-1), /`piece` must be a whole number/],
    [() => building.getStandingOf("roof\0"), /`part` must be a string/],
    [() => world.load([1, 2] as never), /`save` must be a Uint8Array/],
    [() => world.createBody({} as never), /shape/],
    [() => world.createBody({ shapes: [{ kind: "cone" as never }] }), /`def.shapes\[0\].kind` must be one of box/],
    [() => world.createBody({ shapes: [{ points: new Float32Array(4) }] }), /multiple of 3/],
    [() => world.createBuilding({ blueprint: house as never }), /`blueprint` must be/],
  ];
  for (const [mistake, message] of mistakes) assert.throws(mistake, failure("badArgument", message));

  const other = await Topple.load();
  assert.throws(() => other.createWorld({ scene: house }), failure("badArgument", /this Topple/));
});

test("a panic gives its message, and stops the module", async () => {
  const wasm = await newInstance();
  const world = c.tpCreateWorld(wasm, c.tpDefaultWorldDef(wasm));
  // The package never frees a block of this size, and the module panics at it.
  assert.throws(() => wasm.call("deallocate", 8, 2 ** 32 - 1), failure("internal", /bug[^]*no block has this size/));
  assert.throws(() => c.tpWorld_Step(wasm, world, STEP), failure("internal", /load it again/));
  assert.throws(() => c.tpWorld_Load(wasm, world, new Uint8Array(100_000)), failure("internal", /load it again/));
});

test("the memory may grow in the middle of an argument, and large arguments are freed", async () => {
  const wasm = await newInstance();
  const world = c.tpCreateWorld(wasm, c.tpDefaultWorldDef(wasm));
  const before = wasm.memory.view.buffer;
  // A sphere does not read its points, but they are copied in before the fields that follow them.
  const sphere = { ...c.tpDefaultShapeDef(wasm), kind: "sphere" as const, points: new Float32Array(3_000_000) };
  const def = { ...c.tpDefaultBodyDef(wasm), shapes: [sphere, sphere] };
  assert.notEqual(c.tpCreateBody(wasm, world, def), 0n);
  assert.equal(before.byteLength, 0);

  const grownSize = wasm.memory.view.byteLength;
  for (let repeat = 0; repeat < 5; repeat++) c.tpCreateBody(wasm, world, def);
  assert.ok(wasm.memory.view.byteLength < grownSize + sphere.points.byteLength);
});
