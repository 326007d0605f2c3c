import * as c from "./generated/c.js";
import type { BodyId, BodyState, WorldId } from "./generated/types.js";
import { Handle } from "./handle.js";
import type { Instance } from "./instance.js";
import { type Options, withDefaults } from "./options.js";

/** The copy of one of the game's bodies. What a state leaves out is zero, or for a rotation the identity. */
export class Body extends Handle<BodyId> {
  readonly #world: WorldId;
  readonly #defaultState: BodyState;

  /** @internal */
  constructor(wasm: Instance, world: WorldId, id: BodyId, defaultState: BodyState) {
    super(wasm, id);
    this.#world = world;
    this.#defaultState = defaultState;
  }

  /** Takes it away. What lay on it falls. */
  destroy(): void {
    c.tpDestroyBody(this.wasm, this.#world, this.id);
  }

  /** Says where it is now. Call it before each step if the body has moved. */
  move(state: Options<BodyState>): void {
    c.tpBody_Move(this.wasm, this.#world, this.id, withDefaults(this.#defaultState, state, "state"));
  }

  /** Moves it so that, if it is kinematic, it breaks nothing on its way. */
  teleport(state: Options<BodyState>): void {
    c.tpBody_Teleport(this.wasm, this.#world, this.id, withDefaults(this.#defaultState, state, "state"));
  }
}
