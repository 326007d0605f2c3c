// The scene graph needs no GPU, so these run in Node.js. The demo's test looks at the picture.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as THREE from "three";
import { SceneryView, WorldView } from "topple-web/three";
import { assertNear, demolish, failure, first, loadSample, run, stand, topple, vec } from "./samples.js";

// Node.js cannot decode images.
globalThis.createImageBitmap = () => Promise.resolve({ width: 1, height: 1, close: () => undefined });

const house = await loadSample("house");

function meshesOf(view: THREE.Object3D): THREE.Mesh<THREE.BufferGeometry, THREE.MeshStandardMaterial>[] {
  return view.getObjectsByProperty("isMesh", true) as ReturnType<typeof meshesOf>;
}

function heightAt(view: THREE.Object3D, x: number, z: number): number {
  view.updateMatrixWorld();
  const raycaster = new THREE.Raycaster(new THREE.Vector3(x, 100, z), new THREE.Vector3(0, -1, 0));
  return first(raycaster.intersectObject(view)).point.y;
}

test("an intact building is plain meshes at its place, and changes only when its textures come", async () => {
  const world = topple.createWorld();
  world.createBuilding({ blueprint: house.createBlueprint("house"), scale: 2, pose: { position: vec(10, 1, 0) } });
  const view = new WorldView(world);
  assert.ok(view.update());
  assert.ok(!meshesOf(view).some((mesh) => mesh instanceof THREE.SkinnedMesh));
  assertNear(heightAt(view, 10 + 2 * 2.3, 2 * -0.7), 1 + 2 * 8.88, 0.02);
  await new Promise(setImmediate);
  assert.ok(meshesOf(view).some((mesh) => mesh.material.map));
  assert.deepEqual([view.update(), view.update()], [true, false]);
  assert.throws(() => new WorldView(world), failure("badArgument", /view already/));
});

test("a loose piece is drawn where it is, in a view that has been moved", () => {
  const { world, building } = stand(house);
  const view = new WorldView(world);
  const cap = world.castRay(vec(2.3, 12, -0.7), vec(2.3, 0, -0.7));
  assert.ok(cap);
  building.release("chimney cap");
  run(world, 2, () => view.update());
  building.pushPiece(cap.piece, vec(0, 2000, 0));
  run(world, 10, () => view.update());
  const top = world.castRay(vec(2.3, 30, -0.7), vec(2.3, 0, -0.7));
  assert.ok(top && top.at.y > 9.2);
  view.position.set(0, 5, 0);
  assertNear(heightAt(view, 2.3, -0.7), top.at.y + 5, 0.02);
});

test("all that was drawn is freed, when a building goes and when the view does", () => {
  const { world, building } = stand(house);
  const view = new WorldView(world);
  const live = new Set<THREE.EventDispatcher<{ dispose: object }>>();
  const watch = (): void => {
    view.update();
    for (const resource of meshesOf(view).flatMap((mesh) => [mesh.geometry, mesh.material])) {
      if (!live.has(resource)) resource.addEventListener("dispose", () => live.delete(resource));
      live.add(resource);
    }
  };
  watch();
  demolish(world);
  run(world, 30, watch);
  assert.ok(live.size > 20);
  building.destroy();
  watch();
  // The ball is left, with its geometry and material.
  assert.deepEqual([meshesOf(view).length, live.size], [1, 2]);
  world.spawnScene(house);
  watch();
  view.dispose();
  assert.equal(live.size, 0);
});

test("the ground is drawn at its height", () => {
  assertNear(heightAt(new SceneryView(house), 20, 30), 0);
});
