using System;

namespace Topple
{
    /// <summary>Reads one item of a native array. The arrays within the item are lent under `contents`.</summary>
    internal delegate T Reader<T>(IntPtr items, int index, Lease contents);

    /// <summary>A reader for each type that is lent, since C# 7.2 has no pointer to a type parameter.</summary>
    internal static unsafe class Readers
    {
        internal static readonly Reader<byte> Bytes = (items, i, _) => ((byte*)items)[i];
        internal static readonly Reader<int> Indices = (items, i, _) => ((int*)items)[i];
        internal static readonly Reader<Vec2> Vec2s = (items, i, _) => ((Vec2*)items)[i];
        internal static readonly Reader<Vec3> Vec3s = (items, i, _) => ((Vec3*)items)[i];
        internal static readonly Reader<Rgba> Colors = (items, i, _) => ((Rgba*)items)[i];
        internal static readonly Reader<BuildingId> Buildings = (items, i, _) => ((BuildingId*)items)[i];
        internal static readonly Reader<WorldEvent> Events = (items, i, _) => ((WorldEvent*)items)[i];
        internal static readonly Reader<Cue> Cues = (items, i, _) => ((Cue*)items)[i];
        internal static readonly Reader<MovedPiece> MovedPieces = (items, i, _) => ((MovedPiece*)items)[i];
        internal static readonly Reader<Projectile> Projectiles = (items, i, _) => ((Projectile*)items)[i];
        internal static readonly Reader<Impulse> Impulses = (items, i, _) => ((Impulse*)items)[i];
        internal static readonly Reader<ColliderChange> ColliderChanges = (items, i, _) => ((ColliderChange*)items)[i];
        internal static readonly Reader<DrawChange> DrawChanges = (items, i, _) => ((DrawChange*)items)[i];
        internal static readonly Reader<Bone> Bones = (items, i, _) => ((Bone*)items)[i];

        internal static readonly Reader<Convex> Convexes =
            (items, i, contents) => new Convex(((tpConvex*)items)[i], contents);
        internal static readonly Reader<DrawMesh> Meshes =
            (items, i, contents) => new DrawMesh(((tpMesh*)items)[i], contents);
        internal static readonly Reader<Scenery> Sceneries =
            (items, i, contents) => new Scenery(((tpScenery*)items)[i], contents);
        internal static readonly Reader<Lent<byte>> Packets = (items, i, contents) =>
        {
            var packet = ((tpPacket*)items)[i];
            return contents.Lend(packet.bytes, packet.size, Bytes);
        };
    }
}
