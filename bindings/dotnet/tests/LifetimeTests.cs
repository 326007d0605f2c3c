using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using static Topple.Tests.Samples;

namespace Topple.Tests
{
    internal static class LifetimeTests
    {
        public static void AnArrayExpiresWhenItsBufferIsFilledAgain()
        {
            using (var world = Stand(House, out _))
            {
                world.Breach();
                world.Run(1);
                var events = world.GetEvents();
                var copy = events.ToArray();
                world.Run(1);
                Assert.Equal(events[0].At, copy[0].At);
                Assert.Throws<ArgumentOutOfRangeException>(() => _ = events[events.Count]);
                Assert.Throws<ArgumentOutOfRangeException>(() => _ = events[-1]);
                Assert.Throws<ArgumentOutOfRangeException>(() => events.CopyTo(copy, 1));
                Expires(events, "GetEvents", () => world.GetEvents());
                Expires(world.GetMovedPieces(), "GetMovedPieces", () => world.GetMovedPieces());
                Expires(world.GetBuildings(), "SpawnScene", () => world.SpawnScene(House));
                Assert.Equal(default(Lent<Vec3>).ToArray().Length, 0);
            }
        }

        public static void AnArrayExpiresWithWhatItsItemsPointTo()
        {
            using (var world = Stand(House, out _))
            {
                var changes = world.UpdateDrawing().ToArray();
                var model = changes.First(own => own.Kind == DrawChangeKind.ModelAdded).Model;
                var batch = changes.First(own => own.Kind == DrawChangeKind.BatchAdded).Batch;
                var positions = world.GetModel(model)[0].Positions;
                Expires(world.GetModel(model), "GetModel", () => world.GetModel(model));
                Expires(positions, "UpdateDrawing", () => world.UpdateDrawing());
                Expires(world.GetModel(model), "UpdateDrawing", () => world.UpdateDrawing());
                Expires(world.GetBatch(batch).Bones, "GetBatch", () => world.GetBatch(batch));

                var colliders = world.UpdateColliders().ToArray();
                var hull = colliders.SelectMany(own => world.GetShapes(own.Collider)).First(shape => !shape.IsBox);
                Expires(hull.Points, "UpdateColliders", () => world.UpdateColliders());
                Expires(world.GetShapes(colliders[0].Collider), "UpdateColliders", () => world.UpdateColliders());
            }
        }

        public static void APacketExpiresWithEachCallThatFreesIt()
        {
            var calls = new Dictionary<string, Action<World, Server, ClientId>>
            {
                ["Step"] = (world, server, client) => world.Run(1),
                ["RemoveClient"] = (world, server, client) => server.RemoveClient(client),
                ["StartServer"] = (world, server, client) => world.StartServer(ServerDef.Default),
                ["StartClient"] = (world, server, client) => world.StartClient(),
            };
            foreach (var call in calls)
            {
                using (var world = Stand(House, out _))
                {
                    var server = world.StartServer(ServerDef.Default);
                    var client = server.AddClient();
                    for (int step = 0; step < 60 && server.GetPackets(client).Count == 0; step++)
                    {
                        world.Run(1);
                    }
                    Expires(server.GetPackets(client)[0], call.Key, () => call.Value(world, server, client));
                }
            }
        }

        public static void WhatIsDisposedRefusesUseAndCanBeDisposedAgain()
        {
            var scene = Scene.Read(PathOf("house/scene.ron"));
            var blueprint = scene.CreateBlueprint("house");
            var points = scene.GetScenery()[0].Points;
            var world = Stand(scene, out _);
            var buildings = world.GetBuildings();
            var server = world.StartServer(ServerDef.Default);
            scene.Dispose();
            blueprint.Dispose();
            Assert.Throws<ObjectDisposedException>(() => points.ToArray(), "Scene");
            Assert.Throws<ObjectDisposedException>(() => world.SpawnScene(scene), "Scene");
            Assert.Throws<ObjectDisposedException>(() => world.CreateBuilding(blueprint, BuildingDef.Default));
            world.Dispose();
            world.Dispose();
            Assert.Throws<ObjectDisposedException>(() => world.Step(0), "World");
            Assert.Throws<ObjectDisposedException>(() => server.AddClient(), "World");
            Assert.Throws<ObjectDisposedException>(() => _ = buildings[0], "World");
        }

        public static void AnArrayKeepsItsOwnerFromTheCollector()
        {
            // A thread of its own leaves no reference to the scene on any stack.
            var points = default(Lent<Vec3>);
            var thread = new Thread(() => points = Scene.Read(PathOf("house/scene.ron")).GetScenery()[0].Points);
            thread.Start();
            thread.Join();
            GC.Collect();
            GC.WaitForPendingFinalizers();
            Assert.That(points.SequenceEqual(House.GetScenery()[0].Points));
        }

        public static void AThreadThatCopiesWhileAnotherDisposesGetsAWholeCopyOrAnException()
        {
            var world = Stand(House, out _);
            var model = world.UpdateDrawing().First(own => own.Kind == DrawChangeKind.ModelAdded).Model;
            var indices = world.GetModel(model)[0].Indices;
            var expected = indices.ToArray();
            var thread = new Thread(world.Dispose);
            thread.Start();
            Assert.Throws<ObjectDisposedException>(() =>
            {
                while (indices.ToArray().SequenceEqual(expected))
                {
                    Thread.Yield();
                }
            });
            thread.Join();
        }

        private static void Expires<T>(Lent<T> array, string call, Action action)
        {
            Assert.That(array.ToArray().Length > 0, call);
            action();
            Assert.Throws<InvalidOperationException>(() => _ = array[0], call);
            Assert.Throws<InvalidOperationException>(() => array.ToArray(), call);
        }
    }
}
