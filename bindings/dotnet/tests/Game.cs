using static Topple.Tests.Samples;

namespace Topple.Tests
{
    /// <summary>Reads all that a game reads of a world, and counts it.</summary>
    internal sealed class Game
    {
        public int Events, Cues, MovedPieces, Projectiles, Impulses, ColliderChanges, Shapes, HullPoints;
        public int DrawChanges, Bones, Vertices;

        private readonly Bone[] bones = new Bone[Batch.MostBones];
        private readonly Vec3[] points = new Vec3[1 << 20];

        public void ReadStep(World world)
        {
            foreach (var happened in world.GetEvents())
            {
                Events += happened.Building.IsNone ? 0 : 1;
            }
            foreach (var cue in world.GetCues())
            {
                Cues += cue.Building.IsNone ? 0 : 1;
            }
            foreach (var moved in world.GetMovedPieces())
            {
                MovedPieces += moved.Building.IsNone ? 0 : 1;
            }
            foreach (var ball in world.GetProjectiles())
            {
                Projectiles += ball.Radius > 0 ? 1 : 0;
            }
            foreach (var impulse in world.GetImpulses())
            {
                Impulses += impulse.Body.IsNone ? 0 : 1;
            }
        }

        public void ReadColliders(World world)
        {
            foreach (var change in world.UpdateColliders())
            {
                ColliderChanges++;
                if (change.Kind == ColliderChangeKind.Added)
                {
                    foreach (var shape in world.GetShapes(change.Collider))
                    {
                        shape.Points.CopyTo(points);
                        Shapes++;
                        HullPoints += shape.Points.Count;
                    }
                }
            }
        }

        public void ReadDrawing(World world)
        {
            foreach (var change in world.UpdateDrawing(StepSeconds / 2))
            {
                DrawChanges++;
                if (change.Kind == DrawChangeKind.MaterialAdded)
                {
                    world.GetMaterial(change.Material);
                }
                else if (change.Kind == DrawChangeKind.ModelAdded)
                {
                    foreach (var mesh in world.GetModel(change.Model))
                    {
                        mesh.Positions.CopyTo(points);
                        Vertices += mesh.Positions.Count;
                    }
                }
                else if (change.Kind == DrawChangeKind.BatchAdded || change.Kind == DrawChangeKind.BatchPosed)
                {
                    var posed = world.GetBatch(change.Batch).Bones;
                    posed.CopyTo(bones);
                    Bones += posed.Count;
                }
            }
        }
    }
}
