import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNear, demolish, failure, loadSample, run, stand, topple } from "./samples.js";

const house = await loadSample("house");

test("a save gives another world the same damage", () => {
  const { world, building } = stand(house);
  demolish(world);
  run(world, 60);
  const save = world.save();
  const { standing, pieceCount } = building.getInfo();
  world.destroy();

  const loaded = stand(house);
  loaded.world.load(save.buffer);
  assert.ok(standing < 0.99);
  assertNear(loaded.building.getInfo().standing, standing, 0.01);
  assert.equal(loaded.building.getInfo().pieceCount, pieceCount);
  assert.throws(() => topple.createWorld().load(save), failure("badFile", /house/));
});

test("a capture grows with what it records", () => {
  const { world } = stand(house);
  world.startRecording("Quiet");
  run(world, 10);
  const quiet = world.stopRecording();
  world.startRecording("Demolition");
  demolish(world);
  run(world, 10);
  assert.ok(quiet.length > 0);
  assert.ok(world.stopRecording().length > quiet.length + 1000);
});
