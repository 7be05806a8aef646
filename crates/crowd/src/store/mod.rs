//! A crowd as bytes: a mark with the version, the state in [postcard]'s encoding, and a checksum.
//!
//! The state is every field that derives `Serialize`, so changing one of those makes a new version.
//! References differ from process to process, and are stored as their polygons' fingerprints.

pub(crate) mod foreign;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_64;
use walkable_detour::{Location, NavMesh, PolyRef};

use crate::links::LinkTraffic;
use crate::planner::Planner;
use crate::roster::Roster;
use crate::{Error, Event, Result};

const MARK: &[u8; 7] = b"\x89WCRW\r\n";
const VERSION: u8 = 1;

#[derive(Serialize, Deserialize)]
pub(crate) struct State {
    /// For each navmesh that the crowd has seen.
    pub(crate) fingerprints: Vec<Option<u64>>,
    pub(crate) search_budget: u64,
    pub(crate) clock: u32,
    pub(crate) roster: Roster,
    pub(crate) planner: Planner,
    pub(crate) links: LinkTraffic,
    pub(crate) events: Vec<Event>,
}

/// Gives another reference for one into the navmesh of a number.
pub(crate) struct Rename<'a>(&'a mut dyn FnMut(usize, PolyRef) -> PolyRef);

impl Rename<'_> {
    pub(crate) fn polygon(&mut self, navmesh: usize, polygon: &mut PolyRef) {
        *polygon = self.0(navmesh, *polygon);
    }

    pub(crate) fn location(&mut self, navmesh: usize, location: &mut Location) {
        *location = Location::new(self.0(navmesh, location.polygon()), location.point());
    }
}

pub(crate) fn damaged(what: impl std::fmt::Display) -> Error {
    Error::data(format_args!(
        "the stored crowd is damaged: {what}; give exactly the bytes that it was saved as"
    ))
}

impl State {
    fn rename(&mut self, mut rename: impl FnMut(usize, PolyRef) -> PolyRef) {
        let rename = &mut Rename(&mut rename);
        self.planner.rename(&self.roster, rename);
        self.links.rename(rename);
        self.roster.agents.iter_mut().for_each(|agent| agent.rename(rename));
    }

    pub(crate) fn into_bytes(mut self, meshes: &[Option<NavMesh>]) -> Result<Vec<u8>> {
        self.rename(|navmesh, id| {
            let polygon = meshes[navmesh].as_ref().and_then(|mesh| mesh.polygon(id).ok());
            polygon.map_or(0, |it| it.fingerprint()).into()
        });
        let mut bytes = postcard::to_extend(&self, [&MARK[..], &[VERSION]].concat())
            .map_err(Error::argument)?;
        bytes.extend(XxHash3_64::oneshot(&bytes).to_le_bytes());
        Ok(bytes)
    }

    /// A polygon that is not in `meshes` gets a stale reference.
    pub(crate) fn from_bytes(bytes: &[u8], meshes: &[&NavMesh]) -> Result<Self> {
        let mut state = Self::decode(bytes)?;
        if meshes.len() < state.fingerprints.len() {
            return Err(Error::argument(format_args!(
                "this crowd walks on {} navmeshes, and was given {}; give all of them",
                state.fingerprints.len(),
                meshes.len()
            )));
        }
        let mut found = BTreeMap::new();
        state.rename(|navmesh, name| {
            found.insert((navmesh, u64::from(name)), PolyRef::from(0));
            name
        });
        for (navmesh, mesh) in meshes.iter().enumerate() {
            for polygon in mesh.polygons().chain(mesh.link_polygons()) {
                found.entry((navmesh, polygon.fingerprint())).and_modify(|id| *id = polygon.id());
            }
        }
        state.rename(|navmesh, name| found[&(navmesh, name.into())]);
        Ok(state)
    }

    fn decode(bytes: &[u8]) -> Result<Self> {
        let content = bytes.strip_prefix(MARK).and_then(<[u8]>::split_first);
        let (&version, _) = content.ok_or_else(|| {
            Error::data("these bytes are not a stored crowd; give those of `to_bytes`")
        })?;
        if version > VERSION {
            return Err(Error::data(format_args!(
                "the crowd is stored in version {version}, and this reads up to {VERSION}; use a later release"
            )));
        }
        let whole = bytes.split_last_chunk().filter(|(content, sum)| {
            cfg!(fuzzing) || XxHash3_64::oneshot(content).to_le_bytes() == **sum
        });
        let content = whole.and_then(|(content, _)| content.get(MARK.len() + 1..));
        let state: Self =
            postcard::from_bytes(content.ok_or_else(|| damaged("its checksum is wrong"))?)
                .map_err(damaged)?;
        let has_navmesh = |navmesh: usize| matches!(state.fingerprints.get(navmesh), Some(Some(_)));
        let is_sound = state.fingerprints.len() <= 1 << u8::BITS
            && state.roster.is_sound()
            && state.planner.is_sound()
            && state
                .roster
                .agents
                .iter()
                .all(|agent| agent.is_sound() && has_navmesh(agent.navmesh()));
        if is_sound { Ok(state) } else { Err(damaged("its parts do not agree")) }
    }
}
