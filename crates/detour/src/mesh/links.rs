//! Adds and removes links, and attaches them to the ground.

use glam::Vec3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::NavMesh;
use super::join::Entrance;
use super::patch::Source;
use crate::filter::Everything;
use crate::geometry::{Bounds, flat};
use crate::query::Fit;
use crate::{Error, ErrorKind, Link, Location, PolyRef, Polygon, Result};

impl NavMesh {
    /// Adds a link of any length, and returns the reference by which paths name it.
    ///
    /// Paths can take it whenever both its ends find ground: now, or when their tiles arrive.
    /// Ids need not be unique. For several links, [`NavMesh::add_links`] is quicker.
    ///
    /// # Errors
    /// If a number in it is not finite, its radius is negative, or its area is above 63.
    pub fn add_link(&mut self, link: Link) -> Result<PolyRef> {
        self.add_links([link])?;
        Ok(self.first_polygon(self.link_slots[self.link_slots.len() - 1]))
    }

    /// Adds several links at once.
    ///
    /// # Errors
    /// As [`NavMesh::add_link`]. None is added then.
    pub fn add_links(&mut self, links: impl IntoIterator<Item = Link>) -> Result<()> {
        let links: Vec<_> = links.into_iter().collect();
        links.iter().try_for_each(Link::check)?;
        self.check_room(links.len())?;
        if !links.is_empty() {
            self.clock += 1;
            let slots: Vec<_> =
                links.into_iter().map(|link| self.occupy(Source::Link(link, None))).collect();
            self.link_slots.extend(&slots);
            self.attach_links(&slots, Vec::new());
            self.recount();
        }
        Ok(())
    }

    /// Removes every link with this id.
    ///
    /// # Errors
    /// If there is none.
    pub fn remove_link(&mut self, id: u32) -> Result<()> {
        let leaving = self
            .link_polygons()
            .filter(|polygon| polygon.link().is_some_and(|link| link.id() == id));
        let leaving: Vec<_> = leaving.map(|polygon| polygon.id.slot()).collect();
        if leaving.is_empty() {
            return Err(Error::new(
                ErrorKind::NotFound,
                format_args!("there is no link with id {id}"),
            ));
        }
        self.remove_link_slots(&leaving);
        Ok(())
    }

    /// The links, in the order in which they were added.
    pub fn links(&self) -> impl Iterator<Item = &Link> {
        self.link_polygons().filter_map(|polygon| polygon.link())
    }

    /// The links as paths and filters see them, which also tells where they are attached.
    pub fn link_polygons(&self) -> impl Iterator<Item = Polygon<'_>> {
        self.link_slots.iter().flat_map(|&slot| self.slot_polygons(slot))
    }

    /// The first link with this id, if there is one.
    pub fn link(&self, id: u32) -> Option<&Link> {
        self.links().find(|link| link.id() == id)
    }

    pub(super) fn remove_link_slots(&mut self, leaving: &[usize]) {
        if leaving.is_empty() {
            return;
        }
        self.clock += 1;
        let tiles = leaving.iter().flat_map(|&slot| self.tiles_under(slot)).collect();
        leaving.iter().for_each(|&slot| self.vacate(slot));
        self.link_slots.retain(|&slot| self.slots[slot].patch.link().is_some());
        self.attach_links(&[], tiles);
        self.recount();
    }

    /// The links with an end that may find its ground in one of these columns.
    pub(super) fn links_near(&self, columns: &FxHashSet<[i32; 2]>) -> Vec<usize> {
        let is_near = |end: Vec3, radius: f32| {
            let [first, last] =
                self.index.columns_in(&self.grid, &Bounds::around(end, Vec3::splat(radius)));
            let is_wide = first[0].abs_diff(last[0]).max(first[1].abs_diff(last[1])) > 2;
            is_wide
                || (first[0]..=last[0])
                    .any(|x| (first[1]..=last[1]).any(|z| columns.contains(&[x, z])))
        };
        let affected = |&slot: &usize| {
            self.slots[slot].patch.link().is_some_and(|(link, anchors)| {
                anchors.iter().flatten().any(|anchor| self.find(anchor.polygon).is_none())
                    || link.ends.iter().any(|&end| is_near(end, link.radius()))
            })
        };
        self.link_slots.iter().copied().filter(affected).collect()
    }

    /// Finds the ground for these links again. The tiles that they leave or land on, and those
    /// in `tiles`, get their entrances anew.
    pub(super) fn attach_links(&mut self, links: &[usize], mut tiles: Vec<usize>) {
        for &slot in links {
            let Some((&link, _)) = self.slots[slot].patch.link() else { continue };
            tiles.extend(self.tiles_under(slot));
            let [start, end] = link.ends.map(|end| self.anchor(end, link.radius()));
            self.set_patch(slot, self.join_link(link, start.zip(end).map(Into::into)));
            tiles.extend(self.tiles_under(slot));
        }
        if tiles.is_empty() {
            return;
        }
        let mut entrances: FxHashMap<usize, Vec<Entrance>> =
            tiles.into_iter().map(|slot| (slot, Vec::new())).collect();
        for entrance in self.link_polygons().flat_map(entrances_of) {
            entrances.entry(entrance.at.polygon.slot()).and_modify(|list| list.push(entrance));
        }
        for (slot, mut list) in entrances {
            list.sort_by_key(|entrance| entrance.at.polygon.index());
            self.rejoin_tile(slot, &list);
        }
    }

    pub(super) fn rejoin_tile(&mut self, slot: usize, entrances: &[Entrance]) {
        if let Some(tile) = self.slots[slot].patch.tile() {
            self.set_patch(slot, self.join_tile(slot, tile, entrances));
        }
    }

    fn anchor(&self, end: Vec3, radius: f32) -> Option<Location> {
        let found = self.find_nearest(
            end,
            Vec3::new(radius, self.index.link_reach, radius),
            Fit::Polygon,
            &Everything,
        )?;
        (flat(found.point).distance(flat(end)) <= f64::from(radius + self.index.tolerance))
            .then_some(found)
    }

    /// The slots of the tiles that the link in `slot` is attached to.
    fn tiles_under(&self, slot: usize) -> impl Iterator<Item = usize> + use<> {
        let anchors = self.slots[slot].patch.link().and_then(|(_, anchors)| anchors);
        anchors.into_iter().flatten().map(|anchor| anchor.polygon.slot())
    }
}

/// A link can be entered at the end opposite each of its exits.
fn entrances_of(link: Polygon<'_>) -> impl Iterator<Item = Entrance> {
    let placed =
        link.link_ends().and_then(|ends| Some((ends, link.mesh.tile_of(ends[0].polygon)?.coord())));
    placed.into_iter().flat_map(move |(ends, owner)| {
        (0..link.exits().len()).map(move |end| Entrance {
            at: ends[end],
            link: link.id,
            owner,
            is_start: end == 0,
        })
    })
}
