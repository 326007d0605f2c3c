// Constructors that start from Topple's defaults, for use with an object initializer.

namespace Topple
{
    public partial struct ShotDef
    {
        /// <summary>Makes a cannonball.</summary>
        public ShotDef(Vec3 from, Vec3 toward)
        {
            this = Default;
            From = from;
            Toward = toward;
        }
    }

    public partial struct BlastDef
    {
        /// <summary>Makes a blast that opens a doorway in a wall.</summary>
        public BlastDef(Vec3 at)
        {
            this = Default;
            At = at;
        }
    }

    public partial struct RayDef
    {
        /// <summary>Makes a ray that just breaks concrete.</summary>
        public RayDef(Vec3 from, Vec3 toward)
        {
            this = Default;
            From = from;
            Toward = toward;
        }
    }

    public partial struct SweepDef
    {
        public SweepDef(Vec3 firstEnd, Vec3 secondEnd, Vec3 displacement)
        {
            this = Default;
            FirstEnd = firstEnd;
            SecondEnd = secondEnd;
            Displacement = displacement;
        }
    }

    public partial struct BuildingDef
    {
        public BuildingDef(RigidPose pose)
        {
            this = Default;
            Pose = pose;
        }
    }

    public partial struct BodyDef
    {
        public BodyDef(BodyKind kind, RigidPose pose)
        {
            this = Default;
            Kind = kind;
            State.Pose = pose;
        }
    }

    public partial struct BodyState
    {
        /// <summary>Makes the state of a body at rest.</summary>
        public BodyState(RigidPose pose) : this()
        {
            Pose = pose;
        }
    }
}
