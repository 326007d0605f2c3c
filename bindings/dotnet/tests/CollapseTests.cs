using System;
using System.Collections.Generic;
using System.Linq;
using static Topple.Tests.Samples;

namespace Topple.Tests
{
    internal static class CollapseTests
    {
        public static void TheHouseFallsWithTheHashOfPlainRust()
        {
            using (var world = Stand(House, out var house))
            {
                var poses = new Dictionary<uint, MovedPiece>();
                var kinds = new HashSet<EventKind>();
                var cues = new HashSet<CueKind>();
                world.Demolish();
                world.Run(300, () =>
                {
                    kinds.UnionWith(world.GetEvents().Where(own => own.Building == house).Select(own => own.Kind));
                    cues.UnionWith(world.GetCues().Select(cue => cue.Kind));
                    foreach (var moved in world.GetMovedPieces())
                    {
                        poses[moved.Piece] = moved;
                    }
                });
                Assert.Equal($"{world.GetHash():x16}", Variable("TOPPLE_REFERENCE_HASH"));
                var info = world.GetInfo(house);
                Assert.That(info.Standing < 0.5f && !info.IsIntact, info.Standing);
                Assert.That(kinds.Contains(EventKind.Hit) && kinds.Contains(EventKind.Collapsed));
                Assert.That(cues.Contains(CueKind.Break) && cues.Contains(CueKind.Impact));
                var counters = world.GetCounters();
                Assert.That(counters.Steps == 300 && counters.BondsBroken > 100 && poses.Count > 500, poses.Count);
                foreach (var moved in poses.Values.Where(own => own.State == PieceState.Resting))
                {
                    Assert.Near(moved.Pose.Position, world.GetPiece(house, moved.Piece).Pose.Position, 1e-3f);
                }

                world.ClearDebris(Everywhere);
                world.Run(120);
                Assert.That(world.GetCounters().Rubble < counters.Rubble);
                world.ResetBuilding(house);
                world.Run(1);
                Assert.That(world.GetInfo(house).IsIntact);
            }
        }

        public static void EachKindOfDamageIsCreditedToWhoAskedForIt()
        {
            var hits = new Action<World>[]
            {
                world => world.Queue(new ShotDef(At(-1.1f, 1.6f, 5), At(-1.1f, 1.6f, 0)) { By = ulong.MaxValue }),
                world => world.Queue(new BlastDef(At(-1.1f, 1.6f, 3)) { By = ulong.MaxValue, Radius = 0.5f }),
                world => world.Queue(new RayDef(At(-1.1f, 1.6f, 5), At(-1.1f, 1.6f, 0)) { By = ulong.MaxValue }),
                world => world.Queue(
                    new SweepDef(At(-1.1f, 1.4f, 4), At(-1.1f, 1.8f, 4), At(0, 0, -1.5f)) { By = ulong.MaxValue }),
            };
            foreach (var hit in hits)
            {
                using (var world = Stand(House, out var house))
                {
                    var events = new List<WorldEvent>();
                    hit(world);
                    world.Run(6, () => events.AddRange(world.GetEvents()));
                    var broke = events.First(own => own.Kind == EventKind.Hit && own.Broke);
                    Assert.Equal(broke.By, ulong.MaxValue);
                    Assert.Near(broke.At, At(-1.1f, 1.6f, 3), 1);
                }
            }
        }

        public static void AProtectedPartSurvivesAndAReleasedOneFallsAndCanBePushed()
        {
            using (var world = Stand(House, out var house))
            {
                world.Protect(house, "front wall");
                world.Run(1);
                world.Breach();
                world.Run(5);
                Assert.Equal(world.GetStandingOf(house, "front wall"), 1f);
                world.Protect(house, "front wall", false);
                world.Run(1);
                world.Breach();
                world.Run(5);
                Assert.That(world.GetStandingOf(house, "front wall") < 1);

                Assert.That(world.CastRay(At(2.3f, 20, -0.7f), At(2.3f, 0, -0.7f), out var cap));
                world.Release(house, "chimney cap");
                world.Run(2);
                Assert.Equal(world.GetPiece(house, cap.Piece).State, PieceState.Moving);
                world.PushPiece(house, cap.Piece, At(0, 2000, 0));
                world.Run(1);
                Assert.That(world.GetPiece(house, cap.Piece).Velocity.Y > 1);
            }
        }

        public static void SettledDebrisFreesItsBodiesSoonerAndABudgetCapsThem()
        {
            Func<Action<World>, Counters> countersAfter = change =>
            {
                using (var world = Stand(House, out _))
                {
                    change(world);
                    world.Breach();
                    world.Run(150, () => change(world));
                    return world.GetCounters();
                }
            };
            var plain = countersAfter(world => { });
            var settled = countersAfter(world => world.SettleDebris());
            var capped = countersAfter(world => world.SetMostBodies(2));
            Assert.That(settled.Rubble > plain.Rubble, $"{settled.Rubble} {plain.Rubble}");
            Assert.That(capped.Moving < plain.Moving, $"{capped.Moving} {plain.Moving}");
        }

        public static void ASetPiecePlays()
        {
            using (var scene = Scene.Read(PathOf("bridge/scene.ron")))
            using (var world = Stand(scene, out var bridge))
            {
                world.PlaySetPiece(bridge, Bytes("bridge/pier.setpiece"));
                world.Run(180);
                Assert.That(world.GetInfo(bridge).Standing < 0.9f, world.GetInfo(bridge).Standing);
            }
        }

        public static void AFarViewerLowersTheDetail()
        {
            using (var world = Stand(House, out var house))
            {
                var viewers = new[] { At(500, 0, 0), At(5, 0, 0) };
                world.SetViewers(viewers, 1);
                world.Run(5);
                Assert.Equal(world.GetInfo(house).Lod, 2u);
                world.SetViewers(viewers, 2);
                world.Run(5);
                Assert.Equal(world.GetInfo(house).Lod, 0u);
                world.SetViewer(At(100, 0, 0));
                world.Run(5);
                Assert.Equal(world.GetInfo(house).Lod, 1u);
            }
        }
    }
}
