import { type Bytes, asBytes } from "./files.js";
import * as c from "./generated/c.js";
import type { BuildingId, BuildingInfo, Piece, Vec3, WorldId } from "./generated/types.js";
import { Handle } from "./handle.js";
import type { Instance } from "./instance.js";

/** A building of one world. Its pieces, parts and materials are numbered from 0. */
export class Building extends Handle<BuildingId> {
  readonly #world: WorldId;

  /** @internal */
  constructor(wasm: Instance, world: WorldId, id: BuildingId) {
    super(wasm, id);
    this.#world = world;
  }

  /** Takes it and its debris out of the world. */
  destroy(): void {
    c.tpDestroyBuilding(this.wasm, this.#world, this.id);
  }

  /** Takes its debris away, and stands it again. */
  reset(): void {
    c.tpBuilding_Reset(this.wasm, this.#world, this.id);
  }

  /** Changes its numbers to those in the content of a `NAME.tuning.ron`, even in mid-collapse. */
  setTuning(tuning: Bytes | string): void {
    c.tpBuilding_SetTuning(this.wasm, this.#world, this.id, asBytes(tuning));
  }

  getInfo(): BuildingInfo {
    return c.tpBuilding_GetInfo(this.wasm, this.#world, this.id);
  }

  /** Returns the share that still stands of the parts with this name or tag. */
  getStandingOf(part: string): number {
    return c.tpBuilding_GetStandingOf(this.wasm, this.#world, this.id, part);
  }

  getPiece(piece: number): Piece {
    return c.tpBuilding_GetPiece(this.wasm, this.#world, this.id, piece);
  }

  getName(): string {
    return c.tpBuilding_GetName(this.wasm, this.#world, this.id);
  }

  getPartName(part: number): string {
    return c.tpBuilding_GetPartName(this.wasm, this.#world, this.id, part);
  }

  /** Returns the name of one of its materials, such as "brick", to choose a sound by. */
  getMaterialName(material: number): string {
    return c.tpBuilding_GetMaterialName(this.wasm, this.#world, this.id, material);
  }

  /** From the next step, makes the parts with this name or tag safe from all damage, or no longer. */
  protect(part: string, isOn = true): void {
    c.tpBuilding_Protect(this.wasm, this.#world, this.id, part, isOn);
  }

  /** In the next step, cuts the parts with this name or tag loose. */
  release(part: string, by = 0n): void {
    c.tpBuilding_Release(this.wasm, this.#world, this.id, part, by);
  }

  /** In the next step, gives an impulse in N·s to the loose body that holds a piece. */
  pushPiece(piece: number, impulse: Vec3): void {
    c.tpBuilding_PushPiece(this.wasm, this.#world, this.id, piece, impulse);
  }

  /** From the next step, has it fall as the content of a `NAME.setpiece` recorded it. */
  playSetPiece(setPiece: Bytes, by = 0n): void {
    c.tpBuilding_PlaySetPiece(this.wasm, this.#world, this.id, asBytes(setPiece), by);
  }
}
