import { ToppleError } from "./error.js";

/** The arguments of most calls fit in this many bytes, which are allocated once. */
const SCRATCH_SIZE = 4096;
const ALIGNMENT = 8;

const decoder = new TextDecoder();

export interface Allocator {
  /** Returns zero if there is no room. */
  allocate(size: number): number;
  deallocate(at: number, size: number): void;
}

/** The module's memory, with room for the arguments of one call. */
export class Memory {
  /** Any call into the module may grow the memory and replace this, so never keep it across one. */
  view: DataView;
  readonly #memory: WebAssembly.Memory;
  readonly #allocator: Allocator;
  readonly #blocks: { at: number; size: number }[] = [];
  #scratch: number | undefined;
  #scratchUsed = 0;

  constructor(memory: WebAssembly.Memory, allocator: Allocator) {
    this.#memory = memory;
    this.#allocator = allocator;
    this.view = new DataView(memory.buffer);
  }

  /** Follows the memory to its new buffer, if it has grown. */
  refresh(): void {
    const { buffer } = this.#memory;
    if (buffer !== this.view.buffer) this.view = new DataView(buffer);
  }

  /** Returns the address of bytes that last until the next `release`. */
  reserve(size: number): number {
    if (this.#scratchUsed + size > SCRATCH_SIZE) {
      const at = this.#allocate(size);
      this.#blocks.push({ at, size });
      return at;
    }
    this.#scratch ??= this.#allocate(SCRATCH_SIZE);
    const at = this.#scratch + this.#scratchUsed;
    this.#scratchUsed += Math.ceil(size / ALIGNMENT) * ALIGNMENT;
    return at;
  }

  release(): void {
    this.#scratchUsed = 0;
    for (let block = this.#blocks.pop(); block; block = this.#blocks.pop()) {
      this.#allocator.deallocate(block.at, block.size);
    }
  }

  /** Returns a view, which lasts until the next call into the module. */
  bytes(at: number, size?: number): Uint8Array {
    return new Uint8Array(this.view.buffer, at, size);
  }

  /** Copies bytes in until the next `release`, and returns their address. */
  putBytes(bytes: Uint8Array): number {
    const at = this.reserve(bytes.length);
    this.bytes(at, bytes.length).set(bytes);
    return at;
  }

  /** Reads UTF-8 of a size, or up to its zero. */
  readText(at: number, size: number = this.bytes(at).indexOf(0)): string {
    return decoder.decode(this.bytes(at, size));
  }

  #allocate(size: number): number {
    const at = size < 2 ** 31 ? this.#allocator.allocate(size) : 0;
    if (at === 0) throw new ToppleError("badArgument", `there is no room for an argument of ${size} bytes`);
    return at;
  }
}
