using System;
using static Topple.Tests.Samples;

namespace Topple.Tests
{
    internal static class ErrorTests
    {
        public static void AnIdThatNamesNothingIsRefused()
        {
            using (var world = Stand(House, out var house))
            {
                Assert.Refused(Result.BadId, "piece", () => world.GetPiece(house, uint.MaxValue));
                Assert.Refused(Result.BadId, "part", () => world.GetPartName(house, 9999));
                world.DestroyBuilding(house);
                Assert.Refused(Result.BadId, "building", () => world.GetInfo(house));
                Assert.Refused(Result.BadId, "building", () => world.ResetBuilding(default(BuildingId)));
                Assert.Refused(Result.BadId, "body", () => world.DestroyBody(new BodyId(ulong.MaxValue)));
                Assert.Refused(Result.BadId, "collider", () => world.GetShapes(default(ColliderId)));
                Assert.Refused(Result.BadId, "material", () => world.GetMaterial(default(MaterialId)));
                Assert.Refused(Result.BadId, "model", () => world.GetModel(default(ModelId)));
                Assert.Refused(Result.BadId, "batch", () => world.GetBatch(default(BatchId)));
            }
        }

        public static void ABadArgumentIsRefusedAndChangesNothing()
        {
            using (var world = Stand(House, out var house))
            using (var untouched = Stand(House, out _))
            {
                var body = BodyDef.Default;
                var bad = Result.BadArgument;
                Assert.Refused(bad, "seconds", () => world.Step(1));
                Assert.Refused(bad, "radius", () => world.Queue(new BlastDef(At(0, 1, 3)) { Radius = float.NaN }));
                Assert.Refused(bad, "finite", () => world.SetViewer(At(float.NaN, 0, 0)));
                Assert.Refused(bad, "türmchen", () => world.GetStandingOf(house, "türmchen"));
                Assert.Refused(bad, "no part", () => world.GetStandingOf(house, new string('塔', 5000)));
                Assert.Refused(bad, "kind", () => world.CreateBody(new BodyDef((BodyKind)7, RigidPose.Identity)));
                Assert.Refused(bad, "three", () => world.CreateBody(body, Shape.Mesh(new Vec3[3], new int[2])));
                var torn = Shape.Mesh(new Vec3[3], new[] { 0, 1, -1 });
                Assert.Refused(bad, "triangle", () => world.CreateBody(body, torn));
                Assert.Refused(bad, "it has house", () => House.CreateBlueprint("tower"));
                Assert.Refused(Result.BadFile, "nowhere", () => Scene.Read(PathOf("nowhere/scene.ron")));
                Assert.Refused(Result.BadFile, "hut.topple", () => Blueprint.Load("hut", new byte[9]));
                Assert.Refused(Result.BadFile, "", () => world.Load(Array.Empty<byte>()));
                Assert.Refused(Result.BadFile, "", () => world.PlaySetPiece(house, new byte[9]));
                var upward = WorldDef.Default;
                upward.Gravity = At(0, 9, 0);
                Assert.Refused(bad, "gravity", () => new World(upward).Dispose());
                world.Run(2);
                untouched.Run(2);
                Assert.Equal(world.GetHash(), untouched.GetHash());
            }
        }

        public static void WhatCCannotCheckNeverReachesIt()
        {
            using (var world = Stand(House, out var house))
            {
                Assert.Throws<ArgumentNullException>(() => Scene.Read(null), "path");
                Assert.Throws<ArgumentNullException>(() => world.Load(null), "save");
                Assert.Throws<ArgumentNullException>(() => world.SpawnScene(null), "scene");
                Assert.Throws<ArgumentNullException>(() => world.CreateBody(BodyDef.Default, null, null), "shapes");
                Assert.Throws<ArgumentException>(() => world.Protect(house, "roof\0top"), "zero");
                Assert.Throws<ArgumentOutOfRangeException>(() => world.SetViewers(new Vec3[1], 2));
                Assert.Throws<ArgumentOutOfRangeException>(() => world.SetViewers(new Vec3[1], -1));
                var client = world.StartClient();
                Assert.Throws<ArgumentOutOfRangeException>(() => client.Receive(new byte[8], 4, 5));
                Assert.Throws<ArgumentOutOfRangeException>(() => client.Receive(new byte[8], -1, 2));
                Assert.Throws<ArgumentOutOfRangeException>(() => client.Receive(new byte[8], 2, int.MaxValue));
            }
        }
    }
}
