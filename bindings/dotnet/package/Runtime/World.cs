using System;

namespace Topple
{
    /// <summary>
    /// Buildings, their debris and copies of the host's bodies. Any thread may use a world, and calls to one world
    /// take turns.
    /// </summary>
    public sealed unsafe partial class World : IDisposable
    {
        private readonly Handle handle;
        private readonly Leases leases;

        /// <summary>Makes an empty world, with the budgets, LOD distances and lifecycle of any scene given.</summary>
        public World(Scene scene = null) : this(WorldDef.Default, scene)
        {
        }

        public World(WorldDef def, Scene scene = null)
        {
            Library.CheckVersion();
            def.scene = scene?.Id ?? default(tpSceneId);
            Library.Check(Native.tpCreateWorld(&def, out var id));
            GC.KeepAlive(scene);
            handle = new Handle(nameof(World), id.bits, bits => Native.tpDestroyWorld(new tpWorldId { bits = bits }));
            leases = new Leases(handle);
        }

        private tpWorldId Id => new tpWorldId { bits = handle.Bits };

        /// <summary>
        /// Takes a step of 0.001 to 0.1 seconds, or of none for a pause. The editor's are 1/60. If it throws with
        /// Result.Network, the step has been taken, and this client cannot follow its server.
        /// </summary>
        public void Step(float seconds)
        {
            lock (handle)
            {
                leases.PacketBytes.End();
                Library.Check(Native.tpWorld_Step(Id, seconds));
            }
        }

        /// <summary>
        /// Sets the points that the level of detail is measured from, which are the array's first `count`. With none,
        /// everything has full detail.
        /// </summary>
        public void SetViewers(Vec3[] viewers, int count)
        {
            Arguments.CheckRange(viewers, nameof(viewers), 0, count);
            lock (handle)
            {
                fixed (Vec3* first = viewers)
                {
                    Library.Check(Native.tpWorld_SetViewers(Id, first, (UIntPtr)count));
                }
            }
        }

        /// <summary>Sets the one point that the level of detail is measured from.</summary>
        public void SetViewer(Vec3 viewer)
        {
            lock (handle)
            {
                Library.Check(Native.tpWorld_SetViewers(Id, &viewer, (UIntPtr)1));
            }
        }

        /// <summary>
        /// Changes the most debris bodies that can move at once. Those beyond a lowered budget stay until they rest.
        /// </summary>
        public void SetMostBodies(uint bodies)
        {
            lock (handle)
            {
                Library.Check(Native.tpWorld_SetMostBodies(Id, bodies));
            }
        }

        /// <summary>Returns one number for the whole state. The same calls give the same in every binding.</summary>
        public ulong GetHash()
        {
            lock (handle)
            {
                Library.Check(Native.tpWorld_GetHash(Id, out var hash));
                return hash;
            }
        }

        public Counters GetCounters()
        {
            lock (handle)
            {
                Library.Check(Native.tpWorld_GetCounters(Id, out var counters));
                return counters;
            }
        }

        /// <summary>Destroys the world, with all that is in it and all that it has lent.</summary>
        public void Dispose() => handle.Dispose();
    }
}
