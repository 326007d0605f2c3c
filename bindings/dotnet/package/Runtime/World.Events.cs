// What a step has to tell.

namespace Topple
{
    public sealed partial class World
    {
        /// <summary>Returns what happened in the last step.</summary>
        public Lent<WorldEvent> GetEvents()
        {
            lock (handle)
            {
                leases.Events.End();
                Library.Check(Native.tpWorld_GetEvents(Id, out var items, out var count));
                return leases.Events.Lend(items, count, Readers.Events);
            }
        }

        /// <summary>
        /// Returns the last step's events as a few cues, at a rate that sound and particles can take. Call it after
        /// every step.
        /// </summary>
        public Lent<Cue> GetCues()
        {
            lock (handle)
            {
                leases.Cues.End();
                Library.Check(Native.tpWorld_GetCues(Id, out var items, out var count));
                return leases.Cues.Lend(items, count, Readers.Cues);
            }
        }

        /// <summary>Returns the pieces whose pose or state changed in the last step.</summary>
        public Lent<MovedPiece> GetMovedPieces()
        {
            lock (handle)
            {
                leases.MovedPieces.End();
                Library.Check(Native.tpWorld_GetMovedPieces(Id, out var items, out var count));
                return leases.MovedPieces.Lend(items, count, Readers.MovedPieces);
            }
        }

        /// <summary>Returns the projectiles, oldest first.</summary>
        public Lent<Projectile> GetProjectiles()
        {
            lock (handle)
            {
                leases.Projectiles.End();
                Library.Check(Native.tpWorld_GetProjectiles(Id, out var items, out var count));
                return leases.Projectiles.Lend(items, count, Readers.Projectiles);
            }
        }
    }
}
