// Topple gives and takes packets, and sockets are the game's. A packet may be lost, late, repeated or out of order.

import { Blueprint } from "./assets.js";
import { type Bytes, asBytes } from "./files.js";
import * as c from "./generated/c.js";
import type { ClientId, Packet, Vec3, WorldId } from "./generated/types.js";
import { idOf } from "./handle.js";
import type { Instance } from "./instance.js";

function bytesOf(packets: Packet[]): Uint8Array<ArrayBuffer>[] {
  return packets.map((packet) => packet.bytes as Uint8Array<ArrayBuffer>);
}

/** The side of a world that decides what breaks, and tells its clients. */
export class Server {
  readonly #wasm: Instance;
  readonly #world: WorldId;

  /** @internal */
  constructor(wasm: Instance, world: WorldId) {
    this.#wasm = wasm;
    this.#world = world;
  }

  /** Adds a client, at any time. It is sent what it has missed. */
  addClient(): ClientId {
    return c.tpServer_AddClient(this.#wasm, this.#world);
  }

  removeClient(client: ClientId): void {
    c.tpServer_RemoveClient(this.#wasm, this.#world, client);
  }

  /** Says where a client looks from, so that what is near it comes first. With null, all buildings count as near. */
  setViewer(client: ClientId, viewer: Vec3 | null): void {
    c.tpServer_SetViewer(this.#wasm, this.#world, client, viewer);
  }

  /** Returns the packets that the last step made for a client. */
  getPackets(client: ClientId): Uint8Array<ArrayBuffer>[] {
    return bytesOf(c.tpServer_GetPackets(this.#wasm, this.#world, client));
  }

  /** Takes in a packet from a client. */
  receive(client: ClientId, packet: Bytes): void {
    c.tpServer_Receive(this.#wasm, this.#world, client, asBytes(packet));
  }
}

/** The side of a world that follows a server. */
export class Client {
  readonly #wasm: Instance;
  readonly #world: WorldId;

  /** @internal */
  constructor(wasm: Instance, world: WorldId) {
    this.#wasm = wasm;
    this.#world = world;
  }

  /** Lets the server spawn buildings of one more kind. */
  addBlueprint(blueprint: Blueprint): void {
    c.tpClient_AddBlueprint(this.#wasm, this.#world, idOf(this.#wasm, Blueprint, blueprint, "blueprint"));
  }

  /** Returns the packets that the last step made for the server. */
  getPackets(): Uint8Array<ArrayBuffer>[] {
    return bytesOf(c.tpClient_GetPackets(this.#wasm, this.#world));
  }

  /** Takes in a packet from the server. */
  receive(packet: Bytes): void {
    c.tpClient_Receive(this.#wasm, this.#world, asBytes(packet));
  }
}
