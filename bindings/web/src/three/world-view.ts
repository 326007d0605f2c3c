import * as THREE from "three";
import { ToppleError } from "../error.js";
import type { BatchId, DrawChange, MaterialId, ModelId } from "../generated/types.js";
import type { World } from "../world.js";
import { BatchView, type Surface } from "./batch-view.js";
import { geometryOf } from "./geometry.js";
import { DrawnMaterial } from "./material.js";
import { ProjectilesView } from "./projectiles-view.js";

/** A world tells each change once, so a second view of it would miss some. */
const drawnWorlds = new WeakSet<World>();

function known<Id, Item>(items: Map<Id, Item>, id: Id): Item {
  const item = items.get(id);
  if (!item) throw new ToppleError("badId", "the view has missed a change; only it may call `updateDrawing`");
  return item;
}

function take<Id, Item>(items: Map<Id, Item>, id: Id): Item {
  const item = known(items, id);
  items.delete(id);
  return item;
}

/** A world's buildings, debris and projectiles. A world can have only one view in its life. */
export class WorldView extends THREE.Group {
  readonly #world: World;
  readonly #materials = new Map<MaterialId, DrawnMaterial>();
  readonly #models = new Map<ModelId, Surface[]>();
  readonly #batches = new Map<BatchId, BatchView>();
  readonly #projectiles = new ProjectilesView();
  #hasNewTextures = false;

  constructor(world: World) {
    super();
    if (drawnWorlds.has(world)) throw new ToppleError("badArgument", "this world has had a view already");
    drawnWorlds.add(world);
    this.#world = world;
    this.add(this.#projectiles);
  }

  get projectileMaterial(): THREE.MeshStandardMaterial {
    return this.#projectiles.material;
  }

  /**
   * Catches up with the world, and returns whether the picture has changed. Call it once in a frame.
   * To draw between steps, give how far the picture should be behind the end of the last one.
   */
  update(lagSeconds = 0): boolean {
    const changes = this.#world.updateDrawing(lagSeconds);
    for (const change of changes) this.#apply(change);
    const haveBallsMoved = this.#projectiles.show(this.#world.getProjectiles());
    const hasChanged = changes.length > 0 || haveBallsMoved || this.#hasNewTextures;
    this.#hasNewTextures = false;
    return hasChanged;
  }

  /** Takes it out of its parent, and frees all that it has on the GPU. The world is not affected. */
  override dispose(): void {
    super.dispose();
    this.removeFromParent();
    this.#projectiles.dispose();
    for (const batch of this.#batches.keys()) take(this.#batches, batch).dispose();
    for (const model of this.#models.keys()) this.#removeModel(model);
    for (const material of this.#materials.keys()) take(this.#materials, material).dispose();
  }

  #apply({ kind, material, model, batch }: DrawChange): void {
    switch (kind) {
      case "materialAdded":
        return this.#addMaterial(material);
      case "modelAdded":
        return this.#addModel(model);
      case "batchAdded":
        return this.#addBatch(batch);
      case "batchPosed":
        return known(this.#batches, batch).pose(this.#world.getBatch(batch));
      case "batchRemoved":
        return take(this.#batches, batch).dispose();
      case "modelRemoved":
        return this.#removeModel(model);
      case "materialRemoved":
        return take(this.#materials, material).dispose();
      default:
        return kind satisfies never;
    }
  }

  #addMaterial(id: MaterialId): void {
    const drawn = new DrawnMaterial(this.#world.getMaterial(id), () => {
      this.#hasNewTextures = true;
    });
    this.#materials.set(id, drawn);
  }

  #addModel(id: ModelId): void {
    const surfaces = this.#world.getModel(id).map((mesh) => ({
      geometry: geometryOf(mesh),
      material: known(this.#materials, mesh.material).material,
    }));
    this.#models.set(id, surfaces);
  }

  #addBatch(id: BatchId): void {
    const batch = this.#world.getBatch(id);
    const view = new BatchView(batch, known(this.#models, batch.model));
    this.#batches.set(id, view);
    this.add(view);
  }

  #removeModel(id: ModelId): void {
    for (const { geometry } of take(this.#models, id)) geometry.dispose();
  }
}
