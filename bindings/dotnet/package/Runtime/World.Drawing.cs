// Every building as a few skinned meshes.

namespace Topple
{
    public sealed partial class World
    {
        /// <summary>
        /// Returns what has changed of the picture since the last call, in the order to do it in. Call it once in a
        /// frame. Bones, pieces and projectiles are then read as they were `lagSeconds` before the end of the last
        /// step, for drawing between steps.
        /// </summary>
        public Lent<DrawChange> UpdateDrawing(float lagSeconds = 0)
        {
            lock (handle)
            {
                leases.Drawing.End();
                Library.Check(Native.tpWorld_UpdateDrawing(Id, lagSeconds, out var items, out var count));
                return leases.Drawing.Lend(items, count, Readers.DrawChanges);
            }
        }

        public DrawMaterial GetMaterial(MaterialId material)
        {
            lock (handle)
            {
                Library.Check(Native.tpWorld_GetMaterial(Id, material, out var found));
                return new DrawMaterial(found, leases.Drawing);
            }
        }

        /// <summary>
        /// Returns a model's meshes, one for each of its materials. The array lasts until the next GetModel or
        /// UpdateDrawing.
        /// </summary>
        public Lent<DrawMesh> GetModel(ModelId model)
        {
            lock (handle)
            {
                leases.Meshes.End();
                Library.Check(Native.tpWorld_GetModel(Id, model, out var items, out var count));
                return leases.Meshes.Lend(items, count, Readers.Meshes);
            }
        }

        public Batch GetBatch(BatchId batch)
        {
            lock (handle)
            {
                leases.Bones.End();
                Library.Check(Native.tpWorld_GetBatch(Id, batch, out var found));
                return new Batch(found, leases.Bones);
            }
        }
    }
}
