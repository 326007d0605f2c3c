namespace Topple
{
    /// <summary>A shape in its collider's space: a box, or the hull of some points.</summary>
    public readonly struct Convex
    {
        internal Convex(tpConvex convex, Lease lease)
        {
            Pose = convex.pose;
            HalfSize = convex.half_size;
            Points = lease.Lend(convex.points, convex.point_count, Readers.Vec3s);
        }

        public bool IsBox => Points.Count == 0;

        /// <summary>A box's middle and turn.</summary>
        public RigidPose Pose { get; }

        /// <summary>Half of a box's size.</summary>
        public Vec3 HalfSize { get; }

        /// <summary>A hull's points. They last until the next UpdateColliders.</summary>
        public Lent<Vec3> Points { get; }
    }
}
