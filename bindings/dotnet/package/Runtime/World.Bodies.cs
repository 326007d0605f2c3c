// The copies of the host's ground, terrain and moving bodies.

namespace Topple
{
    public sealed unsafe partial class World
    {
        /// <summary>
        /// Adds a copy of one of the host's bodies. The copies meet Topple's things, and not each other.
        /// </summary>
        public BodyId CreateBody(BodyDef def, params Shape[] shapes)
        {
            var pinned = new tpShapeDef[Arguments.NotNull(shapes, nameof(shapes)).Length];
            using (var pins = new Pins())
            {
                for (int index = 0; index < pinned.Length; index++)
                {
                    pinned[index] = Arguments.NotNull(shapes[index], nameof(shapes)).Pin(pins);
                }
                def.shapes = pins.Add(pinned, out def.shape_count);
                lock (handle)
                {
                    Library.Check(Native.tpCreateBody(Id, &def, out var body));
                    return body;
                }
            }
        }

        /// <summary>Takes a body away. What lay on it falls.</summary>
        public void DestroyBody(BodyId body)
        {
            lock (handle)
            {
                Library.Check(Native.tpDestroyBody(Id, body));
            }
        }

        /// <summary>Says where a body is now. Call it before each step for each body that has moved.</summary>
        public void MoveBody(BodyId body, BodyState state)
        {
            lock (handle)
            {
                Library.Check(Native.tpBody_Move(Id, body, &state));
            }
        }

        /// <summary>Says where a body is now. A kinematic body breaks nothing on its way there.</summary>
        public void TeleportBody(BodyId body, BodyState state)
        {
            lock (handle)
            {
                Library.Check(Native.tpBody_Teleport(Id, body, &state));
            }
        }

        /// <summary>Returns what the last step did to the bodies. Apply it before the host's own step.</summary>
        public Lent<Impulse> GetImpulses()
        {
            lock (handle)
            {
                leases.Impulses.End();
                Library.Check(Native.tpWorld_GetImpulses(Id, out var items, out var count));
                return leases.Impulses.Lend(items, count, Readers.Impulses);
            }
        }
    }
}
