//! The units that models are made in.

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Unit {
    M,
    Cm,
    Mm,
    In,
    Ft,
}

impl Unit {
    pub const ALL: [Self; 5] = [Self::M, Self::Cm, Self::Mm, Self::In, Self::Ft];

    pub fn metres(self) -> f64 {
        match self {
            Self::M => 1.0,
            Self::Cm => 0.01,
            Self::Mm => 0.001,
            Self::In => 0.0254,
            Self::Ft => 0.3048,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::M => "Metres",
            Self::Cm => "Centimetres",
            Self::Mm => "Millimetres",
            Self::In => "Inches",
            Self::Ft => "Feet",
        }
    }
}
