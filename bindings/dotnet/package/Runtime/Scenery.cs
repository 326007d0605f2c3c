namespace Topple
{
    /// <summary>The ground or a piece of scenery. Its arrays last as long as the scene.</summary>
    public readonly struct Scenery
    {
        internal Scenery(tpScenery scenery, Lease lease)
        {
            Pose = scenery.pose;
            Points = lease.Lend(scenery.points, scenery.point_count, Readers.Vec3s);
            Indices = lease.Lend(scenery.indices, scenery.index_count, Readers.Indices);
            IsGround = scenery.is_ground != 0;
        }

        public RigidPose Pose { get; }

        public Lent<Vec3> Points { get; }

        /// <summary>Three for each triangle, counter-clockwise from outside.</summary>
        public Lent<int> Indices { get; }

        public bool IsGround { get; }
    }
}
