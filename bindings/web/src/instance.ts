import { ToppleError } from "./error.js";
import { Memory } from "./memory.js";

type Argument = number | bigint;
type Exports = Record<string, ((...all: Argument[]) => number) | undefined>;

/** One running copy of the WebAssembly module. */
export class Instance {
  readonly memory: Memory;
  readonly #exports: Exports;
  #panic: string | undefined;
  #failure: ToppleError | undefined;

  static async create(module: WebAssembly.Module): Promise<Instance> {
    const imports = { topple: { report_panic: (at: number, size: number): void => instance.#notePanic(at, size) } };
    const instance: Instance = new Instance((await WebAssembly.instantiate(module, imports)).exports);
    instance.call("start");
    return instance;
  }

  private constructor(exports: WebAssembly.Exports) {
    this.#exports = exports as Exports;
    this.memory = new Memory(exports["memory"] as WebAssembly.Memory, {
      allocate: (size) => this.call("allocate", size),
      deallocate: (at, size) => {
        // Another error here would hide the one that stopped the module.
        if (!this.#failure) this.call("deallocate", at, size);
      },
    });
  }

  /** Calls an export, and returns its result code or address. */
  call(name: string, ...all: Argument[]): number {
    if (this.#failure) {
      throw new ToppleError("internal", "an earlier error has stopped Topple; load it again", { cause: this.#failure });
    }
    const exported = this.#exports[name];
    if (!exported) throw new ToppleError("badFile", `this topple.wasm has no \`${name}\`; is it of another version?`);
    try {
      // WebAssembly's numbers are signed, and addresses are not.
      return exported(...all) >>> 0;
    } catch (trap) {
      // A trap does not unwind, so it can leave any lock held and any world half changed.
      const message = this.#panic ? `Topple has a bug: ${this.#panic}` : "Topple has run out of memory or has a bug";
      this.#failure = new ToppleError("internal", message, { cause: trap });
      throw this.#failure;
    } finally {
      this.memory.refresh();
    }
  }

  #notePanic(at: number, size: number): void {
    this.memory.refresh();
    this.#panic = this.memory.readText(at >>> 0, size);
  }
}
