// Changing a building's numbers while the game runs.

using System;

namespace Topple
{
    public sealed unsafe partial class World
    {
        /// <summary>
        /// Changes a building's numbers to those in the content of a NAME.tuning.ron, even in mid-collapse.
        /// </summary>
        public void SetTuning(BuildingId building, byte[] tuning)
        {
            lock (handle)
            {
                fixed (byte* bytes = Arguments.NotNull(tuning, nameof(tuning)))
                {
                    Library.Check(Native.tpBuilding_SetTuning(Id, building, bytes, (UIntPtr)tuning.Length));
                }
            }
        }

        /// <summary>Starts to watch an export's folder for changes of tuning.</summary>
        public void WatchTuning(string folder)
        {
            lock (handle)
            {
                fixed (byte* text = Utf8.Encode(folder, nameof(folder)))
                {
                    Library.Check(Native.tpWorld_WatchTuning(Id, text));
                }
            }
        }

        public void StopWatchingTuning()
        {
            lock (handle)
            {
                Library.Check(Native.tpWorld_WatchTuning(Id, null));
            }
        }

        /// <summary>
        /// Takes in what has been saved in the watched folder, and returns how many kinds of building that has retuned.
        /// Call it before each step. A mistake in a file throws once, with its place, and the old numbers stay.
        /// </summary>
        public int ApplyLiveTuning()
        {
            lock (handle)
            {
                Library.Check(Native.tpWorld_ApplyLiveTuning(Id, out var retuned));
                return (int)retuned;
            }
        }
    }
}
