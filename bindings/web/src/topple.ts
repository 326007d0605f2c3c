import { Blueprint, Scene } from "./assets.js";
import { ToppleError } from "./error.js";
import { type Bytes, absolute, asBytes, fetchFile, fetchIfFound } from "./files.js";
import * as c from "./generated/c.js";
import type { WorldDef } from "./generated/types.js";
import { idOf } from "./handle.js";
import { Instance } from "./instance.js";
import { type Options, withDefaults } from "./options.js";
import { World } from "./world.js";

export interface WorldOptions extends Options<Omit<WorldDef, "scene">> {
  /** The scene whose budgets, LOD distances and lifecycle it takes. With none it has the defaults. */
  scene?: Scene | undefined;
}

/** The simulation's module, which loads exports and makes worlds. One is enough for any number of those. */
export class Topple {
  readonly #wasm: Instance;

  /** Loads `topple.wasm` from beside this file, or from a URL, its bytes or a compiled module. */
  static async load(
    source: string | URL | BufferSource | WebAssembly.Module = new URL("./topple.wasm", import.meta.url),
  ): Promise<Topple> {
    const content = typeof source === "string" || source instanceof URL ? await fetchFile(absolute(source)) : source;
    try {
      const module = content instanceof WebAssembly.Module ? content : await WebAssembly.compile(content);
      return new Topple(await Instance.create(module));
    } catch (cause) {
      throw new ToppleError("badFile", `cannot start topple.wasm: ${(cause as Error).message}`, { cause });
    }
  }

  private constructor(wasm: Instance) {
    this.#wasm = wasm;
  }

  /** Topple's version, such as "0.2.0". */
  get version(): string {
    return c.tpGetVersion(this.#wasm);
  }

  /** Loads a whole export from the URL of its `scene.ron`. */
  async fetchScene(url: string | URL): Promise<Scene> {
    const listingUrl = absolute(url);
    const listing = await fetchFile(listingUrl);
    const files = new Map([["scene.ron", listing]]);
    const fetches = this.listSceneFiles(listing).map(async (name) => {
      const bytes = await fetchIfFound(new URL(name.split("/").map(encodeURIComponent).join("/"), listingUrl));
      if (bytes) files.set(name, bytes);
    });
    await Promise.all(fetches);
    return this.loadScene(files);
  }

  /** Returns the names of an export's other files, from the content of its `scene.ron`. */
  listSceneFiles(listing: Bytes | string): string[] {
    return c.tpListSceneFiles(this.#wasm, asBytes(listing));
  }

  /** Loads a whole export from the names and contents of `scene.ron` and its files. Tunings may be left out. */
  loadScene(files: Iterable<readonly [name: string, content: Bytes | string]>): Scene {
    const all = Array.from(files, ([name, content]) => ({ name, bytes: asBytes(content) }));
    return new Scene(this.#wasm, c.tpLoadScene(this.#wasm, all));
  }

  /** Loads one building from the URL of its `NAME.topple`, with `NAME.tuning.ron` if that lies beside it. */
  async fetchBlueprint(url: string | URL): Promise<Blueprint> {
    const archetypeUrl = absolute(url);
    const stem = archetypeUrl.pathname.replace(/^.*\//, "").replace(/\.topple$/, "");
    const tuningUrl = new URL(`./${stem}.tuning.ron`, archetypeUrl);
    const [archetype, tuning] = await Promise.all([fetchFile(archetypeUrl), fetchIfFound(tuningUrl)]);
    return this.loadBlueprint(decodeURIComponent(stem), archetype, tuning);
  }

  /** Loads one building from the contents of `NAME.topple` and `NAME.tuning.ron`. Saves know it by `name`. */
  loadBlueprint(name: string, archetype: Bytes, tuning?: Bytes | string): Blueprint {
    const tuningBytes = tuning === undefined ? null : asBytes(tuning);
    return new Blueprint(this.#wasm, c.tpLoadBlueprint(this.#wasm, name, asBytes(archetype), tuningBytes));
  }

  /** Makes an empty world. */
  createWorld(options: WorldOptions = {}): World {
    const scene = options.scene && idOf(this.#wasm, Scene, options.scene, "scene");
    const def = withDefaults(c.tpDefaultWorldDef(this.#wasm), { ...options, scene });
    return new World(this.#wasm, c.tpCreateWorld(this.#wasm, def));
  }
}
