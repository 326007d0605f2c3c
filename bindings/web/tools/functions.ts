// Writes a function for each of the header's, which takes and returns plain values and throws its errors.

import type { Header, Signature, Variable } from "./header.js";
import { POINTER, TYPED_ARRAYS, isString, layoutOf } from "./layout.js";
import { camelCase } from "./names.js";

/** What one or two of C's parameters add to the function. */
interface Part {
  parameter?: string;
  before?: string;
  argument: string;
  result?: { type: string; value: string };
}

function arrayOf(header: Header, { type }: Variable): { type: string; codec: string } {
  const typedArray = TYPED_ARRAYS.get(type);
  if (typedArray) return { type: typedArray, codec: `codecs.numbers(${typedArray}, 1)` };
  const item = layoutOf(header, type);
  return { type: `${item.type}[]`, codec: `codecs.list(${item.codec})` };
}

function arrayIn(header: Header, variable: Variable): Part {
  const name = camelCase(variable.name);
  const { type, codec } = arrayOf(header, variable);
  return {
    parameter: `${name}: ${type.endsWith("[]") ? "readonly " : ""}${type} | null`,
    argument: `...(${name} === null ? [0, 0] : ${codec}.put(memory, ${name}, "${name}"))`,
  };
}

function arrayOut(header: Header, variable: Variable): Part {
  const { type, codec } = arrayOf(header, variable);
  const places = `out, out + ${POINTER.size}`;
  return {
    before: `const out = memory.reserve(${2 * POINTER.size});`,
    argument: places,
    result: {
      type: type.endsWith("[]") ? type : `${type}<ArrayBuffer>`,
      value: `codecs.readArray(${codec}, memory, ${places})`,
    },
  };
}

function valueIn(header: Header, variable: Variable): Part {
  const name = camelCase(variable.name);
  const { type, codec, isScalar } = layoutOf(header, variable.type);
  const value = `memory, ${name}, "${name}"`;
  if (variable.stars > 0 && !isString(variable)) {
    return { parameter: `${name}: ${type} | null`, argument: `${name} === null ? 0 : codecs.put(${codec}, ${value})` };
  }
  return {
    parameter: `${name}: ${type}`,
    argument: isScalar ? `${codec}.pass(${value})` : `codecs.put(${codec}, ${value})`,
  };
}

function valueOut(header: Header, variable: Variable): Part {
  const { type, codec, size } = layoutOf(header, variable.type);
  return {
    before: `const out = memory.reserve(${size});`,
    argument: "out",
    result: { type, value: `${codec}.read(memory, out)` },
  };
}

/** A pointer and a `size_t` after it are an array. What is not constant, or points to a pointer, is a result. */
function partsOf(header: Header, parameters: Variable[]): Part[] {
  const [first, second] = parameters;
  if (!first) return [];
  const isOut = first.stars > 1 || (first.stars === 1 && !first.isConst);
  if (first.stars > 0 && second?.type === "size_t" && second.stars === Number(isOut)) {
    return [isOut ? arrayOut(header, first) : arrayIn(header, first), ...partsOf(header, parameters.slice(2))];
  }
  return [isOut ? valueOut(header, first) : valueIn(header, first), ...partsOf(header, parameters.slice(1))];
}

export function functionCode(header: Header, { name, result, parameters }: Signature): string {
  const parts = partsOf(header, parameters);
  const isChecked = result.type === "tpResult";
  // WebAssembly returns a struct through an address, which comes before the arguments.
  if (!isChecked && !isString(result)) {
    if (result.stars > 0 || layoutOf(header, result.type).isScalar)
      throw new Error(`\`${name}\` has an unknown result`);
    parts.unshift(valueOut(header, result));
  }
  const [out, ...others] = parts.flatMap((part) => part.result ?? []);
  if (others.length > 0) throw new Error(`\`${name}\` has more than one result`);

  const call = `wasm.call(${[`"${name}"`, ...parts.map((part) => part.argument)].join(", ")})`;
  const lines = parts.flatMap((part) => part.before ?? []);
  if (isString(result)) lines.push(`return memory.readText(${call});`);
  else if (isChecked) lines.push(`const code = ${call};`, "if (code !== 0) throw lastError(wasm, code);");
  else lines.push(`${call};`);
  if (out) lines.push(`return ${out.value};`);

  const declared = ["wasm: Instance", ...parts.flatMap((part) => part.parameter ?? [])];
  return `export function ${name}(${declared.join(", ")}): ${isString(result) ? "string" : (out?.type ?? "void")} {
    const { memory } = wasm;
    try {\n${lines.join("\n")}\n} finally {\nmemory.release();\n}
  }`;
}
