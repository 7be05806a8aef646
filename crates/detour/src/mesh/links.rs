//! Adds and removes links, and attaches them to the ground.

use std::sync::Arc;

use glam::Vec3;

use super::islands::GraphChange;
use super::link_index::end_boxes;
use super::patch::{Entrance, Home, Patch, Source};
use super::{Holder, NavMesh};
use crate::collections::{Sort, sorted_set};
use crate::filter::Everything;
use crate::geometry::{Bounds, flat};
use crate::query::Fit;
use crate::{Error, ErrorKind, Link, Location, PolyRef, Polygon, Result};

impl NavMesh {
    /// Adds a link of any length, and returns the reference by which paths name it.
    ///
    /// Paths can take it whenever both its ends find ground: now, or when their tiles arrive.
    /// Ids need not be unique, but a generated link is there only once. For several links, [`NavMesh::add_links`] is quicker.
    ///
    /// # Errors
    /// If a number in it is not finite, its radius is negative, or its area is above 63.
    pub fn add_link(&mut self, link: Link) -> Result<PolyRef> {
        Ok(self.insert_links(&[link])?[0])
    }

    /// Adds several links at once.
    ///
    /// # Errors
    /// As [`NavMesh::add_link`]. None is added then.
    pub fn add_links(&mut self, links: impl IntoIterator<Item = Link>) -> Result<()> {
        self.insert_links(&Vec::from_iter(links)).map(drop)
    }

    /// Removes every placed link with this id.
    ///
    /// # Errors
    /// If there is none.
    pub fn remove_link(&mut self, id: u32) -> Result<()> {
        let leaving: Vec<_> = self.links.with_id(id).collect();
        if leaving.is_empty() {
            return Err(Error::new(
                ErrorKind::NotFound,
                format_args!("there is no link with id {id}"),
            ));
        }
        self.remove_link_slots(&leaving);
        Ok(())
    }

    /// The reference of a [generated](Link::is_generated) link with these ends and this kind, if it is there.
    pub fn generated_link(&self, link: &Link) -> Option<PolyRef> {
        Some(self.slots.get(self.links.generated(link)?)?.home.first)
    }

    /// Removes those of these links that are there.
    pub fn remove_links(&mut self, links: impl IntoIterator<Item = PolyRef>) {
        let is_there = |&id: &PolyRef| self.find(id).is_some_and(|it| it.is_link());
        self.remove_link_slots(&Vec::from_iter(
            links.into_iter().filter(is_there).map(PolyRef::slot),
        ));
    }

    /// The placed links in the order in which they were added, and then the generated ones.
    pub fn links(&self) -> impl Iterator<Item = &Link> {
        self.link_polygons().filter_map(|polygon| polygon.link())
    }

    /// The links as paths and filters see them, which also tells where they are attached.
    pub fn link_polygons(&self) -> impl Iterator<Item = Polygon<'_>> {
        self.links.all().flat_map(|slot| self.slot_polygons(slot))
    }

    /// Those of [`NavMesh::link_polygons`] that have this id, without a look at the others.
    pub fn link_polygons_with_id(&self, id: u32) -> impl Iterator<Item = Polygon<'_>> {
        self.links.with_id(id).flat_map(|slot| self.slot_polygons(slot))
    }

    /// The first link with this id, if there is one.
    pub fn link(&self, id: u32) -> Option<&Link> {
        self.link_polygons_with_id(id).find_map(|polygon| polygon.link())
    }

    /// [`NavMesh::add_links`], with their references.
    #[doc(hidden)]
    pub fn insert_links(&mut self, links: &[Link]) -> Result<Vec<PolyRef>> {
        links.iter().try_for_each(Link::check)?;
        self.check_room(links.len())?;
        if links.is_empty() {
            return Ok(Vec::new());
        }
        let mut change = self.begin_change();
        let placed: Vec<_> = links.iter().map(|&link| self.place_link(link)).collect();
        self.attach_links(&Vec::from_iter(placed.iter().map(|id| id.slot())), &mut change);
        self.end_change(change);
        Ok(placed)
    }

    /// Gives a link a slot, not yet attached.
    fn place_link(&mut self, link: Link) -> PolyRef {
        if let Some(same) = self.generated_link(&link) {
            return same;
        }
        let shape = link.digest();
        self.record(shape.with(link.flags()).with(link.area()));
        let (first, first_node) = self.slots.reserve(1, shape.finish());
        self.census.count(Holder::Link, &[link.surface()], 1);
        let serial = self.links.push(&self.grid, &link, first.slot());
        let home = Home { first, first_node, components: Arc::default(), serial };
        self.slots.put(Patch::pending(home, Source::Link(link, None)));
        first
    }

    pub(super) fn remove_link_slots(&mut self, leaving: &[usize]) {
        if leaving.is_empty() {
            return;
        }
        let mut change = self.begin_change();
        let mut moves = Moves::default();
        for &slot in leaving {
            let Some(patch) = self.vacate(slot, &mut change) else { continue };
            let Some((link, _)) = patch.link() else { continue };
            self.census.count(Holder::Link, &[link.surface()], -1);
            self.links.remove(&self.grid, link, patch.home.serial);
            moves.leave(&patch);
        }
        self.move_entrances(moves, &mut change);
        self.end_change(change);
    }

    /// The slots of the links with an end that may find its ground in one of these boxes.
    pub(super) fn links_near(&self, areas: &[Bounds]) -> Vec<usize> {
        let mut near = Vec::with_capacity(32);
        for area in areas.iter().filter(|_| self.links.len() > 0) {
            let reaches = |&slot: &usize| {
                let link = self.slots.get(slot).and_then(Patch::link);
                link.is_some_and(|(link, _)| {
                    end_boxes(&self.grid, link).iter().any(|end| end.overlaps(area))
                })
            };
            near.extend(self.links.near(&self.grid, area).into_iter().filter(reaches));
        }
        sorted_set(near)
    }

    /// Finds the ground for these links again, and joins the tiles that they leave or land on.
    pub(super) fn attach_links(&mut self, slots: &[usize], change: &mut GraphChange) {
        let mut moves = Moves::default();
        for &slot in slots {
            let Some(old) = self.slots.get(slot) else { continue };
            let Some((&link, old_anchors)) = old.link() else { continue };
            let [start, end] = link.ends.map(|end| self.anchor(end, link.radius()));
            let anchors = start.zip(end).map(Into::into);
            if anchors != old_anchors || old.polygons.is_empty() {
                let patch = self.join_link(old.home.clone(), link, anchors);
                moves.leave(old);
                entrances_of(&patch).for_each(|entrance| moves.arrive(entrance));
                self.set_patch(patch, change);
            }
        }
        self.move_entrances(moves, change);
    }

    fn move_entrances(&mut self, mut moves: Moves, change: &mut GraphChange) {
        moves.0.order_by_key(|&(slot, _)| slot);
        for on_tile in moves.0.chunk_by(|a, b| a.0 == b.0) {
            let edit = |entrances: &mut Vec<Entrance>| {
                let mut leaving = Vec::new();
                let mut arriving = Vec::new();
                for &(_, step) in on_tile {
                    match step {
                        Move::Leave(link) => leaving.push(link),
                        Move::Arrive(entrance) => arriving.push(entrance),
                    }
                }
                leaving.order_by(Ord::cmp);
                entrances.retain(|entrance| leaving.binary_search(&entrance.link).is_err());
                entrances.append(&mut arriving);
                entrances.order_by_key(|entrance| {
                    (entrance.at.polygon.index(), entrance.serial, !entrance.is_start)
                });
            };
            self.rejoin_tile(on_tile[0].0, edit, change);
        }
    }

    fn anchor(&self, end: Vec3, radius: f32) -> Option<Location> {
        let reach = radius + self.grid.tolerance_at(end);
        let area = Bounds::around(end, Vec3::new(reach, f32::MAX, reach));
        let mut rise = 0.0_f32;
        self.for_each_tile(&area, |_, tile| {
            if tile.shape.bounds.overlaps(&area) {
                // Detour's search box grows by up to two cells when it is rounded for its tree.
                rise = rise.max(tile.agent_size().climb() + 2.0 * tile.cell_size());
            }
        });
        let extents = Vec3::new(radius, rise, radius);
        let found = self.find_nearest(end, extents, Fit::Polygon, &Everything)?;
        (flat(found.point).distance(flat(end)) <= f64::from(reach)).then_some(found)
    }
}

fn entrances_of(link: &Patch) -> impl Iterator<Item = Entrance> {
    let ends = link.link().and_then(|(_, anchors)| anchors).into_iter().flatten();
    ends.zip([true, false]).map(|(at, is_start)| Entrance {
        at,
        link: link.home.first,
        serial: link.home.serial,
        is_start,
    })
}

/// Each with the slot of the tile that it happens on.
#[derive(Default)]
struct Moves(Vec<(usize, Move)>);

#[derive(Clone, Copy)]
enum Move {
    Leave(PolyRef),
    Arrive(Entrance),
}

impl Moves {
    fn leave(&mut self, link: &Patch) {
        let ends = link.link().and_then(|(_, anchors)| anchors).into_iter().flatten();
        for end in ends {
            self.0.push((end.polygon.slot(), Move::Leave(link.home.first)));
        }
    }

    fn arrive(&mut self, entrance: Entrance) {
        self.0.push((entrance.at.polygon.slot(), Move::Arrive(entrance)));
    }
}
