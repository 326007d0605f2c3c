import * as THREE from "three";
import type { Cue } from "topple-web";

const MOST_PUFFS = 80;
/** A blast has more cues than there are puffs, and this leaves some for the fall that follows. */
const LEAST_GAP_SECONDS = 0.09;
const LIFE_SECONDS = 2.5;
const RISE_SPEED = 0.35;

interface Puff {
  sprite: THREE.Sprite;
  size: number;
  /** The share of its life that has passed. */
  age: number;
}

/** Returns a white disc that fades toward its rim. */
function discTexture(): THREE.Texture {
  const size = 32;
  const pixels = new Uint8Array(size * size * 4).fill(255);
  for (let pixel = 0; pixel < size * size; pixel++) {
    const fromMiddle = Math.hypot((pixel % size) + 0.5 - size / 2, Math.floor(pixel / size) + 0.5 - size / 2);
    pixels[pixel * 4 + 3] = 255 * (1 - THREE.MathUtils.smoothstep(fromMiddle, 0, size / 2));
  }
  const texture = new THREE.DataTexture(pixels, size, size);
  texture.magFilter = THREE.LinearFilter;
  texture.needsUpdate = true;
  return texture;
}

/** Puffs of dust where things break and land. */
export class Dust extends THREE.Group {
  readonly #map = discTexture();
  #puffs: Puff[] = [];

  addCue({ kind, at, spread }: Cue): void {
    const isTooSoon = (this.#puffs.at(-3)?.age ?? 1) * LIFE_SECONDS < LEAST_GAP_SECONDS;
    if (kind === "groan" || isTooSoon || this.#puffs.length >= MOST_PUFFS) return;
    const sprite = new THREE.Sprite(new THREE.SpriteMaterial({ map: this.#map, color: 0xcdc2b2, depthWrite: false }));
    const size = Math.min(2 + 2 * spread, 9);
    // It starts a little high, since the ground would cut a hard edge through its middle.
    sprite.position.copy(at).setY(at.y + size / 4);
    this.#puffs.push({ sprite, size, age: 0 });
    this.add(sprite);
  }

  /** Ages the puffs, and returns whether there were any. */
  update(seconds: number): boolean {
    const hadPuffs = this.#puffs.length > 0;
    for (const puff of this.#puffs) {
      puff.age += seconds / LIFE_SECONDS;
      puff.sprite.position.y += RISE_SPEED * seconds;
      puff.sprite.scale.setScalar(puff.size * (0.6 + 1.4 * Math.sqrt(puff.age)));
      puff.sprite.material.opacity = 0.35 * (1 - puff.age) ** 1.5;
      if (puff.age >= 1) {
        puff.sprite.removeFromParent();
        puff.sprite.material.dispose();
      }
    }
    this.#puffs = this.#puffs.filter((puff) => puff.age < 1);
    return hadPuffs;
  }

  override dispose(): void {
    super.dispose();
    for (const puff of this.#puffs) puff.sprite.material.dispose();
    this.#map.dispose();
  }
}
