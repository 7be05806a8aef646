//! Joins monotone regions into layers: the largest pieces that do not lie over themselves.

use std::collections::VecDeque;

use super::overlaps::stacked_regions;
use super::{Label, NO_REGION, is_border, is_region};
use crate::Regions;

#[derive(Clone, Default)]
struct Region {
    spans: usize,
    area: u8,
    reaches_border: bool,
    /// In the order first met, which decides what a layer takes in.
    neighbors: Vec<Label>,
}

pub(super) fn join(mut regions: Regions<'_>) -> Regions<'_> {
    let (found, stacked) = (survey(&regions), stacked_regions(&regions));
    let least = regions.field.grid.settings.region_min_cells() as usize;
    // A layer goes by the label of its first region.
    let (mut layer_of, mut barred_from) =
        (vec![NO_REGION; found.len()], vec![NO_REGION; found.len()]);
    let (mut kept, mut queue) = (vec![false; found.len()], VecDeque::new());
    for first in 1..found.len() {
        let (layer, mut spans, mut reaches_border) = (first as Label, 0, false);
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
    keep_small_layers_that_matter(&found, least, &mut kept);
    regions.regroup(|label| if kept[usize::from(label)] { layer_of[usize::from(label)] } else { NO_REGION });
    regions
}

/// RecastDemo drops every small layer, and with them narrow spiral stairs, whose turns are each
/// small. Small layers stay here if together they are large, or if they are the only way across.
fn keep_small_layers_that_matter(found: &[Region], least: usize, kept: &mut [bool]) {
    // Connected regions that are all kept, or all small, go by their first label.
    let (mut piece_of, mut small_pieces) = (vec![0; found.len()], Vec::new());
    for first in 1..found.len() {
        if piece_of[first] != 0 {
            continue;
        }
        piece_of[first] = first;
        let (mut piece, mut next) = (vec![first], 0);
        while let Some(&region) = piece.get(next) {
            for neighbor in found[region].neighbors.iter().map(|&label| usize::from(label)) {
                if piece_of[neighbor] == 0 && kept[neighbor] == kept[first] {
                    piece_of[neighbor] = first;
                    piece.push(neighbor);
                }
            }
            next += 1;
        }
        small_pieces.extend((!kept[first]).then_some(piece));
    }
    for piece in small_pieces {
        let neighbors = piece.iter().flat_map(|&region| &found[region].neighbors);
        let mut touched = neighbors.map(|&label| piece_of[usize::from(label)]).filter(|&other| other != piece[0]);
        let bridges = touched.next().is_some_and(|one| touched.any(|other| other != one));
        if bridges || piece.iter().map(|&region| found[region].spans).sum::<usize>() >= least {
            piece.iter().for_each(|&region| kept[region] = true);
        }
    }
}

fn survey(regions: &Regions<'_>) -> Vec<Region> {
    let mut found = vec![Region::default(); regions.count + 1];
    for (span, &label) in regions.labels.iter().enumerate().filter(|&(_, &label)| is_region(label))
    {
        let region = &mut found[usize::from(label)];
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
