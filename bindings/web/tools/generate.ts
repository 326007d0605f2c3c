// usage: generate HEADER FOLDER
// Writes the TypeScript side of the C interface, so that no layout or signature can drift from the header.

import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { format } from "prettier";
import { functionCode } from "./functions.js";
import { parseHeader } from "./header.js";
import { enumCode, structCode } from "./structs.js";

const IMPORTS = `
  import * as codecs from "../codecs.js";
  import { ToppleError } from "../error.js";
  import type { Instance } from "../instance.js";
  import type * as types from "./types.js";`;

const LAST_ERROR = `function lastError(wasm: Instance, code: number): ToppleError {
  return new ToppleError(tpResult.names[code] ?? "internal", tpGetLastError(wasm));
}`;

async function write(path: string, parts: string[]): Promise<void> {
  const text = ["// This file is generated from topple.h.", ...parts].join("\n\n");
  await writeFile(path, await format(text, { parser: "typescript", printWidth: 120 }));
}

const [headerPath, folder] = process.argv.slice(2);
if (headerPath === undefined || folder === undefined) throw new Error("usage: generate HEADER FOLDER");
const header = parseHeader(await readFile(headerPath, "utf8"));
const declarations = [...header.enums.map(enumCode), ...header.structs.map((struct) => structCode(header, struct))];
const functions = header.functions.map((signature) => functionCode(header, signature));
const types = declarations.map((code) => code.type);

await mkdir(folder, { recursive: true });
await write(join(folder, "types.ts"), types);
await write(join(folder, "c.ts"), [IMPORTS, ...declarations.map((code) => code.codec), LAST_ERROR, ...functions]);
