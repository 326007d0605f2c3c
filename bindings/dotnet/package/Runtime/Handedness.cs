namespace Topple
{
    /// <summary>
    /// Converts between Topple's right-handed axes and left-handed ones with y up, such as Unity's, by mirroring x.
    /// Each method is its own inverse. Triangles also need two of their corners swapped.
    /// </summary>
    public static class Handedness
    {
        /// <summary>Converts a point, a normal, a velocity or an impulse. A size needs no conversion.</summary>
        public static Vec3 Flip(Vec3 vector) => new Vec3(-vector.X, vector.Y, vector.Z);

        /// <summary>Converts an angular velocity, which turns the other way in a mirror.</summary>
        public static Vec3 FlipSpin(Vec3 spin) => new Vec3(spin.X, -spin.Y, -spin.Z);

        public static Quat Flip(Quat rotation) => new Quat(rotation.X, -rotation.Y, -rotation.Z, rotation.W);

        public static RigidPose Flip(RigidPose pose) => new RigidPose(Flip(pose.Position), Flip(pose.Rotation));

        public static BoundingBox Flip(BoundingBox box)
        {
            var min = new Vec3(-box.Max.X, box.Min.Y, box.Min.Z);
            var max = new Vec3(-box.Min.X, box.Max.Y, box.Max.Z);
            return new BoundingBox(min, max);
        }
    }
}
