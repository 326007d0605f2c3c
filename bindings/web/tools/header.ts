// Reads the declarations of topple.h, in the form that cbindgen writes them.

/** A field, a parameter or a result. */
export interface Variable {
  name: string;
  /** The type without `const`, `struct`, `enum` and stars. */
  type: string;
  stars: number;
  isConst: boolean;
  /** The length, if it is an array of a fixed size. */
  length: number | undefined;
  doc: string;
}

export interface Enum {
  name: string;
  doc: string;
  variants: { name: string; doc: string }[];
}

export interface Struct {
  name: string;
  doc: string;
  fields: Variable[];
}

export interface Signature {
  name: string;
  result: Variable;
  parameters: Variable[];
}

export interface Header {
  enums: Enum[];
  structs: Struct[];
  functions: Signature[];
}

/** These need a disk, so the WebAssembly module does not have them. */
const LEFT_OUT = new Set(["tpReadBlueprint", "tpReadScene", "tpWorld_WatchTuning", "tpWorld_ApplyLiveTuning"]);

/** Splits the comment before a declaration from its code. */
function splitDoc(text: string): { doc: string; code: string } {
  const lines = text.split("\n").map((line) => line.trim());
  const comments = lines.filter((line) => line.startsWith("//")).map((line) => line.slice(2).trim());
  const code = lines.filter((line) => !line.startsWith("//"));
  return { doc: comments.join(" "), code: code.join(" ").trim() };
}

function parseVariable(text: string): Variable {
  const { doc, code } = splitDoc(text);
  const [, type, name, length] = /^\s*(\w+)[\s*]+(\w+)(?:\[(\d+)\])?$/.exec(withoutKeywords(code)) ?? [];
  if (type === undefined || name === undefined) throw new Error(`cannot read the declaration \`${code}\``);
  const stars = code.split("*").length - 1;
  return { name, type, stars, isConst: code.startsWith("const "), length: length ? Number(length) : undefined, doc };
}

function withoutKeywords(code: string): string {
  return code.replaceAll(/\b(const|struct|enum)\b/g, "");
}

/** Returns the members of an enum or a struct, each with its comment. */
function members(body: string): string[] {
  return [...body.matchAll(/((?:^ *\/\/.*\n)*^ *\w[^\n]*)[,;]$/gm)].map(([, member = ""]) => member);
}

function parseVariant(text: string): Enum["variants"][number] {
  const { doc, code } = splitDoc(text);
  if (!/^\w+$/.test(code)) throw new Error(`the variant \`${code}\` must take its number from its place`);
  return { name: code, doc };
}

export function parseHeader(source: string): Header {
  const text = source.replaceAll("\r\n", "\n");
  const header: Header = { enums: [], structs: [], functions: [] };
  const typedefs = /((?:^\/\/.*\n)*)^typedef (enum|struct) (\w+) \{\n([^]*?)^\}/gm;
  for (const [, comment = "", kind, name = "", body = ""] of text.matchAll(typedefs)) {
    const { doc } = splitDoc(comment);
    if (kind === "enum") header.enums.push({ name, doc, variants: members(body).map(parseVariant) });
    else header.structs.push({ name, doc, fields: members(body).map(parseVariable) });
  }
  for (const [, start = "", list = ""] of text.matchAll(/^(\w[\w *]*\btp\w+)\(([^)]*)\);/gm)) {
    const result = parseVariable(start);
    const parameters = list === "void" ? [] : list.split(",").map(parseVariable);
    if (!LEFT_OUT.has(result.name)) header.functions.push({ name: result.name, result, parameters });
  }
  if (header.functions.length === 0) throw new Error("the header declares no functions");
  return header;
}
