using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;
using static Topple.Tests.Samples;

namespace Topple.Tests
{
    internal static class DrawingTests
    {
        public static void ARendererThatFollowsTheChangesHasWholeMeshesInsideTheirBounds()
        {
            using (var world = Stand(House, out var house))
            {
                var materials = new HashSet<MaterialId>();
                var models = new HashSet<ModelId>();
                var batches = new HashSet<BatchId>();
                int posed = 0;
                Action follow = () =>
                {
                    foreach (var change in world.UpdateDrawing())
                    {
                        switch (change.Kind)
                        {
                            case DrawChangeKind.MaterialAdded:
                                Assert.That(materials.Add(change.Material));
                                break;
                            case DrawChangeKind.ModelAdded:
                                var meshes = world.GetModel(change.Model);
                                Assert.That(meshes.All(mesh => materials.Contains(mesh.Material)));
                                Assert.That(models.Add(change.Model));
                                break;
                            case DrawChangeKind.BatchAdded:
                                Assert.That(models.Contains(world.GetBatch(change.Batch).Model));
                                Assert.That(batches.Add(change.Batch));
                                break;
                            case DrawChangeKind.BatchPosed:
                                Assert.That(batches.Contains(change.Batch));
                                posed++;
                                break;
                            case DrawChangeKind.BatchRemoved:
                                Assert.That(batches.Remove(change.Batch));
                                break;
                            case DrawChangeKind.ModelRemoved:
                                Assert.That(models.Remove(change.Model));
                                break;
                            default:
                                Assert.That(materials.Remove(change.Material));
                                break;
                        }
                    }
                };
                follow();
                Assert.Equal(world.GetBatch(batches.Single()).Bones.Count, 1);
                world.Breach();
                world.Run(20, follow);
                Assert.That(posed > 0 && batches.Count > 1);
                foreach (var id in batches)
                {
                    var batch = world.GetBatch(id);
                    Assert.That(batch.Building == house && batch.Bones.Count <= Batch.MostBones);
                    foreach (var mesh in world.GetModel(batch.Model))
                    {
                        CheckMesh(mesh, batch);
                    }
                }
                world.DestroyBuilding(house);
                follow();
                Assert.Equal(batches.Count + models.Count + materials.Count, 0);
            }
        }

        public static void TheHouseHasGlassThatBlendsAndWallsWithImages()
        {
            using (var world = Stand(House, out _))
            {
                var added = world.UpdateDrawing().Where(own => own.Kind == DrawChangeKind.MaterialAdded);
                var materials = added.Select(own => world.GetMaterial(own.Material)).ToList();
                Assert.That(materials.Any(own => own.Alpha == Alpha.Blend));
                Assert.That(materials.All(own => own.Color.A > 0 && own.Color.A <= 1 && own.Roughness <= 1));
                var image = materials.First(own => own.ColorImage.Count > 0).ColorImage;
                Assert.Equal(Encoding.ASCII.GetString(image.ToArray(), 1, 3), "PNG");
                world.UpdateDrawing();
                Assert.Throws<InvalidOperationException>(() => image.ToArray(), "UpdateDrawing");
            }
        }

        public static void ALagShowsABallWhereItWasBetweenSteps()
        {
            using (var world = new World())
            {
                world.Queue(new ShotDef(At(0, 0, 0), At(1, 0, 0)) { Speed = 60 });
                world.Run(3);
                float now = world.GetProjectiles()[0].Pose.Position.X;
                world.UpdateDrawing(StepSeconds / 2);
                Assert.That(Math.Abs(now - world.GetProjectiles()[0].Pose.Position.X - 0.5f) < 0.01f);
            }
        }

        private static void CheckMesh(DrawMesh mesh, Batch batch)
        {
            Assert.That(mesh.Indices.Count > 0 && mesh.Indices.Count % 3 == 0);
            Assert.That(mesh.Indices.All(index => index >= 0 && index < mesh.Positions.Count));
            for (int vertex = 0; vertex < mesh.Positions.Count; vertex++)
            {
                var bone = batch.Bones[mesh.Bones[vertex]];
                var scaled = (mesh.Positions[vertex].ToVector() * bone.Scale).ToVec3();
                var shown = new RigidPose(bone.Position, bone.Rotation).Transform(scaled);
                Assert.That(bone.Scale == 0 || batch.Bounds.Holds(shown, 0.05f));
                Assert.That(Math.Abs(mesh.Normals[vertex].ToVector().Length() - 1) < 0.01f);
                Assert.That(mesh.Colors[vertex].A > 0 && mesh.Colors[vertex].A <= 1);
                Assert.That(Math.Abs(mesh.Uvs[vertex].Y) < 1000);
            }
        }
    }
}
