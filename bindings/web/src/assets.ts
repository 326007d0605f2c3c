import * as c from "./generated/c.js";
import type { BlueprintId, SceneId, Scenery } from "./generated/types.js";
import { Handle } from "./handle.js";

/** A kind of building, which any number of worlds can share. */
export class Blueprint extends Handle<BlueprintId> {
  /** Lets it go. Buildings that were made from it are not affected. */
  destroy(): void {
    c.tpDestroyBlueprint(this.wasm, this.id);
  }
}

/** A whole export, which any number of worlds can share. */
export class Scene extends Handle<SceneId> {
  /** Makes a blueprint of one of its kinds of building. It is the caller's to destroy. */
  createBlueprint(name: string): Blueprint {
    return new Blueprint(this.wasm, c.tpScene_CreateBlueprint(this.wasm, this.id, name));
  }

  /** Returns its ground and scenery, to draw and to collide with. */
  getScenery(): Scenery[] {
    return c.tpScene_GetScenery(this.wasm, this.id);
  }

  /** Lets it go. What was made from it is not affected. */
  destroy(): void {
    c.tpDestroyScene(this.wasm, this.id);
  }
}
