import assert from "node:assert/strict";
import { test } from "node:test";
import type { Cue, Event, World } from "topple-web";
import { assertNear, demolish, first, loadSample, readSample, run, stand, vec } from "./samples.js";

const house = await loadSample("house");
/** A point on the front wall, between its door and a window. */
const WALL = vec(-1.1, 1.6, 3.06);
const BEFORE_WALL = vec(-1.1, 1.6, 6);
const EVERYWHERE = { min: vec(-50, -1, -50), max: vec(50, 50, 50) };

function eventsOf(world: World, steps: number): Event[] {
  const events: Event[] = [];
  run(world, steps, () => events.push(...world.getEvents()));
  return events;
}

test("the house falls with the hash that plain Rust gets, and tells of it", () => {
  const { world, building } = stand(house);
  const events: Event[] = [];
  const cues: Cue[] = [];
  demolish(world);
  run(world, 300, () => {
    events.push(...world.getEvents());
    cues.push(...world.getCues());
  });
  assert.equal(world.getHash().toString(16).padStart(16, "0"), process.env["REFERENCE_HASH"]);
  assert.ok(building.getInfo().standing < 0.5);
  assert.equal(first(events.filter((event) => event.kind === "collapsed")).building, building.id);
  assert.ok(cues.some((cue) => cue.kind === "break" && building.getMaterialName(cue.material) === "brick"));

  const counters = world.getCounters();
  assert.deepEqual([counters.steps, counters.projectiles, counters.stepSeconds], [300n, 1, 0]);
  assert.ok(counters.bondsBroken > 100n);

  building.reset();
  assert.ok(building.getInfo().isIntact);
});

test("a ray finds a piece, with its part and material", () => {
  const { world, building } = stand(house);
  assert.equal(world.castRay(BEFORE_WALL, vec(0, 50, 50)), undefined);
  const hit = world.castRay(BEFORE_WALL, vec(WALL.x, WALL.y, 0));
  assert.equal(hit?.building, building.id);
  assertNear(hit.at.z, WALL.z, 0.02);
  assertNear(hit.normal.z, 1);
  const { state, part, material } = building.getPiece(hit.piece);
  const names = [building.getPartName(part), building.getMaterialName(material)];
  assert.deepEqual([state, ...names], ["standing", "front wall", "brick"]);
});

const by = 2n ** 40n + 7n;
const HITS: Record<string, (world: World) => void> = {
  shot: (world) => world.queueShot({ from: BEFORE_WALL, toward: WALL, by }),
  blast: (world) => world.queueBlast({ at: WALL, radius: 0.6, by }),
  ray: (world) => world.queueRay({ from: BEFORE_WALL, toward: WALL, by }),
  sweep: (world) =>
    world.queueSweep({ firstEnd: BEFORE_WALL, secondEnd: vec(-1.1, 1, 6), displacement: vec(0, 0, -3.5), by }),
};
for (const [name, queue] of Object.entries(HITS)) {
  test(`a ${name} breaks the wall, and says who was behind it`, () => {
    const { world, building } = stand(house);
    queue(world);
    const hit = first(eventsOf(world, 12).filter((event) => event.kind === "hit" && event.broke));
    assert.equal(hit.by, by);
    assertNear(hit.at.x, WALL.x, 1);
    assert.equal(building.getInfo().isIntact, false);
  });
}

test("a removal spares what is protected", () => {
  const { world, building } = stand(house);
  building.protect("step");
  run(world, 1);
  world.queueRemoval(EVERYWHERE);
  run(world, 1);
  assert.deepEqual([building.getStandingOf("step"), building.getStandingOf("front wall")], [1, 0]);
});

test("a released part can be pushed, and cleared away", () => {
  const { world, building } = stand(house);
  const cap = world.castRay(vec(2.3, 12, -0.7), vec(2.3, 0, -0.7));
  assert.ok(cap);
  building.release("chimney cap");
  run(world, 2);
  building.pushPiece(cap.piece, vec(0, 2000, 0));
  run(world, 5);
  const piece = building.getPiece(cap.piece);
  assert.ok(piece.velocity.y > 1);
  assert.deepEqual(world.getMovedPieces().findLast((moved) => moved.piece === cap.piece)?.pose, piece.pose);
  world.clearDebris(EVERYWHERE);
  run(world, 1);
  assert.equal(building.getPiece(cap.piece).state, "dust");
});

test("a tuning with tougher brick stops the shot", async () => {
  const { world, building } = stand(house);
  const tuning = (await readSample("house/house.tuning.ron")).toString();
  building.setTuning(
    tuning.replace(/break_speed: [\d.]+/, "break_speed: 200").replace(/damage_speed: [\d.]+/, "damage_speed: 150"),
  );
  world.queueShot({ from: BEFORE_WALL, toward: WALL });
  run(world, 20);
  assert.equal(building.getInfo().standing, 1);
  assert.ok(first(world.getProjectiles()).pose.position.z > WALL.z);
});

test("a far viewer lowers the level of detail", () => {
  const { world, building } = stand(house);
  world.setViewers([vec(0, 0, 2000), vec(100, 0, 0)]);
  run(world, 5);
  assert.equal(building.getInfo().lod, 1);
});

test("less debris moves under a lower budget", () => {
  const [few = 0, many = 0] = [10, 600].map((budget) => {
    const { world } = stand(house);
    world.setMostBodies(budget);
    demolish(world);
    run(world, 20);
    return world.getCounters().moving;
  });
  assert.ok(few > 0 && few < many / 4, `${few} and ${many} moved`);
});

test("a set piece plays", async () => {
  const { world, building } = stand(await loadSample("bridge"));
  building.playSetPiece(await readSample("bridge/pier.setpiece"));
  run(world, 120);
  assert.ok(building.getInfo().standing < 0.95);
});
