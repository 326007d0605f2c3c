// Carries values into and out of the module's memory. The generated codecs of the structs are built from these.
// What is read is always a copy. What is written is checked, because WebAssembly would convert a wrong type in silence.

import { badArgument } from "./error.js";
import type { Memory } from "./memory.js";

export interface Codec<T> {
  readonly size: number;
  read(memory: Memory, at: number): T;
  write(memory: Memory, at: number, value: T, name: string): void;
}

/** A value that a function takes as one number. */
export interface Scalar<T, Passed = number> extends Codec<T> {
  pass(memory: Memory, value: T, name: string): Passed;
}

export interface ArrayCodec<In, Out> {
  read(memory: Memory, at: number, count: number): Out;
  put(memory: Memory, items: In, name: string): [at: number, count: number];
}

const encoder = new TextEncoder();

export function checkObject(value: unknown, name: string): void {
  if (typeof value !== "object" || value === null) throw badArgument(name, "an object");
}

export const f32: Scalar<number> = {
  size: 4,
  read: (memory, at) => memory.view.getFloat32(at, true),
  write: (memory, at, value, name) => memory.view.setFloat32(at, f32.pass(memory, value, name), true),
  pass(_, value, name) {
    if (typeof value !== "number") throw badArgument(name, "a number");
    return value;
  },
};

export const u32: Scalar<number> = {
  size: 4,
  read: (memory, at) => memory.view.getUint32(at, true),
  write: (memory, at, value, name) => memory.view.setUint32(at, u32.pass(memory, value, name), true),
  pass(_, value, name) {
    if (typeof value !== "number" || value >>> 0 !== value)
      throw badArgument(name, "a whole number from 0 to 2^32 - 1");
    return value;
  },
};

export const u64: Scalar<bigint, bigint> = {
  size: 8,
  read: (memory, at) => memory.view.getBigUint64(at, true),
  write: (memory, at, value, name) => memory.view.setBigUint64(at, u64.pass(memory, value, name), true),
  pass(_, value, name) {
    if (typeof value !== "bigint" || BigInt.asUintN(64, value) !== value) {
      throw badArgument(name, "a bigint from 0 to 2^64 - 1");
    }
    return value;
  },
};

export const bool: Scalar<boolean> = {
  size: 1,
  read: (memory, at) => memory.view.getUint8(at) !== 0,
  write: (memory, at, value, name) => memory.view.setUint8(at, bool.pass(memory, value, name)),
  pass(_, value, name) {
    if (typeof value !== "boolean") throw badArgument(name, "true or false");
    return Number(value);
  },
};

export const text: Scalar<string> = {
  size: u32.size,
  read: (memory, at) => memory.readText(u32.read(memory, at)),
  write: (memory, at, value, name) => u32.write(memory, at, text.pass(memory, value, name), name),
  pass(memory, value, name) {
    if (typeof value !== "string" || value.includes("\0")) throw badArgument(name, "a string with no zero in it");
    return memory.putBytes(encoder.encode(`${value}\0`));
  },
};

export function id<Id extends bigint>(): Scalar<Id, bigint> {
  return u64 as Scalar<Id, bigint>;
}

/** An enum, whose variants are numbered in the order of their names. */
export function choice<Name extends string>(names: readonly Name[]): Scalar<Name> & { names: readonly Name[] } {
  const pass = (_: Memory, value: Name, name: string): number => {
    if (!names.includes(value)) throw badArgument(name, `one of ${names.join(", ")}`);
    return names.indexOf(value);
  };
  return {
    names,
    size: u32.size,
    read: (memory, at) => names[u32.read(memory, at)] as Name,
    write: (memory, at, value, name) => u32.write(memory, at, pass(memory, value, name), name),
    pass,
  };
}

export function tuple<Items extends number[]>(item: Codec<number>, length: number): Codec<Items> {
  return {
    size: item.size * length,
    read: (memory, at) => list(item).read(memory, at, length) as Items,
    write(memory, at, value, name) {
      if (!Array.isArray(value) || value.length !== length) throw badArgument(name, `${length} numbers`);
      value.forEach((own, place) => item.write(memory, at + place * item.size, own, `${name}[${place}]`));
    },
  };
}

export function list<T>(item: Codec<T>): ArrayCodec<readonly T[], T[]> {
  return {
    read(memory, at, count) {
      const items: T[] = [];
      for (let place = 0; place < count; place++) items.push(item.read(memory, at + place * item.size));
      return items;
    },
    put(memory, items, name) {
      if (!Array.isArray(items)) throw badArgument(name, "an array");
      const at = memory.reserve(items.length * item.size);
      for (const [place, own] of items.entries()) item.write(memory, at + place * item.size, own, `${name}[${place}]`);
      return [at, items.length];
    },
  };
}

interface TypedArrayClass<T> {
  new (buffer: ArrayBuffer): T;
  readonly name: string;
  readonly BYTES_PER_ELEMENT: number;
}

/** A typed array with `perItem` numbers for each one that C counts. */
export function numbers<T extends ArrayBufferView>(
  Class: TypedArrayClass<T>,
  perItem: number,
): ArrayCodec<ArrayBufferView, T> {
  const itemSize = perItem * Class.BYTES_PER_ELEMENT;
  return {
    read: (memory, at, count) => new Class(memory.bytes(at, count * itemSize).slice().buffer),
    put(memory, items, name) {
      if (!((items as unknown) instanceof Class)) throw badArgument(name, `a ${Class.name}`);
      if (items.byteLength % itemSize !== 0) throw badArgument(name, `a multiple of ${perItem} numbers`);
      const bytes = new Uint8Array(items.buffer, items.byteOffset, items.byteLength);
      return [memory.putBytes(bytes), items.byteLength / itemSize];
    },
  };
}

/** Copies a value in for one call, and returns its address. */
export function put<T>(codec: Codec<T>, memory: Memory, value: T, name: string): number {
  const at = memory.reserve(codec.size);
  codec.write(memory, at, value, name);
  return at;
}

/** Reads an array, given the places of its pointer and its count. */
export function readArray<In, Out>(codec: ArrayCodec<In, Out>, memory: Memory, at: number, countAt: number): Out {
  return codec.read(memory, u32.read(memory, at), u32.read(memory, countAt));
}

export function writeArray<In, Out>(
  codec: ArrayCodec<In, Out>,
  memory: Memory,
  at: number,
  countAt: number,
  items: In,
  name: string,
): void {
  const [address, count] = codec.put(memory, items, name);
  u32.write(memory, at, address, name);
  u32.write(memory, countAt, count, name);
}
