import { type Scene, Topple } from "topple-web";
import { Level } from "./level.js";
import { Stage } from "./stage.js";
import { Toolbar, element } from "./toolbar.js";

const HINT = "Click to fire, drag to orbit, scroll to zoom";
/** A pointer that moves farther than this many pixels while it is down orbits, and does not fire. */
const LONGEST_CLICK = 5;

const canvas = element("canvas", HTMLCanvasElement);
const message = element("#message", HTMLParagraphElement);
const standing = element("#standing", HTMLOutputElement);
const moving = element("#moving", HTMLOutputElement);

function showError(error: unknown): void {
  message.textContent = error instanceof Error ? error.message : String(error);
}

addEventListener("error", (event) => showError(event.error));
addEventListener("unhandledrejection", (event) => showError(event.reason));

const stage = new Stage(canvas);
const topple = await Topple.load();
let scene: Scene | undefined;
let level: Level | undefined;
let newestRequest = 0;

function restart(): void {
  if (!scene) return;
  level?.dispose();
  level = new Level(topple, scene);
  stage.scene.add(level);
}

async function openSample(sample: string): Promise<void> {
  const request = ++newestRequest;
  message.textContent = "Loading";
  const loaded = await topple.fetchScene(`samples/${sample}/scene.ron`);
  if (request !== newestRequest) {
    loaded.destroy();
    return;
  }
  scene?.destroy();
  scene = loaded;
  restart();
  if (level) stage.frame(level.bounds());
  history.replaceState(null, "", `#${sample}`);
  message.textContent = HINT;
}

const samples = (await (await fetch("samples/index.txt")).text()).trim().split("\n");
const first = [location.hash.slice(1), "house", ...samples].find((sample) => samples.includes(sample)) ?? "";
const toolbar = new Toolbar(samples, first, { open: (sample) => void openSample(sample), reset: restart });

let press: PointerEvent | undefined;
canvas.addEventListener("pointerdown", (event) => {
  press = event.isPrimary && event.button === 0 ? event : undefined;
});
canvas.addEventListener("pointerup", (event) => {
  const isClick = press && Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) <= LONGEST_CLICK;
  if (isClick) level?.fire(toolbar.weapon, stage.raycasterAt(event));
  press = undefined;
});

let lastTime: number | undefined;
function frame(time: number): void {
  const seconds = (time - (lastTime ?? time)) / 1000;
  lastTime = time;
  if (level) {
    stage.draw(level.update(seconds, stage.controls.target));
    standing.value = `${Math.floor(100 * level.standing())}%`;
    moving.value = String(level.movingBodies());
  }
  requestAnimationFrame(frame);
}

requestAnimationFrame(frame);
await openSample(first);
