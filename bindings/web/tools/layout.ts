// Says how each of the header's types lies in a 32-bit memory, and what stands for it in TypeScript.

import type { Header, Struct, Variable } from "./header.js";
import { typeName } from "./names.js";

export interface Layout {
  size: number;
  alignment: number;
  /** The TypeScript type, and the expression for its codec. */
  type: string;
  codec: string;
  /** WebAssembly passes it as one number, and not by its address. */
  isScalar: boolean;
}

function scalar(size: number, type: string, codec: string): Layout {
  return { size, alignment: size, type, codec, isScalar: true };
}

export const POINTER = scalar(4, "number", "codecs.u32");

const PRIMITIVES = new Map([
  ["bool", scalar(1, "boolean", "codecs.bool")],
  ["float", scalar(4, "number", "codecs.f32")],
  ["uint32_t", POINTER],
  ["size_t", POINTER],
  ["uint64_t", scalar(8, "bigint", "codecs.u64")],
]);

/** Arrays of these are typed arrays. */
export const TYPED_ARRAYS = new Map([
  ["uint8_t", "Uint8Array"],
  ["uint32_t", "Uint32Array"],
  ["float", "Float32Array"],
]);

export function isId(struct: Struct): boolean {
  return struct.name.endsWith("Id") && struct.fields.length === 1 && struct.fields[0]?.type === "uint64_t";
}

export function isString(variable: Variable): boolean {
  return variable.type === "char";
}

function roundUp(offset: number, alignment: number): number {
  return Math.ceil(offset / alignment) * alignment;
}

/** Returns the layout of one value of a named type. */
export function layoutOf(header: Header, name: string): Layout {
  if (name === "char") return scalar(POINTER.size, "string", "codecs.text");
  const primitive = PRIMITIVES.get(name);
  if (primitive) return primitive;
  const type = `types.${typeName(name)}`;
  if (header.enums.some((own) => own.name === name)) return scalar(4, type, name);
  const struct = header.structs.find((own) => own.name === name);
  if (!struct) throw new Error(`the type \`${name}\` is unknown`);
  if (isId(struct)) return scalar(8, type, name);
  const { size, alignment } = placeFields(header, struct);
  return { size, alignment, type, codec: name, isScalar: false };
}

/** Places a struct's fields as C does: in order, and each at a multiple of its alignment. */
export function placeFields(header: Header, struct: Struct): { offsets: number[]; size: number; alignment: number } {
  const offsets: number[] = [];
  let end = 0;
  let alignment = 1;
  for (const field of struct.fields) {
    const own = field.stars > 0 ? POINTER : layoutOf(header, field.type);
    const offset = roundUp(end, own.alignment);
    offsets.push(offset);
    end = offset + own.size * (field.length ?? 1);
    alignment = Math.max(alignment, own.alignment);
  }
  return { offsets, size: roundUp(end, alignment), alignment };
}
