import assert from "node:assert/strict";
import { test } from "node:test";
import type { ColliderChange, ColliderId, Impulse } from "topple-web";
import { STEP, assertNear, first, loadSample, run, stand, topple, vec } from "./samples.js";

const house = await loadSample("house");

test("a truck breaks the wall, and is told to slow down", () => {
  const { world, building } = stand(house);
  const linearVelocity = vec(0, 0, -15);
  const state = { pose: { position: vec(-2, 1.5, 5) }, linearVelocity };
  const truck = world.createBody({ kind: "dynamic", mass: 5000, state, shapes: [{ halfSize: vec(1, 0.8, 1) }] });
  const impulses: Impulse[] = [];
  run(world, 10, () => {
    impulses.push(...world.getImpulses());
    state.pose.position.z += linearVelocity.z * STEP;
    truck.move(state);
  });
  assert.equal(first(impulses).body, truck.id);
  assert.ok(first(impulses).linear.z > 0);
  assert.equal(building.getInfo().isIntact, false);
});

test("a kinematic body breaks nothing when it is teleported", () => {
  const { world, building } = stand(house);
  const state = { pose: { position: vec(0, 1.5, 8) } };
  const lift = world.createBody({ kind: "kinematic", mass: 50_000, state, shapes: [{ kind: "capsule" }] });
  run(world, 1);
  lift.teleport({ pose: { position: vec(0, 1.5, -8) } });
  run(world, 2);
  assert.ok(building.getInfo().isIntact);
});

const corners = (y: number): number[] => [-5, y, -5, -5, y, 5, 5, y, 5, 5, y, -5];
const FLOORS = {
  hull: { points: new Float32Array([...corners(2), ...corners(0)]) },
  mesh: { points: new Float32Array(corners(2)), indices: new Uint32Array([0, 1, 2, 0, 2, 3]) },
  heights: { heights: new Float32Array(9).fill(2), columns: 3, halfSize: vec(5, 0, 5) },
};
for (const kind of ["hull", "mesh", "heights"] as const) {
  test(`a ball comes to lie on the game's ${kind}`, () => {
    const world = topple.createWorld();
    world.createBody({ shapes: [{ kind, ...FLOORS[kind] }] });
    world.queueShot({ from: vec(1, 3, 2), toward: vec(1, 0, 2), speed: 1, radius: 0.25 });
    run(world, 90);
    assertNear(first(world.getProjectiles()).pose.position.y, 2.25, 0.03);
  });
}

test("colliders come, move and go in order", () => {
  const { world, building } = stand(house);
  const live = new Set<ColliderId>();
  const kinds = new Set<ColliderChange["kind"]>();
  const follow = (): void => {
    for (const { collider, kind } of world.updateColliders()) {
      kinds.add(kind);
      assert.equal(live.has(collider), kind !== "added");
      if (kind === "removed") live.delete(collider);
      if (kind !== "added") continue;
      live.add(collider);
      const shape = first(world.getShapes(collider));
      assert.ok(shape.points.length >= 12 || shape.halfSize.x > 0);
    }
  };
  run(world, 1, follow);
  world.queueBlast({ at: vec(0, 1, 2.8) });
  run(world, 20, follow);
  assert.equal(kinds.size, 3);
  building.destroy();
  run(world, 1, follow);
  assert.equal(live.size, 0);
});
