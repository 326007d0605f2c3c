import * as THREE from "three";
import type { Projectile } from "../generated/types.js";

const position = new THREE.Vector3();

/** The balls in flight and at rest. */
export class ProjectilesView extends THREE.Group {
  readonly material = new THREE.MeshStandardMaterial({ color: 0x3a3d42, metalness: 0.6, roughness: 0.4 });
  readonly #geometry = new THREE.SphereGeometry(1, 20, 14);

  /** Shows these balls, and returns whether that changes the picture. */
  show(projectiles: readonly Projectile[]): boolean {
    let hasChanged = this.children.length !== projectiles.length;
    for (const spare of this.children.slice(projectiles.length)) this.remove(spare);
    projectiles.forEach(({ pose, radius }, place) => {
      const ball = this.children[place] ?? this.#addBall();
      hasChanged ||= !ball.position.equals(position.copy(pose.position));
      ball.position.copy(pose.position);
      ball.quaternion.set(pose.rotation.x, pose.rotation.y, pose.rotation.z, pose.rotation.w);
      ball.scale.setScalar(radius);
    });
    return hasChanged;
  }

  override dispose(): void {
    super.dispose();
    this.removeFromParent();
    this.#geometry.dispose();
    this.material.dispose();
  }

  #addBall(): THREE.Mesh {
    const ball = new THREE.Mesh(this.#geometry, this.material);
    ball.castShadow = true;
    ball.receiveShadow = true;
    this.add(ball);
    return ball;
  }
}
