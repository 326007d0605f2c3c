namespace Topple
{
    /// <summary>
    /// Triangles that share a material. Each vertex follows one bone, and every bone's bind pose is the identity. Its
    /// arrays last until the next UpdateDrawing.
    /// </summary>
    public readonly struct DrawMesh
    {
        internal DrawMesh(tpMesh mesh, Lease lease)
        {
            Material = mesh.material;
            Positions = lease.Lend(mesh.positions, mesh.vertex_count, Readers.Vec3s);
            Normals = lease.Lend(mesh.normals, mesh.vertex_count, Readers.Vec3s);
            Uvs = lease.Lend(mesh.uvs, mesh.vertex_count, Readers.Vec2s);
            Colors = lease.Lend(mesh.colors, mesh.vertex_count, Readers.Colors);
            Bones = lease.Lend(mesh.bones, mesh.vertex_count, Readers.Bytes);
            Indices = lease.Lend(mesh.indices, mesh.index_count, Readers.Indices);
        }

        public MaterialId Material { get; }

        public Lent<Vec3> Positions { get; }

        public Lent<Vec3> Normals { get; }

        public Lent<Vec2> Uvs { get; }

        public Lent<Rgba> Colors { get; }

        /// <summary>The bone that each vertex follows.</summary>
        public Lent<byte> Bones { get; }

        /// <summary>Three for each triangle, counter-clockwise from outside.</summary>
        public Lent<int> Indices { get; }
    }
}
