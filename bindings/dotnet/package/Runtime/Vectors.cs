using System;
using System.Runtime.InteropServices;

namespace Topple
{
    /// <summary>A point or a direction. Lengths are in metres, y is up, and the axes are right-handed.</summary>
    public partial struct Vec3
    {
        public Vec3(float x, float y, float z)
        {
            X = x;
            Y = y;
            Z = z;
        }

        public override string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z})");
    }

    public partial struct Quat
    {
        public Quat(float x, float y, float z, float w)
        {
            X = x;
            Y = y;
            Z = z;
            W = w;
        }

        public static Quat Identity => new Quat(0, 0, 0, 1);

        public override string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z}, {W})");
    }

    public partial struct RigidPose
    {
        public RigidPose(Vec3 position) : this(position, Quat.Identity)
        {
        }

        public RigidPose(Vec3 position, Quat rotation)
        {
            Position = position;
            Rotation = rotation;
        }

        public static RigidPose Identity => new RigidPose(default(Vec3));
    }

    public partial struct BoundingBox
    {
        public BoundingBox(Vec3 min, Vec3 max)
        {
            Min = min;
            Max = max;
        }
    }

    /// <summary>A point of an image, with (0, 0) at the top left.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Vec2
    {
        public float X;
        public float Y;
    }

    /// <summary>Linear red, green and blue, then opacity.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Rgba
    {
        public float R;
        public float G;
        public float B;
        public float A;
    }
}
