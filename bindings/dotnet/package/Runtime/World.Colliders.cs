// Topple's colliders, for the host's characters to walk on.

namespace Topple
{
    public sealed partial class World
    {
        /// <summary>
        /// Returns the colliders that have come, moved and gone since the last call, in the order to do it in.
        /// </summary>
        public Lent<ColliderChange> UpdateColliders()
        {
            lock (handle)
            {
                leases.Colliders.End();
                Library.Check(Native.tpWorld_UpdateColliders(Id, out var items, out var count));
                return leases.Colliders.Lend(items, count, Readers.ColliderChanges);
            }
        }

        /// <summary>
        /// Returns a collider's shapes, which never change. The array lasts until the next GetShapes or
        /// UpdateColliders.
        /// </summary>
        public Lent<Convex> GetShapes(ColliderId collider)
        {
            lock (handle)
            {
                leases.Shapes.End();
                Library.Check(Native.tpCollider_GetShapes(Id, collider, out var items, out var count));
                return leases.Shapes.Lend(items, count, Readers.Convexes);
            }
        }
    }
}
