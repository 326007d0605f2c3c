import * as THREE from "three";
import type { Building, Scene, Topple, World } from "topple-web";
import { SceneryView, WorldView } from "topple-web/three";
import { Dust } from "./dust.js";
import type { Weapon } from "./weapons.js";

const STEP_SECONDS = 1 / 60;
/** Time that is owed beyond this is dropped, so a slow machine plays in slow motion. */
const MOST_OWED_SECONDS = 0.25;
const AIM_DISTANCE = 1000;

/** One sample, from its start: its world, and what draws that. */
export class Level extends THREE.Group {
  readonly #world: World;
  readonly #buildings: Building[];
  readonly #worldView: WorldView;
  readonly #sceneryView: SceneryView;
  readonly #dust = new Dust();
  #owedSeconds = 0;

  constructor(topple: Topple, scene: Scene) {
    super();
    this.#world = topple.createWorld({ scene });
    this.#world.addScenery(scene);
    this.#buildings = this.#world.spawnScene(scene);
    this.#worldView = new WorldView(this.#world);
    this.#sceneryView = new SceneryView(scene);
    // The ground is drawn wider than it is, so that it ends in the fog.
    this.#sceneryView.getObjectByName("ground")?.scale.set(8, 1, 8);
    this.add(this.#worldView, this.#sceneryView, this.#dust);
  }

  /** Returns the box around where the buildings stood. */
  bounds(): THREE.Box3 {
    const corners = this.#buildings.flatMap((building) => Object.values(building.getInfo().bounds));
    return new THREE.Box3().setFromPoints(corners);
  }

  /** Returns the mean share of the buildings that stands. */
  standing(): number {
    return this.#buildings.reduce((sum, building) => sum + building.getInfo().standing, 0) / this.#buildings.length;
  }

  movingBodies(): number {
    return this.#world.getCounters().moving;
  }

  /** Fires at the first piece or scenery on a ray. */
  fire(weapon: Weapon, raycaster: THREE.Raycaster): void {
    const { ray } = raycaster;
    const end = raycaster.intersectObject(this.#sceneryView)[0]?.point ?? ray.at(AIM_DISTANCE, new THREE.Vector3());
    const target = this.#world.castRay(ray.origin, end)?.at ?? end;
    weapon.fire(this.#world, ray.origin, new THREE.Vector3().copy(target));
  }

  /** Takes the steps of one frame, and returns whether the picture has changed. */
  update(frameSeconds: number, viewer: THREE.Vector3): boolean {
    this.#world.setViewers([viewer]);
    this.#owedSeconds = Math.min(this.#owedSeconds + frameSeconds, MOST_OWED_SECONDS);
    // Steps get about half of a frame, so that those which are owed cannot make each frame longer than the last.
    const deadline = performance.now() + 1000 * (frameSeconds / 2);
    let steppedSeconds = 0;
    while (this.#owedSeconds >= STEP_SECONDS) {
      this.#world.step(STEP_SECONDS);
      for (const cue of this.#world.getCues()) this.#dust.addCue(cue);
      steppedSeconds += STEP_SECONDS;
      this.#owedSeconds -= STEP_SECONDS;
      if (performance.now() > deadline) this.#owedSeconds %= STEP_SECONDS;
    }
    const hasDust = this.#dust.update(steppedSeconds);
    return this.#worldView.update(STEP_SECONDS - this.#owedSeconds) || hasDust;
  }

  override dispose(): void {
    super.dispose();
    this.removeFromParent();
    this.#worldView.dispose();
    this.#sceneryView.dispose();
    this.#dust.dispose();
    this.#world.destroy();
  }
}
