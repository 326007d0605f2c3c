// Makes the calls of bindings/c/examples/reference.rs in WebAssembly, and prints the hash.
import { pathToFileURL } from "node:url";
import { Topple } from "../bindings/web/dist/index.js";

const topple = await Topple.load();
const scene = await topple.fetchScene(pathToFileURL(process.argv[2]));
const world = topple.createWorld({ scene });
world.addScenery(scene);
world.spawnScene(scene);
for (const x of [-3.5, 0, 3.5]) world.queueBlast({ at: { x, y: 1, z: 2.8 } });
world.queueShot({ from: { x: 0, y: 2, z: 12 }, toward: { x: 0, y: 3, z: 0 } });
for (let step = 0; step < 300; step++) world.step(1 / 60);
console.log(world.getHash().toString(16).padStart(16, "0"));
