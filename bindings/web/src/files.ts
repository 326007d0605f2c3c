// Gets bytes from URLs, and from the forms in which callers have them.

import { ToppleError } from "./error.js";

/** The content of a file or a packet. */
export type Bytes = Uint8Array | ArrayBuffer;

/** What Node.js has and browsers lack. Asking for it at run time keeps it from bundlers. */
interface NodeProcess {
  cwd(): string;
  getBuiltinModule(name: "node:fs/promises"): { readFile(url: URL): Promise<Uint8Array<ArrayBuffer>> };
  getBuiltinModule(name: "node:url"): { pathToFileURL(path: string): URL };
}

const { process: node } = globalThis as { process?: NodeProcess };

/** Takes a string for a file's text. */
export function asBytes(content: Bytes | string): Uint8Array {
  if (typeof content === "string") return new TextEncoder().encode(content);
  return content instanceof ArrayBuffer ? new Uint8Array(content) : content;
}

/** A relative URL starts from the page, or in Node.js from the working directory. */
export function absolute(url: string | URL): URL {
  const page = globalThis.document?.baseURI ?? globalThis.location?.href;
  return new URL(url, page ?? node?.getBuiltinModule("node:url").pathToFileURL(`${node.cwd()}/`));
}

/** Returns nothing if there is no such file. */
export async function fetchIfFound(url: URL): Promise<Uint8Array<ArrayBuffer> | undefined> {
  try {
    if (url.protocol === "file:" && node) return await node.getBuiltinModule("node:fs/promises").readFile(url);
    const response = await fetch(url);
    // The server of a single-page app answers with its page for any file that it lacks.
    const isPage = response.ok && response.headers.get("content-type")?.startsWith("text/html");
    if (response.status === 404 || isPage) return undefined;
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    return new Uint8Array(await response.arrayBuffer());
  } catch (cause) {
    if ((cause as { code?: unknown }).code === "ENOENT") return undefined;
    throw new ToppleError("badFile", `cannot get ${url.href}: ${(cause as Error).message}`, { cause });
  }
}

export async function fetchFile(url: URL): Promise<Uint8Array<ArrayBuffer>> {
  const bytes = await fetchIfFound(url);
  if (!bytes) throw new ToppleError("badFile", `there is no ${url.href}`);
  return bytes;
}
