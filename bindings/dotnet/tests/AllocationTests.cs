using System;
using System.Linq;
using System.Threading;
using static Topple.Tests.Samples;

namespace Topple.Tests
{
    internal static class AllocationTests
    {
        public static void StepsOfACollapseAllocateNothing()
        {
            // The runtime allocates as it first compiles a method. The second run has new worlds, so nothing that the
            // first has grown can hide an allocation.
            BytesAllocatedBy(45);
            Assert.Equal(BytesAllocatedBy(120), 0);
        }

        public static void TheCounterSeesASingleSmallAllocation()
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            GC.KeepAlive(new object());
            Assert.That(GC.GetAllocatedBytesForCurrentThread() > before);
        }

        private static long BytesAllocatedBy(int steps)
        {
            using (var world = Stand(House, out var house))
            using (var follower = new World(House))
            {
                follower.AddScenery(House);
                var server = world.StartServer(ServerDef.Default);
                var link = new Link(server, follower.StartClient(House));
                var def = new BodyDef(BodyKind.Kinematic, PoseAt(-6, 1.5f, 0)) { Mass = 4000 };
                var ram = world.CreateBody(def, Shape.Sphere(0.5f));
                world.WatchTuning(PathOf("house"));
                var viewers = new[] { At(0, 2, 12) };
                var game = new Game();

                long before = GC.GetAllocatedBytesForCurrentThread();
                world.Demolish();
                for (int step = 0; step < steps; step++)
                {
                    world.ApplyLiveTuning();
                    world.SetViewers(viewers, 1);
                    server.SetViewer(link.Id, viewers[0]);
                    world.MoveBody(ram, new BodyState(PoseAt(-6 + step * 0.1f, 1.5f, 0)));
                    world.Step(StepSeconds);
                    follower.Step(StepSeconds);
                    link.Carry();
                    game.ReadStep(world);
                    game.ReadColliders(world);
                    game.ReadDrawing(world);
                    game.ReadStep(follower);
                    world.CastRay(viewers[0], At(0, 2, 0), out _);
                    world.GetStandingOf(house, "roof");
                    world.GetPiece(house, world.GetInfo(house).PieceCount - 1);
                    world.GetCounters();
                }
                world.GetHash();
                long allocated = GC.GetAllocatedBytesForCurrentThread() - before;

                var counts = new[]
                {
                    game.Events, game.Cues, game.MovedPieces, game.Projectiles, game.Impulses, game.ColliderChanges,
                    game.Shapes, game.HullPoints, game.DrawChanges, game.Bones, game.Vertices, link.Sent, link.Answered,
                };
                Assert.That(counts.All(count => count > 0), string.Join(" ", counts));
                return allocated;
            }
        }
    }
}
