//! The decoders against packets that no server sends.
