//! Joins monotone regions into layers: the largest pieces that do not lie over themselves.

use std::collections::{BTreeSet, VecDeque};

use super::overlaps::stacked_regions;
use super::{Label, NO_REGION, is_border, is_region};
use crate::Regions;

#[derive(Clone, Default)]
struct Region {
    spans: usize,
    area: u8,
    reaches_border: bool,
    /// The lowest and highest floor.
    floors: Option<(u16, u16)>,
    /// In the order first met, which decides what a layer takes in.
    neighbors: Vec<Label>,
}

pub(super) fn join(mut regions: Regions<'_>) -> Regions<'_> {
    let found = survey(&regions);
    let stacked = stacked_regions(&regions);
    let least = regions.field.grid.settings.region_min_cells() as usize;
    // A layer goes by the label of its first region.
    let mut layer_of = vec![NO_REGION; found.len()];
    let mut barred_from = vec![NO_REGION; found.len()];
    let mut kept = vec![false; found.len()];
    let mut queue = VecDeque::new();
    for first in 1..found.len() {
        let layer = first as Label;
        let mut spans = 0;
        let mut reaches_border = false;
        let mut take = |region: usize, queue: &mut VecDeque<usize>| {
            if layer_of[region] == NO_REGION
                && barred_from[region] != layer
                && found[region].area == found[first].area
            {
                layer_of[region] = layer;
                stacked[region].iter().for_each(|&other| barred_from[usize::from(other)] = layer);
                queue.push_back(region);
            }
        };
        take(first, &mut queue);
        while let Some(region) = queue.pop_front() {
            spans += found[region].spans;
            reaches_border |= found[region].reaches_border;
            found[region].neighbors.iter().for_each(|&neighbor| take(neighbor.into(), &mut queue));
        }
        // A piece at the border may be part of something large in the next tile.
        kept[first] = spans >= least || reaches_border;
    }
    let mut kept: Vec<bool> = layer_of.iter().map(|&layer| kept[usize::from(layer)]).collect();
    let storey = regions.field.grid.settings.agent_height_cells();
    keep_small_layers_that_matter(&found, least, storey, &mut kept);
    regions.regroup(|label| {
        if kept[usize::from(label)] { layer_of[usize::from(label)] } else { NO_REGION }
    });
    regions
}

/// RecastDemo drops every small layer, and with them narrow spiral stairs, whose turns are each
/// small. Small layers stay here if together they are large, lead on to another storey,
/// or are the only way across.
fn keep_small_layers_that_matter(found: &[Region], least: usize, storey: u32, kept: &mut [bool]) {
    // Connected regions that are all kept, or all small, go by their first label.
    let mut piece_of = vec![0; found.len()];
    let mut small_pieces = Vec::new();
    for first in 1..found.len() {
        if piece_of[first] != 0 {
            continue;
        }
        piece_of[first] = first;
        let mut piece = vec![first];
        let mut next = 0;
        while let Some(&region) = piece.get(next) {
            for neighbor in found[region].neighbors.iter().map(|&label| usize::from(label)) {
                if piece_of[neighbor] == 0 && kept[neighbor] == kept[first] {
                    piece_of[neighbor] = first;
                    piece.push(neighbor);
                }
            }
            next += 1;
        }
        if !kept[first] {
            small_pieces.push(piece);
        }
    }
    let touched = |piece: &[usize]| -> BTreeSet<usize> {
        let neighbors = piece.iter().flat_map(|&region| &found[region].neighbors);
        neighbors
            .map(|&label| piece_of[usize::from(label)])
            .filter(|&other| other != piece[0])
            .collect()
    };
    let is_large =
        |piece: &[usize]| piece.iter().map(|&region| found[region].spans).sum::<usize>() >= least;
    let climbs = |piece: &[usize]| {
        let floors = piece.iter().filter_map(|&region| found[region].floors);
        floors
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
            .is_some_and(|(low, high)| u32::from(high - low) >= storey)
    };
    let matters = |piece: &[usize]| match touched(piece).len() {
        0 => is_large(piece),
        1 => is_large(piece) || climbs(piece),
        _ => true,
    };
    if small_pieces.iter().any(|piece| matters(piece)) {
        // The tile differs from RecastDemo's now in any case, so dead ends, such as a stair's top, stay too.
        let attached =
            small_pieces.iter().filter(|piece| is_large(piece) || !touched(piece).is_empty());
        attached.flatten().for_each(|&region| kept[region] = true);
    }
}

fn survey(regions: &Regions<'_>) -> Vec<Region> {
    let mut found = vec![Region::default(); regions.count + 1];
    for (span, &label) in regions.labels.iter().enumerate().filter(|&(_, &label)| is_region(label))
    {
        let region = &mut found[usize::from(label)];
        let floor = regions.field.floors[span];
        region.floors = Some(
            region.floors.map_or((floor, floor), |(low, high)| (low.min(floor), high.max(floor))),
        );
        (region.spans, region.area) = (region.spans + 1, regions.field.areas[span]);
        for other in regions.field.neighbors(span).map(|neighbor| regions.labels[neighbor]) {
            if other != label {
                region.reaches_border |= is_border(other);
                if is_region(other) && !region.neighbors.contains(&other) {
                    region.neighbors.push(other);
                }
            }
        }
    }
    found
}
