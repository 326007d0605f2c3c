using System;
using System.Diagnostics;
using static Topple.Tests.Samples;

namespace Topple.Tests
{
    /// <summary>Fells the office, and prints each kind of call's time as a share of the simulation's.</summary>
    internal static class Overhead
    {
        private const int Steps = 18 * 60;

        public static void Print()
        {
            using (var scene = Scene.Read(PathOf("office/scene.ron")))
            using (var world = Stand(scene, out var office))
            {
                var game = new Game();
                game.ReadStep(world);
                game.ReadColliders(world);
                world.Run(30);
                world.QueueRemoval(new BoundingBox(At(-3, 0, -8), At(8, 3.1f, 8)));
                world.QueueRemoval(new BoundingBox(At(2, 3.1f, -8), At(8, 6.5f, 8)));
                var stepping = new Stopwatch();
                var reading = new Stopwatch();
                var colliding = new Stopwatch();
                double simulated = 0;
                for (int step = 30; step < Steps; step++)
                {
                    stepping.Start();
                    world.Step(StepSeconds);
                    stepping.Stop();
                    reading.Start();
                    game.ReadStep(world);
                    reading.Stop();
                    colliding.Start();
                    game.ReadColliders(world);
                    colliding.Stop();
                    simulated += world.GetCounters().StepSeconds;
                }
                float standing = world.GetInfo(office).Standing;
                Console.WriteLine($"The simulation took {simulated:F2} s, and {standing:P0} stands.");
                Console.WriteLine($"Step adds {stepping.Elapsed.TotalSeconds / simulated - 1:P1}.");
                Console.WriteLine(
                    $"Reading {game.Events} events and {game.MovedPieces} moved pieces, with the cues, projectiles " +
                    $"and impulses, adds {reading.Elapsed.TotalSeconds / simulated:P1}.");
                Console.WriteLine(
                    $"Reading {game.ColliderChanges} collider changes and {game.Shapes} shapes " +
                    $"adds {colliding.Elapsed.TotalSeconds / simulated:P1}.");
            }
        }
    }
}
