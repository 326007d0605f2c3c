import * as THREE from "three";
import { toCreasedNormals } from "three/addons/utils/BufferGeometryUtils.js";
import type { Scene } from "../assets.js";

/** Hills are smooth, and the edges of boxes are sharp. */
const CREASE_RADIANS = Math.PI / 4;

/** A scene's ground and scenery. Change the two materials to suit the game. */
export class SceneryView extends THREE.Group {
  readonly groundMaterial = new THREE.MeshStandardMaterial({ color: 0x6f7f56, roughness: 1 });
  /** A mesh of scenery may be an open surface, so both of its sides are drawn. */
  readonly sceneryMaterial = new THREE.MeshStandardMaterial({ color: 0x75805a, roughness: 1, side: THREE.DoubleSide });
  readonly #geometries: THREE.BufferGeometry[] = [];

  constructor(scene: Scene) {
    super();
    for (const { pose, points, indices, isGround } of scene.getScenery()) {
      const corners = new THREE.BufferGeometry();
      corners.setAttribute("position", new THREE.BufferAttribute(points, 3));
      corners.setIndex(new THREE.BufferAttribute(indices, 1));
      const geometry = toCreasedNormals(corners, CREASE_RADIANS);
      const mesh = new THREE.Mesh(geometry, isGround ? this.groundMaterial : this.sceneryMaterial);
      mesh.position.copy(pose.position);
      mesh.quaternion.set(pose.rotation.x, pose.rotation.y, pose.rotation.z, pose.rotation.w);
      mesh.name = isGround ? "ground" : "scenery";
      mesh.castShadow = !isGround;
      mesh.receiveShadow = true;
      this.#geometries.push(geometry);
      this.add(mesh);
    }
  }

  /** Takes it out of its parent, and frees all that it has on the GPU. */
  override dispose(): void {
    super.dispose();
    this.removeFromParent();
    for (const geometry of this.#geometries) geometry.dispose();
    this.groundMaterial.dispose();
    this.sceneryMaterial.dispose();
  }
}
