//! Colours.

/// An sRGB-encoded colour, as a colour picker shows it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Srgb(pub [u8; 3]);

impl Srgb {
    /// Returns four bytes that a shader reads as a `vec4` in 0..=1.
    pub(crate) fn with_alpha(self, alpha: f32) -> [u8; 4] {
        let [red, green, blue] = self.0;
        [red, green, blue, (unit(alpha) * 255.0).round() as u8]
    }
}

/// An overlay colour, mixed over a piece's own. It also makes glass more opaque.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tint {
    /// What a sunlit face shows at full strength.
    pub color: Srgb,
    /// How much of the colour is mixed in, from 0 to 1.
    pub strength: f32,
}

/// Clamps to 0..=1, taking NaN as 0.
pub(crate) fn unit(value: f32) -> f32 {
    if value > 0.0 { value.min(1.0) } else { 0.0 }
}
