import * as THREE from "three";
import { tpBone, tpBoneOffsets } from "../generated/c.js";
import type { Batch } from "../generated/types.js";

const FLOAT_SIZE = Float32Array.BYTES_PER_ELEMENT;
const FLOATS_PER_BONE = tpBone.size / FLOAT_SIZE;
const IDENTITY = new THREE.Matrix4();

const position = new THREE.Vector3();
const rotation = new THREE.Quaternion();
const scale = new THREE.Vector3();

/** The triangles of a model that share a material. */
export interface Surface {
  geometry: THREE.BufferGeometry;
  material: THREE.Material;
}

function readBone(bones: Float32Array, bone: number, into: THREE.Matrix4): void {
  const start = bone * FLOATS_PER_BONE;
  position.fromArray(bones, start + tpBoneOffsets.position / FLOAT_SIZE);
  rotation.fromArray(bones, start + tpBoneOffsets.rotation / FLOAT_SIZE);
  scale.setScalar(bones[start + tpBoneOffsets.scale / FLOAT_SIZE] ?? 0);
  into.compose(position, rotation, scale);
}

/** The renderer updates every skeleton in every frame. This one then works only if it has moved, so rubble is free. */
class RestingSkeleton extends THREE.Skeleton {
  hasMoved = true;

  override update(): void {
    if (this.hasMoved) super.update();
    this.hasMoved = false;
  }
}

/** One batch: skinned meshes that share a skeleton, or plain meshes if it has one bone. */
export class BatchView extends THREE.Group {
  readonly #skeleton: RestingSkeleton | undefined;
  readonly #box = new THREE.Box3();
  readonly #sphere = new THREE.Sphere();

  constructor(batch: Batch, surfaces: readonly Surface[]) {
    super();
    this.matrixAutoUpdate = false;
    this.userData["building"] = batch.building;
    const length = batch.bones.length / FLOATS_PER_BONE;
    if (length > 1) {
      // The bones stay out of the scene graph, which would visit thousands of them in every frame.
      const bones = Array.from({ length }, () => new THREE.Bone());
      const inverses = Array.from({ length }, () => IDENTITY);
      this.#skeleton = new RestingSkeleton(bones, inverses);
    }
    for (const surface of surfaces) this.add(this.#meshOf(surface));
    this.pose(batch);
  }

  pose({ bones, bounds }: Batch): void {
    this.#box.min.copy(bounds.min);
    this.#box.max.copy(bounds.max);
    this.#box.getBoundingSphere(this.#sphere);
    this.visible = this.#sphere.radius > 0;
    if (this.#skeleton) {
      this.#skeleton.bones.forEach((bone, place) => readBone(bones, place, bone.matrixWorld));
      this.#skeleton.hasMoved = true;
    } else {
      readBone(bones, 0, this.matrix);
      this.matrixWorldNeedsUpdate = true;
    }
  }

  /** Frees its bones. Its geometry and materials are the model's. */
  override dispose(): void {
    super.dispose();
    this.removeFromParent();
    this.#skeleton?.dispose();
  }

  #meshOf({ geometry, material }: Surface): THREE.Mesh {
    const mesh = this.#skeleton
      ? this.#skinnedMesh(geometry, material, this.#skeleton)
      : new THREE.Mesh(geometry, material);
    mesh.castShadow = !material.transparent;
    mesh.receiveShadow = true;
    return mesh;
  }

  #skinnedMesh(geometry: THREE.BufferGeometry, material: THREE.Material, skeleton: THREE.Skeleton): THREE.Mesh {
    const mesh = new THREE.SkinnedMesh(geometry, material);
    // The bones are then in the view's space, so that the view can be moved as a whole.
    mesh.bindMode = THREE.DetachedBindMode;
    mesh.bind(skeleton, IDENTITY);
    mesh.boundingBox = this.#box;
    mesh.boundingSphere = this.#sphere;
    return mesh;
  }
}
