namespace Topple
{
    /// <summary>
    /// A material, as glTF has them. The colours of the vertices multiply it. Each image is the content of a PNG or
    /// JPEG file, or empty, and lasts until the next UpdateDrawing.
    /// </summary>
    public readonly struct DrawMaterial
    {
        internal unsafe DrawMaterial(tpMaterial material, Lease lease)
        {
            Color = *(Rgba*)material.color;
            Emission = new Rgba { R = material.emission[0], G = material.emission[1], B = material.emission[2], A = 1 };
            Roughness = material.roughness;
            Metalness = material.metalness;
            NormalScale = material.normal_scale;
            Alpha = material.alpha;
            AlphaCutoff = material.alpha_cutoff;
            WrapU = material.wrap_u;
            WrapV = material.wrap_v;
            ColorImage = Lend(material.color_image, lease);
            RoughnessImage = Lend(material.roughness_image, lease);
            NormalImage = Lend(material.normal_image, lease);
            EmissionImage = Lend(material.emission_image, lease);
            IsDoubleSided = material.is_double_sided != 0;
            IsPixelated = material.is_pixelated != 0;
        }

        public Rgba Color { get; }

        public Rgba Emission { get; }

        public float Roughness { get; }

        public float Metalness { get; }

        public float NormalScale { get; }

        public Alpha Alpha { get; }

        public float AlphaCutoff { get; }

        public Wrap WrapU { get; }

        public Wrap WrapV { get; }

        /// <summary>In sRGB.</summary>
        public Lent<byte> ColorImage { get; }

        /// <summary>Its green multiplies the roughness, and its blue the metalness.</summary>
        public Lent<byte> RoughnessImage { get; }

        public Lent<byte> NormalImage { get; }

        /// <summary>In sRGB.</summary>
        public Lent<byte> EmissionImage { get; }

        public bool IsDoubleSided { get; }

        public bool IsPixelated { get; }

        private static Lent<byte> Lend(tpImage image, Lease lease)
        {
            return lease.Lend(image.bytes, image.size, Readers.Bytes);
        }
    }
}
