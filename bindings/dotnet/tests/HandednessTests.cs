using System.Numerics;
using static Topple.Tests.Samples;

namespace Topple.Tests
{
    internal static class HandednessTests
    {
        public static void AFlippedPoseMovesAFlippedPointToTheFlippedPlace()
        {
            var pose = new RigidPose(At(1, 2, 3), Quaternion.CreateFromYawPitchRoll(0.4f, 1.1f, -2).ToQuat());
            var point = At(4, -5, 6);
            var flipped = Handedness.Flip(pose).Transform(Handedness.Flip(point));
            Assert.Near(flipped, Handedness.Flip(pose.Transform(point)), 1e-4f);
            Assert.Equal(Handedness.Flip(point), At(-4, -5, 6));
        }

        public static void AFlippedSpinGivesAFlippedVelocity()
        {
            Vec3 spin = At(1, 2, 3), arm = At(4, -5, 6);
            var velocity = Vector3.Cross(spin.ToVector(), arm.ToVector());
            var flipped = Vector3.Cross(Handedness.FlipSpin(spin).ToVector(), Handedness.Flip(arm).ToVector());
            Assert.Near(flipped.ToVec3(), Handedness.Flip(velocity.ToVec3()), 1e-4f);
        }

        public static void AFlippedBoxKeepsItsLeastCornerFirst()
        {
            var box = Handedness.Flip(new BoundingBox(At(1, 2, 3), At(4, 5, 6)));
            Assert.Equal($"{box.Min} {box.Max}", "(-4, 2, 3) (-1, 5, 6)");
        }
    }
}
