// The words that the tests share.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { type Building, type Result, type Scene, Topple, type Vec3, type World } from "topple-web";

export const STEP = 1 / 60;
export const PACKAGE = new URL("../../", import.meta.url);
export const SAMPLES = new URL("demo/public/samples/", PACKAGE);

export const topple = await Topple.load();

export function vec(x: number, y: number, z: number): Vec3 {
  return { x, y, z };
}

export function readSample(path: string): Promise<Buffer> {
  return readFile(new URL(path, SAMPLES));
}

export function loadSample(name: string): Promise<Scene> {
  return topple.fetchScene(new URL(`${name}/scene.ron`, SAMPLES));
}

export function first<T>(items: readonly T[]): T {
  const [item] = items;
  assert.ok(item !== undefined, "the array is empty");
  return item;
}

/** Makes a world with a scene's ground and buildings, and returns the first of those too. */
export function stand(scene: Scene): { world: World; building: Building } {
  const world = topple.createWorld({ scene });
  world.addScenery(scene);
  return { world, building: first(world.spawnScene(scene)) };
}

/** Queues the damage of the C interface's `reference` example, which brings the house down. */
export function demolish(world: World): void {
  for (const x of [-3.5, 0, 3.5]) world.queueBlast({ at: vec(x, 1, 2.8) });
  world.queueShot({ from: vec(0, 2, 12), toward: vec(0, 3, 0) });
}

export function run(world: World, steps: number, afterEach?: () => void): void {
  for (let step = 0; step < steps; step++) {
    world.step(STEP);
    afterEach?.();
  }
}

export function assertNear(actual: number, expected: number, tolerance = 1e-3): void {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not within ${tolerance} of ${expected}`);
}

/** Describes an error, for `assert.throws` and `assert.rejects`. */
export function failure(code: Result, message: RegExp = /./): object {
  return { name: "ToppleError", code, message };
}
