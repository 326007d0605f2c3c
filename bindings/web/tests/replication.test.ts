import assert from "node:assert/strict";
import { test } from "node:test";
import type { Building, Client, ClientId, Server, World } from "topple-web";
import { STEP, assertNear, failure, first, loadSample, run, stand, topple, vec } from "./samples.js";

const house = await loadSample("house");

interface Player {
  id: ClientId;
  world: World;
  client: Client;
}

function join(server: Server): Player {
  const world = topple.createWorld({ scene: house });
  world.addScenery(house);
  return { id: server.addClient(), world, client: world.startClient({ scene: house }) };
}

let packetCount = 0;

/** Steps a player, over a link that loses every seventh packet. */
function follow(server: Server, { id, world, client }: Player): void {
  for (const packet of server.getPackets(id)) if (++packetCount % 7 !== 0) client.receive(packet);
  world.step(STEP);
  for (const packet of client.getPackets()) if (++packetCount % 7 !== 0) server.receive(id, packet);
}

function standingPieces(building: Building): number[] {
  const all = Array.from({ length: building.getInfo().pieceCount }, (_, piece) => piece);
  return all.filter((piece) => building.getPiece(piece).state === "standing");
}

test("an early and a late client see the server's holes", () => {
  const { world, building } = stand(house);
  const server = world.startServer();
  const players = [join(server)];
  const followAll = (): void => players.forEach((player) => follow(server, player));
  server.setViewer(first(players).id, vec(0, 2, 10));
  run(world, 20, followAll);
  world.queueBlast({ at: vec(0, 1, 2.8), radius: 1.2 });
  run(world, 90, followAll);
  players.push(join(server));
  world.settleDebris();
  run(world, 240, followAll);

  assert.ok(building.getInfo().standing < 0.99);
  for (const player of players) {
    const copy = first(player.world.getBuildings());
    assert.deepEqual(standingPieces(copy), standingPieces(building));
    assertNear(copy.getInfo().standing, building.getInfo().standing, 0.01);
  }
});

test("a client can be given a blueprint for the server to spawn", () => {
  const { world } = stand(house);
  const server = world.startServer({ kbitPerSecond: 100 });
  const follower = topple.createWorld();
  const player = { id: server.addClient(), world: follower, client: follower.startClient() };
  player.client.addBlueprint(house.createBlueprint("house"));
  server.setViewer(player.id, null);
  run(world, 60, () => follow(server, player));
  assert.equal(first(follower.getBuildings()).getName(), "house");
});

test("damaged packets, a client's own damage and clients that have left are refused", () => {
  const server = stand(house).world.startServer();
  const { id, world, client } = join(server);
  const noise = new Uint8Array(40).fill(0xa5);
  assert.throws(() => client.receive(noise), failure("network"));
  assert.throws(() => server.receive(id, noise), failure("network"));
  assert.throws(() => world.queueBlast({}), failure("badArgument"));
  server.removeClient(id);
  assert.throws(() => server.getPackets(id), failure("badId", /client/));
});
