//! What can go wrong between a server and a client.

use crate::data::Name;

/// Why a packet, or what it said, cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each has its message")]
#[non_exhaustive]
pub enum NetError {
    #[error("the packet is damaged, or is not Topple's")]
    Damaged,
    #[error("the packet has {bytes} bytes, and none may have more than {most}")]
    #[non_exhaustive]
    Oversized { bytes: usize, most: usize },
    #[error("the other side speaks version {theirs} of Topple's protocol, and this program version {ours}")]
    #[non_exhaustive]
    OtherProtocol { theirs: u8, ours: u8 },
    #[error("too much has arrived that no step has taken in; step the client")]
    Full,
    #[error("there is no such client; it may have been removed")]
    NoSuchClient,
    #[error("the server's `{name}` is a bake that this client does not have; give both the same export")]
    #[non_exhaustive]
    OtherBake { name: Name },
    #[error("the server sent what cannot be followed: {0}")]
    Unusable(String),
}
