// Turns C's names and comments into TypeScript's.

export function camelCase(name: string): string {
  return name.toLowerCase().replaceAll(/_(\w)/g, (_, letter: string) => letter.toUpperCase());
}

/** Turns `tpVec3` into `Vec3`. */
export function typeName(name: string): string {
  return name.slice("tp".length);
}

/** Turns `TP_BODY_KIND_STATIC` of `tpBodyKind` into `static`. */
export function variantName(enumName: string, variant: string): string {
  const prefixWords = enumName.split(/(?=[A-Z])/).length;
  return camelCase(variant.split("_").slice(prefixWords).join("_"));
}

export function docComment(doc: string): string {
  const text = doc
    .replaceAll(/ ?Start from tpDefault\w+\./g, "")
    .replaceAll(/Start from tpDefault\w+, which/g, "The default")
    .replaceAll(/\btp[A-Za-z]+_(\w)(\w+)/g, (_, first: string, rest: string) => `\`${first.toLowerCase()}${rest}\``)
    .replaceAll(/\btp([A-Z]\w+)/g, "$1")
    .replaceAll(/`[a-z]+_\w+`/g, camelCase);
  return text === "" ? "" : `/** ${text} */\n`;
}
