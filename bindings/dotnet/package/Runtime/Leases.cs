namespace Topple
{
    /// <summary>A lease for each buffer that a world lends from.</summary>
    internal sealed class Leases
    {
        internal readonly Lease Buildings;
        internal readonly Lease Events;
        internal readonly Lease Cues;
        internal readonly Lease MovedPieces;
        internal readonly Lease Projectiles;
        internal readonly Lease Impulses;
        internal readonly Lease Colliders;
        internal readonly Lease Shapes;
        internal readonly Lease Drawing;
        internal readonly Lease Meshes;
        internal readonly Lease Bones;
        internal readonly Lease PacketBytes;
        internal readonly Lease Packets;

        internal Leases(Handle world)
        {
            Buildings = new Lease(world, "GetBuildings or SpawnScene");
            Events = new Lease(world, "GetEvents");
            Cues = new Lease(world, "GetCues");
            MovedPieces = new Lease(world, "GetMovedPieces");
            Projectiles = new Lease(world, "GetProjectiles");
            Impulses = new Lease(world, "GetImpulses");
            Colliders = new Lease(world, "UpdateColliders");
            Shapes = new Lease(world, "GetShapes", Colliders);
            Drawing = new Lease(world, "UpdateDrawing");
            Meshes = new Lease(world, "GetModel", Drawing);
            Bones = new Lease(world, "GetBatch");
            PacketBytes = new Lease(world, "Step, RemoveClient, StartServer or StartClient");
            Packets = new Lease(world, "GetPackets", PacketBytes);
        }
    }
}
