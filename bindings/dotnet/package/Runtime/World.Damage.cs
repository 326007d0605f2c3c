// What a host can ask of the next step. `by` is any number of the host's for the events to pass on, or 0 for nobody.

using System;

namespace Topple
{
    public sealed unsafe partial class World
    {
        /// <summary>Fires a ball in the next step.</summary>
        public void Queue(ShotDef shot)
        {
            lock (handle)
            {
                Library.Check(Native.tpWorld_QueueShot(Id, &shot));
            }
        }

        /// <summary>Sets off an explosion in the next step.</summary>
        public void Queue(BlastDef blast)
        {
            lock (handle)
            {
                Library.Check(Native.tpWorld_QueueBlast(Id, &blast));
            }
        }

        /// <summary>Hits the first thing along a line in the next step.</summary>
        public void Queue(RayDef ray)
        {
            lock (handle)
            {
                Library.Check(Native.tpWorld_QueueRay(Id, &ray));
            }
        }

        /// <summary>Drags a capsule through buildings in the next step.</summary>
        public void Queue(SweepDef sweep)
        {
            lock (handle)
            {
                Library.Check(Native.tpWorld_QueueSweep(Id, &sweep));
            }
        }

        /// <summary>In the next step, turns the pieces whose centres lie in a box to dust, with no push.</summary>
        public void QueueRemoval(BoundingBox bounds, ulong by = 0)
        {
            lock (handle)
            {
                Library.Check(Native.tpWorld_QueueRemoval(Id, bounds, by));
            }
        }

        /// <summary>In the next step, turns all debris whose centre lies in a box to dust.</summary>
        public void ClearDebris(BoundingBox bounds)
        {
            lock (handle)
            {
                Library.Check(Native.tpWorld_ClearDebris(Id, bounds));
            }
        }

        /// <summary>From the next step, settles all debris that is supported and slow.</summary>
        public void SettleDebris()
        {
            lock (handle)
            {
                Library.Check(Native.tpWorld_SettleDebris(Id));
            }
        }

        /// <summary>
        /// From the next step, makes the parts with this name or tag safe from all damage, or no longer.
        /// </summary>
        public void Protect(BuildingId building, string part, bool isOn = true)
        {
            lock (handle)
            {
                fixed (byte* text = Utf8.Encode(part, nameof(part)))
                {
                    Library.Check(Native.tpBuilding_Protect(Id, building, text, isOn ? (byte)1 : (byte)0));
                }
            }
        }

        /// <summary>In the next step, cuts the parts with this name or tag loose.</summary>
        public void Release(BuildingId building, string part, ulong by = 0)
        {
            lock (handle)
            {
                fixed (byte* text = Utf8.Encode(part, nameof(part)))
                {
                    Library.Check(Native.tpBuilding_Release(Id, building, text, by));
                }
            }
        }

        /// <summary>In the next step, gives an impulse in N·s to the loose body that holds a piece.</summary>
        public void PushPiece(BuildingId building, uint piece, Vec3 impulse)
        {
            lock (handle)
            {
                Library.Check(Native.tpBuilding_PushPiece(Id, building, piece, impulse));
            }
        }

        /// <summary>From the next step, has a building fall as the content of a NAME.setpiece recorded it.</summary>
        public void PlaySetPiece(BuildingId building, byte[] setPiece, ulong by = 0)
        {
            lock (handle)
            {
                fixed (byte* bytes = Arguments.NotNull(setPiece, nameof(setPiece)))
                {
                    Library.Check(Native.tpBuilding_PlaySetPiece(Id, building, bytes, (UIntPtr)setPiece.Length, by));
                }
            }
        }
    }
}
