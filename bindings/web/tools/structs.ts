// Writes a type and a codec for each enum and struct of the header.

import type { Enum, Header, Struct, Variable } from "./header.js";
import { TYPED_ARRAYS, isId, isString, layoutOf, placeFields } from "./layout.js";
import { camelCase, docComment, typeName, variantName } from "./names.js";

export interface Code {
  type: string;
  codec: string;
}

/** How many numbers these arrays have for each one of their count. Only the header's comments say it. */
const NUMBERS_PER_ITEM = new Map([
  ["tpMesh.positions", 3],
  ["tpMesh.normals", 3],
  ["tpMesh.uvs", 2],
  ["tpMesh.colors", 4],
]);

/** Renderers and physics engines take points and bones as flat arrays, which these notes explain. */
const FLAT_STRUCTS = new Map([
  ["tpVec3", "It has x, y and z for each point."],
  ["tpBone", "It has eight numbers for each bone: its position, rotation and scale."],
]);

/** A property of the TypeScript type, with the code that reads and writes it. */
interface Property {
  declaration: string;
  read: string;
  write: string;
}

export function enumCode({ name, doc, variants }: Enum): Code {
  const names = variants.map((variant) => `"${variantName(name, variant.name)}"`);
  const choices = variants.map((variant, place) => `${docComment(variant.doc)}| ${names[place]}\n`);
  return {
    type: `${docComment(doc)}export type ${typeName(name)} =\n${choices.join("")};`,
    codec: `export const ${name} = codecs.choice<types.${typeName(name)}>([${names.join(", ")}]);`,
  };
}

function valueProperty(header: Header, field: Variable, offset: number): Property {
  // C takes an enum from the host as a number, so that any value can be checked. The comment names the enum.
  const named = /^A (tp\w+Kind)\.$/.exec(field.doc)?.[1];
  let { type, codec } = layoutOf(header, named ?? field.type);
  if (field.length !== undefined) {
    type = `[${Array.from({ length: field.length }, () => type).join(", ")}]`;
    codec = `codecs.tuple<${type}>(${codec}, ${field.length})`;
  }
  const name = camelCase(field.name);
  return {
    declaration: `${named ? "" : docComment(field.doc)}${name}: ${type};`,
    read: `${name}: ${codec}.read(memory, at + ${offset}),`,
    write: `${codec}.write(memory, at + ${offset}, value.${name}, name + ".${name}");`,
  };
}

function arrayProperty(header: Header, owner: string, field: Variable, offset: number, countOffset: number): Property {
  const note = FLAT_STRUCTS.get(field.type);
  const typedArray = note ? "Float32Array" : TYPED_ARRAYS.get(field.type);
  const perItem = note ? layoutOf(header, field.type).size / 4 : NUMBERS_PER_ITEM.get(`${owner}.${field.name}`);
  const item = typedArray ? undefined : layoutOf(header, field.type);
  const codec = item ? `codecs.list(${item.codec})` : `codecs.numbers(${typedArray}, ${perItem ?? 1})`;
  const type = item ? `readonly ${item.type}[]` : typedArray;
  const name = camelCase(field.name);
  const places = `memory, at + ${offset}, at + ${countOffset}`;
  return {
    declaration: `${docComment(`${field.doc} ${note ?? ""}`.trim())}${name}: ${type};`,
    read: `${name}: codecs.readArray(${codec}, ${places}),`,
    write: `codecs.writeArray(${codec}, ${places}, value.${name}, name + ".${name}");`,
  };
}

/** A pointer and the next `size_t` after it become one array. */
function properties(header: Header, struct: Struct, offsets: number[]): Property[] {
  return struct.fields.flatMap((field, place) => {
    const offset = offsets[place] ?? 0;
    if (field.type === "size_t") return [];
    if (field.stars === 0 || isString(field)) return [valueProperty(header, field, offset)];
    const countOffset = offsets[struct.fields.findIndex((own, later) => later > place && own.type === "size_t")];
    if (countOffset === undefined) throw new Error(`\`${struct.name}.${field.name}\` has no count`);
    return [arrayProperty(header, struct.name, field, offset, countOffset)];
  });
}

export function structCode(header: Header, struct: Struct): Code {
  const name = typeName(struct.name);
  if (isId(struct)) {
    return {
      type: `${docComment(struct.doc)}export type ${name} = bigint & { readonly __id: "${name}" };`,
      codec: `export const ${struct.name} = codecs.id<types.${name}>();`,
    };
  }
  const { offsets, size } = placeFields(header, struct);
  const all = properties(header, struct, offsets);
  const lines = (part: keyof Property): string => all.map((property) => property[part]).join("\n");
  const places = struct.fields.map((field, place) => `${camelCase(field.name)}: ${offsets[place]}`);
  return {
    type: `${docComment(struct.doc)}export interface ${name} {\n${lines("declaration").replaceAll("types.", "")}\n}`,
    codec: `export const ${struct.name}Offsets = { ${places.join(", ")} };
      export const ${struct.name}: codecs.Codec<types.${name}> = {
        size: ${size},
        read: (memory, at) => ({\n${lines("read")}\n}),
        write(memory, at, value, name) {\ncodecs.checkObject(value, name);\n${lines("write")}\n},
      };`,
  };
}
