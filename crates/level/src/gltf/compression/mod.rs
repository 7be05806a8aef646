//! Meshes that are compressed with Draco or meshopt.

#[cfg(feature = "gltf-compression")]
pub(super) mod draco;
#[cfg(feature = "gltf-compression")]
pub(super) mod meshopt;

use crate::error::{Error, ErrorKind, Result};

pub(super) const DRACO: &str = "KHR_draco_mesh_compression";
pub(super) const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

/// Fails unless this build reads the extension.
pub(super) fn require(extension: &str) -> Result<()> {
    if cfg!(feature = "gltf-compression") {
        return Ok(());
    }
    let name = if extension == DRACO { "Draco" } else { "meshopt" };
    Err(Error::new(
        ErrorKind::Unsupported,
        format!(
            "the geometry is compressed with {name} ({extension}), which this build does not read"
        ),
        "turn on the feature `gltf-compression`, or export the level with compression turned off",
    ))
}
