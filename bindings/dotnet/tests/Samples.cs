using System;
using System.IO;
using System.Numerics;

namespace Topple.Tests
{
    /// <summary>The exported samples, and the few words that the tests share.</summary>
    internal static class Samples
    {
        public const float StepSeconds = 1f / 60;

        public static readonly Scene House = Scene.Read(PathOf("house/scene.ron"));

        public static readonly BoundingBox Everywhere = new BoundingBox(At(-99, -99, -99), At(99, 99, 99));

        public static string Variable(string name)
        {
            return Environment.GetEnvironmentVariable(name) ?? throw new InvalidOperationException($"set {name}");
        }

        public static string PathOf(string file) => Path.Combine(Variable("TOPPLE_EXPORTS"), file);

        public static byte[] Bytes(string file) => File.ReadAllBytes(PathOf(file));

        public static Vec3 At(float x, float y, float z) => new Vec3(x, y, z);

        public static RigidPose PoseAt(float x, float y, float z) => new RigidPose(At(x, y, z));

        /// <summary>Makes a world with a scene's ground and its one building.</summary>
        public static World Stand(Scene scene, out BuildingId building)
        {
            var world = new World(scene);
            world.AddScenery(scene);
            building = world.SpawnScene(scene)[0];
            return world;
        }

        /// <summary>Queues the damage of the C interface's `reference` example.</summary>
        public static void Demolish(this World world)
        {
            world.Queue(new BlastDef(At(-3.5f, 1, 2.8f)));
            world.Queue(new BlastDef(At(0, 1, 2.8f)));
            world.Queue(new BlastDef(At(3.5f, 1, 2.8f)));
            world.Queue(new ShotDef(At(0, 2, 12), At(0, 3, 0)));
        }

        /// <summary>Queues a blast that only makes a hole in the house's front wall.</summary>
        public static void Breach(this World world)
        {
            world.Queue(new BlastDef(At(-1.1f, 1.5f, 3.1f)) { Radius = 0.7f });
        }

        public static void Run(this World world, int steps, Action afterEach = null)
        {
            for (int step = 0; step < steps; step++)
            {
                world.Step(StepSeconds);
                afterEach?.Invoke();
            }
        }

        public static Vector3 ToVector(this Vec3 own) => new Vector3(own.X, own.Y, own.Z);

        public static Vec3 ToVec3(this Vector3 own) => new Vec3(own.X, own.Y, own.Z);

        public static Quat ToQuat(this Quaternion own) => new Quat(own.X, own.Y, own.Z, own.W);

        public static Vec3 Transform(this RigidPose pose, Vec3 point)
        {
            var rotation = new Quaternion(pose.Rotation.X, pose.Rotation.Y, pose.Rotation.Z, pose.Rotation.W);
            return (Vector3.Transform(point.ToVector(), rotation) + pose.Position.ToVector()).ToVec3();
        }

        public static bool Holds(this BoundingBox box, Vec3 point, float margin)
        {
            var nearest = Vector3.Clamp(point.ToVector(), box.Min.ToVector(), box.Max.ToVector());
            return Vector3.Distance(nearest, point.ToVector()) <= margin;
        }
    }
}
