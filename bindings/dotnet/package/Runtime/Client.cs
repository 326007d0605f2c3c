using System;

namespace Topple
{
    /// <summary>A client's side of replication.</summary>
    public sealed unsafe class Client
    {
        private readonly Handle handle;
        private readonly Leases leases;

        internal Client(Handle handle, Leases leases)
        {
            this.handle = handle;
            this.leases = leases;
        }

        private tpWorldId Id => new tpWorldId { bits = handle.Bits };

        /// <summary>Lets the server spawn buildings of one more kind.</summary>
        public void AddBlueprint(Blueprint blueprint)
        {
            lock (handle)
            {
                Library.Check(Native.tpClient_AddBlueprint(Id, Arguments.NotNull(blueprint, nameof(blueprint)).Id));
                GC.KeepAlive(blueprint);
            }
        }

        /// <summary>
        /// Returns the packets that the last step made for the server. Send them before the next step.
        /// </summary>
        public Lent<Lent<byte>> GetPackets()
        {
            lock (handle)
            {
                leases.Packets.End();
                Library.Check(Native.tpClient_GetPackets(Id, out var items, out var count));
                return leases.Packets.Lend(items, count, Readers.Packets);
            }
        }

        /// <summary>Takes in a packet from the server. A damaged one throws, and changes nothing.</summary>
        public void Receive(byte[] buffer, int offset, int count)
        {
            Arguments.CheckRange(buffer, nameof(buffer), offset, count);
            lock (handle)
            {
                fixed (byte* bytes = buffer)
                {
                    Library.Check(Native.tpClient_Receive(Id, bytes + offset, (UIntPtr)count));
                }
            }
        }

#if NETCOREAPP || NETSTANDARD2_1
        /// <summary>Takes in a packet from the server. A damaged one throws, and changes nothing.</summary>
        public void Receive(ReadOnlySpan<byte> packet)
        {
            lock (handle)
            {
                fixed (byte* bytes = packet)
                {
                    Library.Check(Native.tpClient_Receive(Id, bytes, (UIntPtr)packet.Length));
                }
            }
        }
#endif
    }
}
