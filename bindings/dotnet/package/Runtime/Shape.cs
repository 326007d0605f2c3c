namespace Topple
{
    /// <summary>One shape of a host's body. Its arrays are copied when the body is made.</summary>
    public sealed class Shape
    {
        private tpShapeDef def;
        private Vec3[] points;
        private int[] indices;
        private float[] heights;

        private Shape(ShapeKind kind)
        {
            Library.CheckVersion();
            def = Native.tpDefaultShapeDef();
            def.kind = kind;
        }

        public static Shape Box(Vec3 halfSize)
        {
            var shape = new Shape(ShapeKind.Box);
            shape.def.half_size = halfSize;
            return shape;
        }

        public static Shape Sphere(float radius)
        {
            var shape = new Shape(ShapeKind.Sphere);
            shape.def.radius = radius;
            return shape;
        }

        /// <summary>Makes a capsule about an axis along y. Its caps add to that axis's length.</summary>
        public static Shape Capsule(float radius, float halfHeight) => AlongY(ShapeKind.Capsule, radius, halfHeight);

        /// <summary>Makes a cylinder along y.</summary>
        public static Shape Cylinder(float radius, float halfHeight) => AlongY(ShapeKind.Cylinder, radius, halfHeight);

        /// <summary>Makes the convex hull of some points.</summary>
        public static Shape Hull(Vec3[] points)
        {
            return new Shape(ShapeKind.Hull) { points = Arguments.NotNull(points, nameof(points)) };
        }

        /// <summary>Makes a mesh for a static body, with three indices for each triangle.</summary>
        public static Shape Mesh(Vec3[] points, int[] indices)
        {
            return new Shape(ShapeKind.Mesh)
            {
                points = Arguments.NotNull(points, nameof(points)),
                indices = Arguments.NotNull(indices, nameof(indices)),
            };
        }

        /// <summary>
        /// Makes terrain for a static body, centred on the origin. The heights are in rows from -x and -z, and span
        /// the width along x and the depth along z.
        /// </summary>
        public static Shape Heights(float[] heights, uint columns, float width, float depth)
        {
            var shape = new Shape(ShapeKind.Heights) { heights = Arguments.NotNull(heights, nameof(heights)) };
            shape.def.columns = columns;
            shape.def.half_size = new Vec3(width / 2, 0, depth / 2);
            return shape;
        }

        /// <summary>Returns the same shape at another place on its body.</summary>
        public Shape At(RigidPose pose)
        {
            var shape = (Shape)MemberwiseClone();
            shape.def.pose = pose;
            return shape;
        }

        internal tpShapeDef Pin(Pins pins)
        {
            var pinned = def;
            pinned.points = pins.Add(points, out pinned.point_count);
            pinned.indices = pins.Add(indices, out pinned.index_count);
            pinned.heights = pins.Add(heights, out pinned.height_count);
            return pinned;
        }

        private static Shape AlongY(ShapeKind kind, float radius, float halfHeight)
        {
            var shape = new Shape(kind);
            shape.def.radius = radius;
            shape.def.half_height = halfHeight;
            return shape;
        }
    }
}
