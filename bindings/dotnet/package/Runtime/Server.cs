using System;

namespace Topple
{
    /// <summary>
    /// The server's side of replication. Topple gives and takes datagrams, which may be lost, late, repeated or out
    /// of order. Sockets are the host's.
    /// </summary>
    public sealed unsafe class Server
    {
        private readonly Handle handle;
        private readonly Leases leases;

        internal Server(Handle handle, Leases leases)
        {
            this.handle = handle;
            this.leases = leases;
        }

        private tpWorldId Id => new tpWorldId { bits = handle.Bits };

        /// <summary>Adds a client, at any time. It is sent what it has missed.</summary>
        public ClientId AddClient()
        {
            lock (handle)
            {
                Library.Check(Native.tpServer_AddClient(Id, out var client));
                return client;
            }
        }

        public void RemoveClient(ClientId client)
        {
            lock (handle)
            {
                // The client's packets are freed with it.
                leases.PacketBytes.End();
                Library.Check(Native.tpServer_RemoveClient(Id, client));
            }
        }

        /// <summary>
        /// Says where a client looks from, so that what is near it comes first. With null, all buildings count as near.
        /// </summary>
        public void SetViewer(ClientId client, Vec3? viewer)
        {
            lock (handle)
            {
                var point = viewer.GetValueOrDefault();
                Library.Check(Native.tpServer_SetViewer(Id, client, viewer.HasValue ? &point : null));
            }
        }

        /// <summary>Returns the packets that the last step made for a client. Send them before the next step.</summary>
        public Lent<Lent<byte>> GetPackets(ClientId client)
        {
            lock (handle)
            {
                leases.Packets.End();
                Library.Check(Native.tpServer_GetPackets(Id, client, out var items, out var count));
                return leases.Packets.Lend(items, count, Readers.Packets);
            }
        }

        /// <summary>Takes in a packet from a client. A damaged one throws, and changes nothing.</summary>
        public void Receive(ClientId client, byte[] buffer, int offset, int count)
        {
            Arguments.CheckRange(buffer, nameof(buffer), offset, count);
            lock (handle)
            {
                fixed (byte* bytes = buffer)
                {
                    Library.Check(Native.tpServer_Receive(Id, client, bytes + offset, (UIntPtr)count));
                }
            }
        }

#if NETCOREAPP || NETSTANDARD2_1
        /// <summary>Takes in a packet from a client. A damaged one throws, and changes nothing.</summary>
        public void Receive(ClientId client, ReadOnlySpan<byte> packet)
        {
            lock (handle)
            {
                fixed (byte* bytes = packet)
                {
                    Library.Check(Native.tpServer_Receive(Id, client, bytes, (UIntPtr)packet.Length));
                }
            }
        }
#endif
    }
}
