import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

const ZENITH = new THREE.Color(0x5b93d8);
const HORIZON = new THREE.Color(0xd3e0ec);
const TOWARD_SUN = new THREE.Vector3(-0.45, 0.7, 0.6).normalize();
const TOWARD_CAMERA = new THREE.Vector3(0.5, 0.24, 1).normalize();
/** A larger scene is shown from among its buildings. */
const FARTHEST_FRAMING = 220;

/** Returns a panorama that is one gradient from the horizon up. */
function skyTexture(): THREE.Texture {
  const [width, height] = [128, 64];
  const pixels = new Uint8Array(width * height * 4);
  for (let row = 0; row < height; row++) {
    const elevation = Math.max(0, (2 * row) / height - 1);
    const color = HORIZON.clone()
      .lerp(ZENITH, Math.min(1, elevation * 5))
      .convertLinearToSRGB();
    const pixel = [color.r * 255, color.g * 255, color.b * 255, 255];
    for (let column = 0; column < width; column++) pixels.set(pixel, (row * width + column) * 4);
  }
  const texture = new THREE.DataTexture(pixels, width, height);
  texture.mapping = THREE.EquirectangularReflectionMapping;
  texture.colorSpace = THREE.SRGBColorSpace;
  texture.magFilter = THREE.LinearFilter;
  texture.needsUpdate = true;
  return texture;
}

/** The renderer, the sky, the lights and the camera. */
export class Stage {
  readonly scene = new THREE.Scene();
  readonly camera = new THREE.PerspectiveCamera(40, 1, 0.3, 4000);
  readonly controls: OrbitControls;
  readonly #renderer: THREE.WebGLRenderer;
  readonly #sun = new THREE.DirectionalLight(0xfff0dc, 3);
  readonly #fog = new THREE.Fog(HORIZON);
  #isStale = true;

  constructor(canvas: HTMLCanvasElement) {
    this.#renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
    this.#renderer.toneMapping = THREE.ACESFilmicToneMapping;
    this.#renderer.toneMappingExposure = 1.15;
    this.#renderer.shadowMap.enabled = true;
    this.#sun.castShadow = true;
    this.#sun.shadow.mapSize.setScalar(2048);
    this.#sun.shadow.radius = 2;
    this.scene.background = skyTexture();
    this.scene.fog = this.#fog;
    this.scene.add(this.#sun, this.#sun.target, new THREE.HemisphereLight(0xcfe0f7, 0xa59a84, 1.7));

    this.controls = new OrbitControls(this.camera, canvas);
    this.controls.maxPolarAngle = Math.PI / 2;
    this.controls.maxDistance = 600;
    this.controls.screenSpacePanning = false;
    this.controls.addEventListener("change", () => this.#followCamera());
    addEventListener("resize", () => this.#resize());
    this.#resize();
  }

  /** Points the camera at a box, from far enough to show it. */
  frame(box: THREE.Box3): void {
    const size = box.getSize(new THREE.Vector3());
    const distanceForWidth = (2 * Math.hypot(size.x, size.z)) / this.camera.aspect;
    const distance = Math.min(Math.max(2.4 * size.y, distanceForWidth), FARTHEST_FRAMING);
    box.getCenter(this.controls.target).setY(THREE.MathUtils.lerp(box.min.y, box.max.y, 0.45));
    this.camera.position.copy(this.controls.target).addScaledVector(TOWARD_CAMERA, distance);
    this.controls.update();
    this.#followCamera();
  }

  /** Returns the ray from the camera through the pointer. */
  raycasterAt({ clientX, clientY }: PointerEvent): THREE.Raycaster {
    const raycaster = new THREE.Raycaster();
    const point = new THREE.Vector2((2 * clientX) / innerWidth - 1, 1 - (2 * clientY) / innerHeight);
    this.camera.updateMatrixWorld();
    raycaster.setFromCamera(point, this.camera);
    return raycaster;
  }

  /** Draws, unless the picture would be the same. */
  draw(hasSceneChanged: boolean): void {
    if (hasSceneChanged || this.#isStale) this.#renderer.render(this.scene, this.camera);
    this.#isStale = false;
  }

  #resize(): void {
    this.#renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.#renderer.setSize(innerWidth, innerHeight, false);
    this.camera.aspect = innerWidth / innerHeight;
    this.camera.updateProjectionMatrix();
    this.#isStale = true;
  }

  /** Spends the shadow map on what the camera sees. */
  #followCamera(): void {
    const reach = Math.max(12, 0.75 * this.controls.getDistance());
    const { shadow } = this.#sun;
    this.#sun.target.position.copy(this.controls.target);
    this.#sun.position.copy(this.controls.target).addScaledVector(TOWARD_SUN, 3 * reach);
    Object.assign(shadow.camera, { left: -reach, right: reach, top: reach, bottom: -reach, far: 6 * reach });
    shadow.camera.updateProjectionMatrix();
    shadow.normalBias = reach / 500;
    this.#fog.near = 2 * reach;
    this.#fog.far = 12 * reach;
    this.#isStale = true;
  }
}
