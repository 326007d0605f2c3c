using System;
using System.Collections.Generic;
using System.Linq;
using static Topple.Tests.Samples;

namespace Topple.Tests
{
    internal static class PhysicsTests
    {
        public static void ATruckPaysForTheWallThatItBreaks()
        {
            using (var world = Stand(House, out var house))
            {
                var def = new BodyDef(BodyKind.Dynamic, PoseAt(-1.1f, 1.5f, 5)) { Mass = 4000, By = 9 };
                def.State.LinearVelocity = At(0, 0, -15);
                var truck = world.CreateBody(def, Shape.Box(At(0.8f, 0.8f, 1)));
                var state = def.State;
                bool isCredited = false;
                world.Run(15, () =>
                {
                    var velocity = state.LinearVelocity.ToVector();
                    foreach (var impulse in world.GetImpulses())
                    {
                        Assert.Equal(impulse.Body, truck);
                        velocity += impulse.Linear.ToVector() / def.Mass;
                    }
                    state.LinearVelocity = velocity.ToVec3();
                    state.Pose.Position = (state.Pose.Position.ToVector() + velocity * StepSeconds).ToVec3();
                    world.MoveBody(truck, state);
                    isCredited |= world.GetEvents().Any(own => own.By == 9);
                });
                Assert.That(state.LinearVelocity.Z > -14.5f && state.LinearVelocity.Z < -1, state.LinearVelocity);
                Assert.That(isCredited && world.GetStandingOf(house, "front wall") < 1);
            }
        }

        public static void ATeleportedBodyBreaksNothingOnItsWay()
        {
            using (var world = Stand(House, out var house))
            {
                var def = new BodyDef(BodyKind.Kinematic, PoseAt(-1.1f, 1.5f, 5)) { Mass = 5000 };
                var ram = world.CreateBody(def, Shape.Capsule(0.4f, 0.4f));
                world.Run(2);
                world.TeleportBody(ram, new BodyState(PoseAt(-1.1f, 1.5f, -5)));
                world.Run(2);
                Assert.That(world.GetInfo(house).IsIntact);
                float z = -5;
                world.Run(15, () => world.MoveBody(ram, new BodyState(PoseAt(-1.1f, 1.5f, z += 0.2f))));
                Assert.That(!world.GetInfo(house).IsIntact);
            }
        }

        public static void ABallRestsOnEachKindOfShapeUntilThatGoes()
        {
            var square = new[] { At(-2, 1, -2), At(-2, 1, 2), At(2, 1, 2), At(2, 1, -2) };
            var shapes = new[]
            {
                Shape.Box(At(2, 1, 2)),
                Shape.Sphere(1),
                Shape.Capsule(0.75f, 0.25f),
                Shape.Cylinder(2, 1),
                Shape.Hull(square.Concat(new[] { At(0, -1, 0) }).ToArray()),
                Shape.Mesh(square, new[] { 0, 1, 2, 0, 2, 3 }),
                Shape.Heights(Enumerable.Repeat(1f, 6).ToArray(), 3, 4, 4),
            };
            foreach (var shape in shapes)
            {
                using (var world = new World())
                {
                    var def = new BodyDef(BodyKind.Static, PoseAt(0, 2, 0));
                    var body = world.CreateBody(def, shape.At(PoseAt(0, 3, 0)));
                    world.Queue(new ShotDef(At(0, 6.5f, 0), At(0, 0, 0)) { Speed = 0.5f, Radius = 0.25f });
                    world.Run(60);
                    Assert.Near(world.GetProjectiles().Single().Pose.Position, At(0, 6.25f, 0), 0.05f);
                    world.DestroyBody(body);
                    world.Run(30);
                    Assert.That(world.GetProjectiles().Single().Velocity.Y < -1);
                }
            }
        }

        public static void TheCollidersFollowABreachAndGoWithTheBuilding()
        {
            using (var world = Stand(House, out var house))
            {
                var bounds = world.GetInfo(house).Bounds;
                var known = new HashSet<ColliderId>();
                int debrisMoves = 0;
                Action follow = () =>
                {
                    foreach (var change in world.UpdateColliders())
                    {
                        if (change.Kind == ColliderChangeKind.Removed)
                        {
                            Assert.That(known.Remove(change.Collider));
                            continue;
                        }
                        Assert.Equal(known.Add(change.Collider), change.Kind == ColliderChangeKind.Added);
                        Assert.Equal(change.Building, house);
                        debrisMoves += change.IsDebris && change.IsMoving ? 1 : 0;
                        var pose = change.Pose;
                        var shapes = world.GetShapes(change.Collider);
                        var points = shapes.Select(own => own.IsBox ? own.Pose.Position : own.Points[0]);
                        Assert.That(shapes.Count > 0);
                        Assert.That(change.IsDebris || points.All(own => bounds.Holds(pose.Transform(own), 0.01f)));
                    }
                };
                world.Run(1, follow);
                Assert.That(known.Count > 0 && debrisMoves == 0);
                world.Breach();
                world.Run(20, follow);
                Assert.That(debrisMoves > 0);
                world.DestroyBuilding(house);
                world.Run(1, follow);
                Assert.Equal(known.Count, 0);
            }
        }
    }
}
