using System;
using System.Collections.Generic;
using System.Linq;
using static Topple.Tests.Samples;

namespace Topple.Tests
{
    internal static class ReplicationTests
    {
        public static void AClientAndALateJoinerEndWithTheServersRuinDespiteLoss()
        {
            using (var world = Stand(House, out var house))
            using (var early = new World(House))
            using (var late = new World(House))
            using (var blueprint = House.CreateBlueprint("house"))
            {
                early.AddScenery(House);
                late.AddScenery(House);
                var server = world.StartServer(ServerDef.Default);
                var links = new List<Link> { new Link(server, early.StartClient(House)) };
                server.SetViewer(links[0].Id, At(0, 2, 12));
                bool hasHeardAHit = false;
                Action follow = () =>
                {
                    early.Run(1);
                    late.Run(1);
                    links.ForEach(link => link.Carry());
                    hasHeardAHit |= early.GetEvents().Any(own => own.Kind == EventKind.Hit);
                };
                world.Run(30, follow);
                world.Breach();
                world.Run(60, follow);
                var joiner = late.StartClient();
                joiner.AddBlueprint(blueprint);
                links.Add(new Link(server, joiner));
                server.SetViewer(links[1].Id, null);
                world.Run(600, follow);

                Assert.That(hasHeardAHit && links.All(link => link.Sent >= 7));
                CheckSameRuin(world, house, early);
                CheckSameRuin(world, house, late);
            }
        }

        public static void BadPacketsAndCallsOfTheWrongSideAreRefused()
        {
            using (var world = Stand(House, out _))
            using (var follower = new World())
            {
                var server = world.StartServer(ServerDef.Default);
                var client = follower.StartClient();
                var link = new Link(server, client);
                var noise = Enumerable.Repeat((byte)0xff, 40).ToArray();
                Assert.Refused(Result.Network, "", () => server.Receive(link.Id, noise, 0, noise.Length));
                Assert.Refused(Result.Network, "", () => client.Receive(noise, noise.Length, 0));
        #if NETCOREAPP
                Assert.Refused(Result.Network, "", () => server.Receive(link.Id, noise.AsSpan(2)));
                Assert.Refused(Result.Network, "", () => client.Receive(noise.AsSpan(2)));
        #endif
                Assert.Refused(Result.BadArgument, "", () => follower.Breach());
                Assert.Refused(Result.BadArgument, "", () => follower.StartServer(ServerDef.Default));
                // This client was given no blueprint for the house.
                Assert.Refused(Result.Network, "house", () => world.Run(60, () =>
                {
                    link.Carry();
                    follower.Run(1);
                }));
                server.RemoveClient(link.Id);
                Assert.Refused(Result.BadId, "client", () => server.GetPackets(link.Id));
            }
        }

        private static void CheckSameRuin(World world, BuildingId house, World follower)
        {
            var copy = follower.GetBuildings().Single();
            Assert.Equal(follower.GetInfo(copy).PieceCount, world.GetInfo(house).PieceCount);
            int resting = 0;
            for (uint index = 0; index < world.GetInfo(house).PieceCount; index++)
            {
                var piece = world.GetPiece(house, index);
                var seen = follower.GetPiece(copy, index);
                Assert.Equal(seen.State == PieceState.Standing, piece.State == PieceState.Standing);
                // Small pieces are each client's own.
                if (piece.State == PieceState.Resting && !seen.IsCosmetic && seen.State != PieceState.Dust)
                {
                    Assert.Near(seen.Centre, piece.Centre, 0.01f);
                    resting++;
                }
            }
            Assert.That(resting > 0);
        }
    }
}
