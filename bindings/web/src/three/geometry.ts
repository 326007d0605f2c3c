import * as THREE from "three";
import type { Mesh } from "../generated/types.js";

export function geometryOf(mesh: Mesh): THREE.BufferGeometry {
  // A vertex in three.js always has four bones, and Topple's follow only the first.
  const bones = new Uint8Array(mesh.bones.length * 4);
  const weights = new Uint8Array(mesh.bones.length * 4);
  mesh.bones.forEach((bone, vertex) => {
    bones[vertex * 4] = bone;
    weights[vertex * 4] = 255;
  });
  const geometry = new THREE.BufferGeometry();
  geometry.setAttribute("position", new THREE.BufferAttribute(mesh.positions, 3));
  geometry.setAttribute("normal", new THREE.BufferAttribute(mesh.normals, 3));
  geometry.setAttribute("uv", new THREE.BufferAttribute(mesh.uvs, 2));
  geometry.setAttribute("color", new THREE.BufferAttribute(mesh.colors, 4));
  geometry.setAttribute("skinIndex", new THREE.BufferAttribute(bones, 4));
  geometry.setAttribute("skinWeight", new THREE.BufferAttribute(weights, 4, true));
  geometry.setIndex(new THREE.BufferAttribute(mesh.indices, 1));
  return geometry;
}
