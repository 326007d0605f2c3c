import { badArgument } from "./error.js";
import type { Instance } from "./instance.js";

/** Something that lives in the module's memory. Garbage collection does not free it, so destroy it when it is done. */
export abstract class Handle<Id extends bigint> {
  /** @internal */
  readonly wasm: Instance;
  readonly id: Id;

  /** @internal */
  constructor(wasm: Instance, id: Id) {
    this.wasm = wasm;
    this.id = id;
  }

  abstract destroy(): void;
}

/** Returns a handle's id. One of another kind or module could name something else here, so that is refused. */
export function idOf<Id extends bigint>(
  wasm: Instance,
  Class: new (wasm: Instance, id: Id) => Handle<Id>,
  handle: Handle<Id>,
  name: string,
): Id {
  if (!(handle instanceof Class) || handle.wasm !== wasm) throw badArgument(name, "one that this Topple has loaded");
  return handle.id;
}
