using System.Linq;
using static Topple.Tests.Samples;

namespace Topple.Tests
{
    internal static class StorageTests
    {
        public static void ASaveGivesAnotherWorldTheSameDamage()
        {
            using (var world = Stand(House, out var house))
            using (var later = Stand(House, out var loaded))
            using (var empty = new World())
            {
                world.Breach();
                world.Run(40);
                var save = world.Save();
                later.Load(save);
                Assert.That(!later.GetInfo(loaded).IsIntact);
                Assert.Equal(later.GetInfo(loaded).Standing, world.GetInfo(house).Standing);
                Assert.Equal(later.GetInfo(loaded).PieceCount, world.GetInfo(house).PieceCount);
                Assert.Refused(Result.BadFile, "house", () => empty.Load(save));
            }
        }

        public static void ARecordingHasItsStepsAndEndsOnce()
        {
            using (var world = Stand(House, out _))
            {
                world.StartRecording("Calm");
                world.Run(1);
                var calm = world.StopRecording();
                world.StartRecording("Breach");
                world.Breach();
                world.Run(30);
                var breach = world.StopRecording();
                Assert.That(breach.Length > calm.Length + 1000 && breach.Take(4).SequenceEqual(calm.Take(4)));
                Assert.Refused(Result.BadArgument, "nothing", () => world.StopRecording());
            }
        }
    }
}
