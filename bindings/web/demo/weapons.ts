import * as THREE from "three";
import type { World } from "topple-web";

const GRAVITY = 9.81;
/** A ball starts no farther than this from its target, so that a distant camera does not wait for it. */
const LONGEST_FLIGHT = 25;

export interface Weapon {
  name: string;
  fire(world: World, eye: THREE.Vector3, target: THREE.Vector3): void;
}

function ball(name: string, speed: number, mass: number, radius: number): Weapon {
  const fire: Weapon["fire"] = (world, eye, target) => {
    const distance = Math.min(eye.distanceTo(target), LONGEST_FLIGHT);
    const from = eye.clone().sub(target).setLength(distance).add(target);
    // It starts under the camera and is aimed high, by as much as it will drop.
    from.y -= 2 * radius;
    const toward = target.clone().setY(target.y + (GRAVITY / 2) * (distance / speed) ** 2);
    world.queueShot({ from, toward, speed, mass, radius });
  };
  return { name, fire };
}

function blast(name: string, radius: number): Weapon {
  return { name, fire: (world, _, at) => world.queueBlast({ at, radius }) };
}

export const WEAPONS: readonly [Weapon, ...Weapon[]] = [
  ball("Cannonball", 45, 250, 0.2),
  ball("Wrecking ball", 30, 8000, 0.7),
  blast("Grenade", 1.5),
  blast("Bomb", 3.5),
];
