namespace Topple
{
    /// <summary>A model in the world. An intact building's has one bone, and can be drawn as a plain mesh.</summary>
    public readonly struct Batch
    {
        /// <summary>No batch has more bones than this.</summary>
        public const int MostBones = Native.TP_MOST_BONES;

        internal Batch(tpBatch batch, Lease lease)
        {
            Building = batch.building;
            Model = batch.model;
            Bounds = batch.bounds;
            Bones = lease.Lend(batch.bones, batch.bone_count, Readers.Bones);
        }

        public BuildingId Building { get; }

        /// <summary>The model never changes, and other batches may share it.</summary>
        public ModelId Model { get; }

        /// <summary>The box around what the batch shows, in the world.</summary>
        public BoundingBox Bounds { get; }

        /// <summary>The bones last until the next GetBatch.</summary>
        public Lent<Bone> Bones { get; }
    }
}
