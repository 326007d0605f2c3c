using System;
using System.Linq;
using static Topple.Tests.Samples;

namespace Topple.Tests
{
    internal static class LoadingTests
    {
        public static void ASceneFromMemoryBreaksAsOneFromDiskDoes()
        {
            var names = Scene.ListFiles(Bytes("house/scene.ron"));
            Assert.Equal(string.Join(" ", names), "house.topple house.tuning.ron");
            var files = names.ToDictionary(name => name, name => Bytes($"house/{name}"));
            files["scene.ron"] = Bytes("house/scene.ron");
            using (var scene = Scene.Load(files))
            {
                Assert.Equal(HashOfABreach(scene), HashOfABreach(House));
            }
            files.Remove("house.topple");
            Assert.Refused(Result.BadFile, "house.topple", () => Scene.Load(files));
        }

        public static void BuildingsStandWhereTheyAreToldAndOutliveTheirBlueprints()
        {
            var blueprints = new Func<Blueprint>[]
            {
                () => House.CreateBlueprint("house"),
                () => Blueprint.Read(PathOf("house/house.topple")),
                () => Blueprint.Load("häuschen", Bytes("house/house.topple"), Bytes("house/house.tuning.ron")),
                () => Blueprint.Load("untuned", Bytes("house/house.topple")),
            };
            using (var world = new World())
            {
                for (int index = 0; index < blueprints.Length; index++)
                {
                    using (var blueprint = blueprints[index]())
                    {
                        var def = new BuildingDef(PoseAt(30 * index, 0, 0)) { Scale = 2, UserData = (ulong)index };
                        world.CreateBuilding(blueprint, def);
                    }
                }
                world.Run(1);
                var buildings = world.GetBuildings().ToArray();
                Assert.Equal(string.Join(" ", buildings.Select(world.GetName)), "house house häuschen untuned");
                var info = world.GetInfo(buildings[2]);
                Assert.That(info.UserData == 2 && info.Scale == 2 && info.IsIntact);
                Assert.That(info.Bounds.Holds(At(60, 15, 0), 0));

                Assert.That(world.CastRay(At(57.8f, 3, 20), At(57.8f, 3, 0), out var hit));
                Assert.Equal(hit.Building, buildings[2]);
                Assert.Near(hit.At, At(57.8f, 3, 6.12f), 0.05f);
                Assert.Near(hit.Normal, At(0, 0, 1), 0.01f);
                var piece = world.GetPiece(hit.Building, hit.Piece);
                Assert.Equal(world.GetPartName(hit.Building, piece.Part), "front wall");
                Assert.Equal(world.GetMaterialName(hit.Building, piece.Material), "brick");

                world.DestroyBuilding(buildings[2]);
                Assert.That(!world.CastRay(At(57.8f, 3, 20), At(57.8f, 3, 0), out hit));
                Assert.Equal(world.GetBuildings().Count, 3);
            }
        }

        public static void AScenesGroundIsTrianglesWithTheirTopAtZero()
        {
            var ground = House.GetScenery().Single();
            Assert.That(ground.IsGround && ground.Indices.Count >= 6);
            Assert.Equal(ground.Indices.Select(index => ground.Pose.Transform(ground.Points[index]).Y).Max(), 0f);
        }

        private static ulong HashOfABreach(Scene scene)
        {
            using (var world = Stand(scene, out _))
            {
                world.Breach();
                world.Run(10);
                return world.GetHash();
            }
        }
    }
}
