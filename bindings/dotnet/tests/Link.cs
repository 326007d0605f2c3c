namespace Topple.Tests
{
    /// <summary>Carries packets between a server and one client, and loses every seventh.</summary>
    internal sealed class Link
    {
        // A game's own header would come before this.
        private const int Offset = 3;

        private readonly byte[] buffer = new byte[2048];
        private readonly Server server;
        private readonly Client client;

        public Link(Server server, Client client)
        {
            this.server = server;
            this.client = client;
            Id = server.AddClient();
        }

        public ClientId Id { get; }

        public int Sent { get; private set; }

        public int Answered { get; private set; }

        public void Carry()
        {
            foreach (var packet in server.GetPackets(Id))
            {
                packet.CopyTo(buffer, Offset);
                if (++Sent % 7 != 0)
                {
                    client.Receive(buffer, Offset, packet.Count);
                }
            }
            foreach (var packet in client.GetPackets())
            {
                packet.CopyTo(buffer, Offset);
                if (++Answered % 7 != 0)
                {
                    server.Receive(Id, buffer, Offset, packet.Count);
                }
            }
        }
    }
}
