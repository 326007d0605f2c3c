using System;
using System.IO;
using System.Linq;
using System.Text;
using System.Threading;
using static Topple.Tests.Samples;

namespace Topple.Tests
{
    internal static class TuningTests
    {
        private static string ToughBrick => File.ReadAllText(PathOf("house/house.tuning.ron"))
            .Replace("break_speed: 6.0", "break_speed: 600.0")
            .Replace("damage_speed: 3.0", "damage_speed: 300.0");

        public static void ATuningFromMemoryChangesWhatBreaks()
        {
            using (var world = Stand(House, out var house))
            {
                Assert.Refused(Result.BadFile, "house.tuning.ron", () => world.SetTuning(house, new byte[] { 40 }));
                world.SetTuning(house, Encoding.UTF8.GetBytes(ToughBrick));
                Assert.That(!ARayBreaksBrick(world));
                world.SetTuning(house, Bytes("house/house.tuning.ron"));
                Assert.That(ARayBreaksBrick(world));
            }
        }

        public static void ASaveInAWatchedFolderChangesWhatBreaks()
        {
            string folder = Directory.CreateDirectory(PathOf($"watched {Guid.NewGuid()}")).FullName;
            using (var world = Stand(House, out _))
            {
                world.WatchTuning(folder);
                File.WriteAllText(Path.Combine(folder, "next"), ToughBrick);
                File.Move(Path.Combine(folder, "next"), Path.Combine(folder, "house.tuning.ron"));
                // The system tells of the change when it likes. The limit only keeps a failure from hanging.
                for (int tries = 0; tries < 6000 && world.ApplyLiveTuning() == 0; tries++)
                {
                    Thread.Sleep(10);
                }
                Assert.That(!ARayBreaksBrick(world));
                world.StopWatchingTuning();
                Assert.Refused(Result.BadArgument, "no folder", () => world.ApplyLiveTuning());
            }
        }

        private static bool ARayBreaksBrick(World world)
        {
            world.Queue(new RayDef(At(-1.1f, 1.6f, 5), At(-1.1f, 1.6f, 0)));
            world.Run(1);
            return world.GetEvents().Any(own => own.Broke);
        }
    }
}
