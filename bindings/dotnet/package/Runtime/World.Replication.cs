// A world's role in a multiplayer game.

using System;

namespace Topple
{
    public sealed unsafe partial class World
    {
        /// <summary>Makes the world a server, which has no clients yet.</summary>
        public Server StartServer(ServerDef def)
        {
            lock (handle)
            {
                leases.PacketBytes.End();
                Library.Check(Native.tpWorld_StartServer(Id, &def));
                return new Server(handle, leases);
            }
        }

        /// <summary>
        /// Makes the world a client's for good: it refuses damage, and follows the server. Call it again for each new
        /// connection. The server can spawn the kinds of building in the scene, and of those that stand in the world.
        /// The picture stays `delaySeconds` behind the newest packet.
        /// </summary>
        public Client StartClient(Scene scene = null, float delaySeconds = 0.1f)
        {
            lock (handle)
            {
                leases.PacketBytes.End();
                Library.Check(Native.tpWorld_StartClient(Id, scene?.Id ?? default(tpSceneId), delaySeconds));
                GC.KeepAlive(scene);
                return new Client(handle, leases);
            }
        }
    }
}
