//! A crowd as bytes: which navmeshes it walks on, and then the crowd on those.

use super::{Crowd, Level};
use crate::block::{checksum, without_checksum};
use crate::wire::{Wire, put, put_bytes, take, take_bytes};
use crate::{ErrorKind, Nav, Result, crowd};

/// Its last byte is the version.
const MAGIC: &[u8; 8] = b"\x89WZON\r\n\x01";

/// The name and the radius of each navmesh, the extents, and the bytes of the crowd in the navmesh's axes.
type Parts<'a> = (Vec<(String, f32)>, Option<[f32; 3]>, &'a [u8]);

impl Crowd {
    /// The whole crowd, with its agents' ids, settings and orders, as bytes that every later version reads.
    /// Store the level's [changes](Nav::changes) with them.
    ///
    /// # Errors
    /// An agent has a filter that is not a [`StandardFilter`](crate::StandardFilter).
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let navmeshes =
            self.navs.iter().map(|it| (it.agent_name().to_owned(), it.agent_size().radius()));
        let mut bytes = MAGIC.to_vec();
        let output = &mut bytes;
        put!(output: Vec::from_iter(navmeshes), self.extents);
        put_bytes(&self.on_mesh.to_bytes()?, output);
        checksum(&bytes).put(&mut bytes);
        Ok(bytes)
    }

    /// Reads what [`Self::to_bytes`] wrote. If `nav` is as it was then, the crowd carries on with the same bits
    /// as the one that was saved, in any process. If not, it does as after a change.
    ///
    /// # Errors
    /// The bytes are damaged or of a later version, or `nav` lacks an agent that the crowd walks as.
    pub fn from_bytes(nav: &Nav, bytes: &[u8]) -> Result<Self> {
        let (navmeshes, extents, on_mesh) = parts(bytes).ok_or_else(|| {
            ErrorKind::InvalidData.because(
                "these bytes are not a stored crowd, are damaged, or are from a later release; \
                 give exactly those that it was saved as",
            )
        })?;
        let navs = navmeshes.into_iter().map(|(name, radius)| {
            let baked = nav.for_agent(&name)?;
            baked.for_radius(radius.max(baked.agent_size().radius()))
        });
        let navs = navs.collect::<Result<Vec<_>>>()?;
        let on_mesh = crowd::Crowd::from_bytes(&Level(&navs), on_mesh)?;
        let mut counts = vec![0; navs.len()];
        on_mesh.agents().for_each(|agent| counts[agent.navmesh()] += 1);
        let tags =
            on_mesh.agents().filter_map(|it| Some((it.settings().tag()?, it.id()))).collect();
        Ok(Self { on_mesh, navs, counts, extents, tags })
    }
}

fn parts(bytes: &[u8]) -> Option<Parts<'_>> {
    let input = &mut without_checksum(bytes)?.strip_prefix(MAGIC)?;
    let parts: Parts<'_> = (take(input).ok()?, take(input).ok()?, take_bytes(input).ok()?);
    (1..=1 << u8::BITS).contains(&parts.0.len()).then_some(parts)
}
