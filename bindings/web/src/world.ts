import { Blueprint, Scene } from "./assets.js";
import { Body } from "./body.js";
import { Building } from "./building.js";
import { type Bytes, asBytes } from "./files.js";
import * as c from "./generated/c.js";
import type * as types from "./generated/types.js";
import { Handle, idOf } from "./handle.js";
import { type Options, withDefaults } from "./options.js";
import { Client, Server } from "./replication.js";

export interface BuildingOptions extends Options<Omit<types.BuildingDef, "blueprint">> {
  blueprint: Blueprint;
}

export interface BodyOptions extends Options<Omit<types.BodyDef, "shapes">> {
  shapes: readonly Options<types.ShapeDef>[];
}

export interface ClientOptions {
  /** The server can spawn the kinds of building in this scene, beside those that stand in the world. */
  scene?: Scene | undefined;
  /** How far the picture stays behind the newest packet. It is 0.1 by default. */
  delaySeconds?: number | undefined;
}

/** Buildings, their debris, and copies of the game's bodies. All that it returns is a copy, and yours to keep. */
export class World extends Handle<types.WorldId> {
  /** Destroys it, with all that is in it. */
  destroy(): void {
    c.tpDestroyWorld(this.wasm, this.id);
  }

  /** Takes a step of 0.001 to 0.1 seconds, or of none for a pause. After a `network` error it has been taken. */
  step(seconds: number): void {
    c.tpWorld_Step(this.wasm, this.id, seconds);
  }

  /** Sets the points that the level of detail is measured from. With none, everything has full detail. */
  setViewers(viewers: readonly types.Vec3[]): void {
    c.tpWorld_SetViewers(this.wasm, this.id, viewers);
  }

  /** Changes the most debris bodies that can move at once. Those beyond a lowered budget stay until they rest. */
  setMostBodies(bodies: number): void {
    c.tpWorld_SetMostBodies(this.wasm, this.id, bodies);
  }

  /** Returns one number for the whole state. The same calls give the same on every platform, and in every binding. */
  getHash(): bigint {
    return c.tpWorld_GetHash(this.wasm, this.id);
  }

  getCounters(): types.Counters {
    return c.tpWorld_GetCounters(this.wasm, this.id);
  }

  // Buildings.

  /** Adds a scene's ground and scenery, as the editor's runs have them. */
  addScenery(scene: Scene): void {
    c.tpWorld_AddScenery(this.wasm, this.id, idOf(this.wasm, Scene, scene, "scene"));
  }

  /** Stands all of a scene's buildings, and returns them in the order of their placements. */
  spawnScene(scene: Scene): Building[] {
    const ids = c.tpWorld_SpawnScene(this.wasm, this.id, idOf(this.wasm, Scene, scene, "scene"));
    return ids.map((id) => this.building(id));
  }

  createBuilding(options: BuildingOptions): Building {
    const blueprint = idOf(this.wasm, Blueprint, options.blueprint, "blueprint");
    const def = withDefaults(c.tpDefaultBuildingDef(this.wasm), { ...options, blueprint });
    return this.building(c.tpCreateBuilding(this.wasm, this.id, def));
  }

  getBuildings(): Building[] {
    return c.tpWorld_GetBuildings(this.wasm, this.id).map((id) => this.building(id));
  }

  /** Returns a handle for an id, such as an event's. Compare buildings by their ids, and not by their handles. */
  building(id: types.BuildingId): Building {
    return new Building(this.wasm, this.id, id);
  }

  /** Finds the first piece, standing or loose, on the line between two points. */
  castRay(from: types.Vec3, to: types.Vec3): types.RayHit | undefined {
    const hit = c.tpWorld_CastRay(this.wasm, this.id, from, to);
    return hit.building === 0n ? undefined : hit;
  }

  // Damage.

  /** Fires a ball in the next step. By default it is a cannonball. */
  queueShot(options: Options<types.ShotDef>): void {
    c.tpWorld_QueueShot(this.wasm, this.id, withDefaults(c.tpDefaultShotDef(this.wasm), options));
  }

  /** Sets off an explosion in the next step. By default it opens a doorway in a wall. */
  queueBlast(options: Options<types.BlastDef>): void {
    c.tpWorld_QueueBlast(this.wasm, this.id, withDefaults(c.tpDefaultBlastDef(this.wasm), options));
  }

  /** Hits the first thing along a line in the next step. By default it just breaks concrete. */
  queueRay(options: Options<types.RayDef>): void {
    c.tpWorld_QueueRay(this.wasm, this.id, withDefaults(c.tpDefaultRayDef(this.wasm), options));
  }

  /** Drags a capsule through buildings in the next step. */
  queueSweep(options: Options<types.SweepDef>): void {
    c.tpWorld_QueueSweep(this.wasm, this.id, withDefaults(c.tpDefaultSweepDef(this.wasm), options));
  }

  /** In the next step, turns the pieces whose centres lie in a box to dust, with no push. */
  queueRemoval(bounds: types.Bounds, by = 0n): void {
    c.tpWorld_QueueRemoval(this.wasm, this.id, bounds, by);
  }

  /** In the next step, turns all debris whose centre lies in a box to dust. */
  clearDebris(bounds: types.Bounds): void {
    c.tpWorld_ClearDebris(this.wasm, this.id, bounds);
  }

  /** From the next step, settles all debris that is supported and slow. */
  settleDebris(): void {
    c.tpWorld_SettleDebris(this.wasm, this.id);
  }

  // What a step has to tell.

  /** Returns what happened in the last step. */
  getEvents(): types.Event[] {
    return c.tpWorld_GetEvents(this.wasm, this.id);
  }

  /** Returns the last step's events as a few cues, for sound and particles. Call it after every step. */
  getCues(): types.Cue[] {
    return c.tpWorld_GetCues(this.wasm, this.id);
  }

  /** Returns the pieces whose pose or state changed in the last step. */
  getMovedPieces(): types.MovedPiece[] {
    return c.tpWorld_GetMovedPieces(this.wasm, this.id);
  }

  /** Returns the projectiles, oldest first. */
  getProjectiles(): types.Projectile[] {
    return c.tpWorld_GetProjectiles(this.wasm, this.id);
  }

  // The game's own physics.

  /** Adds a copy of one of the game's bodies, which is static by default. The copies do not meet each other. */
  createBody(options: BodyOptions): Body {
    const usualShape = c.tpDefaultShapeDef(this.wasm);
    const shapes = options.shapes?.map((shape, place) => withDefaults(usualShape, shape, `def.shapes[${place}]`));
    const usual = c.tpDefaultBodyDef(this.wasm);
    const id = c.tpCreateBody(this.wasm, this.id, withDefaults(usual, { ...options, shapes }));
    return new Body(this.wasm, this.id, id, usual.state);
  }

  /** Returns what the last step did to the bodies. Apply it before the game's own step. */
  getImpulses(): types.Impulse[] {
    return c.tpWorld_GetImpulses(this.wasm, this.id);
  }

  /** Returns the colliders that have come, moved and gone since the last such call, in the order to do it in. */
  updateColliders(): types.ColliderChange[] {
    return c.tpWorld_UpdateColliders(this.wasm, this.id);
  }

  /** Returns a collider's shapes, which never change. */
  getShapes(collider: types.ColliderId): types.Convex[] {
    return c.tpCollider_GetShapes(this.wasm, this.id, collider);
  }

  // Drawing.

  /**
   * Returns what has changed of the picture since the last such call, in the order to do it in. Bones, pieces and
   * projectiles are then read as they were `lagSeconds` before the end of the last step.
   */
  updateDrawing(lagSeconds = 0): types.DrawChange[] {
    return c.tpWorld_UpdateDrawing(this.wasm, this.id, lagSeconds);
  }

  getMaterial(material: types.MaterialId): types.Material {
    return c.tpWorld_GetMaterial(this.wasm, this.id, material);
  }

  /** Returns a model's meshes, one for each of its materials. */
  getModel(model: types.ModelId): types.Mesh[] {
    return c.tpWorld_GetModel(this.wasm, this.id, model);
  }

  getBatch(batch: types.BatchId): types.Batch {
    return c.tpWorld_GetBatch(this.wasm, this.id, batch);
  }

  // Saves and captures.

  /** Returns the damage of every building, with the collapses and shots that are under way. */
  save(): Uint8Array<ArrayBuffer> {
    return c.tpWorld_Save(this.wasm, this.id);
  }

  /** Gives the buildings that stand the damage of a save. It finds them by name and place. */
  load(save: Bytes): void {
    c.tpWorld_Load(this.wasm, this.id, asBytes(save));
  }

  /** Begins a capture for the editor's profiler, in place of any that is under way. */
  startRecording(title: string): void {
    c.tpWorld_StartRecording(this.wasm, this.id, title);
  }

  /** Ends the capture, and returns the content of a `NAME.capture` file. */
  stopRecording(): Uint8Array<ArrayBuffer> {
    return c.tpWorld_StopRecording(this.wasm, this.id);
  }

  // Replication.

  /** Makes this world a server, which has no clients yet. */
  startServer(options: Options<types.ServerDef> = {}): Server {
    c.tpWorld_StartServer(this.wasm, this.id, withDefaults(c.tpDefaultServerDef(this.wasm), options));
    return new Server(this.wasm, this.id);
  }

  /** Makes this world a client's for good: it refuses damage, and follows the server. Call it for each connection. */
  startClient({ scene, delaySeconds = 0.1 }: ClientOptions = {}): Client {
    const sceneId = scene ? idOf(this.wasm, Scene, scene, "scene") : (0n as types.SceneId);
    c.tpWorld_StartClient(this.wasm, this.id, sceneId, delaySeconds);
    return new Client(this.wasm, this.id);
  }
}
