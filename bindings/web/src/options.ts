import { checkObject } from "./codecs.js";
import type { BodyState, Pose } from "./generated/types.js";

/** A definition in which any field may be left out, and so may those of its poses. */
export type Options<Def> = {
  [Key in keyof Def]?: (Def[Key] extends Pose | BodyState ? Options<Def[Key]> : Def[Key]) | undefined;
};

function hasDefaultsOfItsOwn(value: unknown): value is object {
  return typeof value === "object" && value !== null && ("position" in value || "pose" in value);
}

/** Returns the defaults, with whatever the options set in their place. */
export function withDefaults<Def extends object>(defaults: Def, options: Options<Def>, name = "def"): Def {
  checkObject(options, name);
  const def = { ...defaults } as Record<string, unknown>;
  for (const [key, usual] of Object.entries(def)) {
    const given = (options as Record<string, unknown>)[key];
    if (given === undefined) continue;
    def[key] = hasDefaultsOfItsOwn(usual) ? withDefaults(usual, given as object, `${name}.${key}`) : given;
  }
  return def as Def;
}
