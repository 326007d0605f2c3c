// Topples the office, and prints what the package adds to its steps apart from drawing.
// It counts the process's CPU time, so that other programs on the machine matter less.

import { STEP, loadSample, stand, vec } from "./samples.js";

const STEPS = 600;
const { world, building } = stand(await loadSample("office"));
const totals = new Map<string, number>();

function measure(name: string, work: () => unknown): void {
  const start = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(start);
  totals.set(name, (totals.get(name) ?? 0) + (user + system) / 1000);
}

world.updateColliders();
for (let step = 0; step < STEPS; step++) {
  // These are the cuts of the sample's scenario, at its time.
  if (step === 30) {
    world.queueRemoval({ min: vec(-3, 0, -8), max: vec(8, 3.1, 8) });
    world.queueRemoval({ min: vec(2, 3.1, -8), max: vec(8, 6.5, 8) });
  }
  measure("step", () => world.step(STEP));
  measure("events, cues, impulses", () => [world.getEvents(), world.getCues(), world.getImpulses()]);
  measure("colliders with their shapes", () => {
    for (const { kind, collider } of world.updateColliders()) if (kind === "added") world.getShapes(collider);
  });
  measure("moved pieces", () => world.getMovedPieces());
  measure("one call", () => world.getCounters());
}

const stepTotal = totals.get("step") ?? 0;
const rows = [...totals].map(([name, total]) => ({
  name,
  "mean ms": Number((total / STEPS).toFixed(3)),
  "% of the step": Number(((100 * total) / stepTotal).toFixed(1)),
}));
console.table(rows);
console.log(`standing ${building.getInfo().standing.toFixed(3)}, hash ${world.getHash().toString(16)}`);
