import * as THREE from "three";
import type { Image, Material, Wrap } from "../generated/types.js";

const WRAPS: Record<Wrap, THREE.Wrapping> = {
  repeat: THREE.RepeatWrapping,
  mirror: THREE.MirroredRepeatWrapping,
  clamp: THREE.ClampToEdgeWrapping,
};

type MapName = "map" | "roughnessMap" | "metalnessMap" | "normalMap" | "emissiveMap";

function standardMaterial(from: Material): THREE.MeshStandardMaterial {
  const [red, green, blue, opacity] = from.color;
  return new THREE.MeshStandardMaterial({
    color: new THREE.Color(red, green, blue),
    opacity,
    emissive: new THREE.Color(...from.emission),
    roughness: from.roughness,
    metalness: from.metalness,
    // The green of glTF's normal maps points the other way from the tangents that three.js derives.
    normalScale: new THREE.Vector2(from.normalScale, -from.normalScale),
    transparent: from.alpha === "blend",
    depthWrite: from.alpha !== "blend",
    alphaTest: from.alpha === "mask" ? from.alphaCutoff : 0,
    side: from.isDoubleSided ? THREE.DoubleSide : THREE.FrontSide,
    vertexColors: true,
  });
}

/** One of Topple's materials in three.js. It is plain until the browser has decoded its images. */
export class DrawnMaterial {
  readonly material: THREE.MeshStandardMaterial;
  readonly #textures: THREE.Texture<ImageBitmap>[] = [];
  #isDisposed = false;

  constructor(from: Material, onTexture: () => void) {
    this.material = standardMaterial(from);
    const images: [Image, THREE.ColorSpace, MapName[]][] = [
      [from.colorImage, THREE.SRGBColorSpace, ["map"]],
      [from.roughnessImage, THREE.NoColorSpace, ["roughnessMap", "metalnessMap"]],
      [from.normalImage, THREE.NoColorSpace, ["normalMap"]],
      [from.emissionImage, THREE.SRGBColorSpace, ["emissiveMap"]],
    ];
    for (const [image, colorSpace, maps] of images) {
      if (image.bytes.length === 0) continue;
      this.#addTexture(from, image, colorSpace, maps).then(onTexture, (error: unknown) => {
        console.warn("Topple draws a material without an image that cannot be decoded.", error);
      });
    }
  }

  dispose(): void {
    this.#isDisposed = true;
    this.material.dispose();
    for (const texture of this.#textures) {
      texture.dispose();
      texture.image.close();
    }
  }

  async #addTexture(from: Material, image: Image, colorSpace: THREE.ColorSpace, maps: MapName[]): Promise<void> {
    const file = new Blob([image.bytes as Uint8Array<ArrayBuffer>]);
    const bitmap = await createImageBitmap(file, { premultiplyAlpha: "none", colorSpaceConversion: "none" });
    if (this.#isDisposed) {
      bitmap.close();
      return;
    }
    const texture = new THREE.Texture(bitmap);
    texture.colorSpace = colorSpace;
    texture.flipY = false;
    texture.wrapS = WRAPS[from.wrapU];
    texture.wrapT = WRAPS[from.wrapV];
    if (from.isPixelated) texture.magFilter = THREE.NearestFilter;
    else texture.anisotropy = 4;
    texture.needsUpdate = true;
    this.#textures.push(texture);
    for (const map of maps) this.material[map] = texture;
    this.material.needsUpdate = true;
  }
}
