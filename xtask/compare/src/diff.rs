//! The microscope: finds the first stage at which Walkable and the C++ differ.
//!
//! The packaged C++ predates a change to the ledge filter, so that one filter is left out of the
//! comparison, and the C++ goes on from our verdicts on the ledges.

use std::collections::HashMap;
use std::fmt::Debug;

use anyhow::{Context, Result, bail};
use walkable_recast::{self as recast, CompactHeightfield, Heightfield, OpenSpan, Side};

use crate::cpp;
use crate::scene::Scene;

/// Compares every stage of every tile, and returns the number of tiles that Walkable repairs.
/// Those are meant to differ from the partition on. The first other difference is the error.
pub fn same_stages(scene: &Scene) -> Result<usize> {
    let ours = scene.baker()?;
    let theirs = cpp::Baker::new(scene);
    let mut repaired = 0;
    for tile in scene.layout.tiles() {
        let sound = same_tile(&ours, &theirs, tile).with_context(|| format!("tile {tile:?}"))?;
        repaired += usize::from(!sound);
    }
    Ok(repaired)
}

fn same_tile(ours: &recast::Baker<'_>, theirs: &cpp::Baker<'_>, tile: [u32; 2]) -> Result<bool> {
    let (mut open, mut their_open) =
        same_voxels(ours.rasterize(tile, &mut Default::default())?, theirs)?;
    let sides = [Side::NegativeX, Side::PositiveZ, Side::PositiveX, Side::NegativeZ];
    same(
        "compact ([x, z, floor], connected to [-x, +z, +x, -z])",
        open.spans().map(|span| (place(span), sides.map(|side| span.is_connected(side)))),
        their_open.records().map(|span| (span.place, span.connected)),
    )?;
    open.erode();
    theirs.recast.erode(&mut their_open)?;
    same(
        "eroded ([x, z, floor], area)",
        open.spans().map(|span| (place(span), span.area.into())),
        their_open.records().map(|span| (span.place, span.area)),
    )?;
    let sound = open.mesh()?.repair().is_none();
    if sound {
        same_meshes(&open, their_open, &theirs.recast)?;
    }
    Ok(sound)
}

fn same_voxels(
    mut solid: Heightfield,
    theirs: &cpp::Baker<'_>,
) -> Result<(CompactHeightfield, cpp::Open)> {
    let mut their_solid = theirs.rasterize(solid.grid())?;
    same("rasterized [x, z, bottom, top, area]", solid_records(&solid), their_solid.records())?;
    let mut partly = solid.clone();
    partly.filter_low_obstacles();
    partly.filter_low_ceilings();
    theirs.recast.filter(&mut their_solid, false);
    same("filtered [x, z, bottom, top, area]", solid_records(&partly), their_solid.records())?;
    solid.filter();
    their_solid.set_areas(solid.spans().map(|span| span.area));
    Ok((solid.compact()?, theirs.recast.compact(their_solid)?))
}

fn same_meshes(
    open: &CompactHeightfield,
    mut their_open: cpp::Open,
    theirs: &cpp::Recast<'_>,
) -> Result<()> {
    let distances = open.distance_field();
    theirs.watershed(&mut their_open, open.grid())?;
    same(
        "distance ([x, z, floor], distance)",
        distances.spans().map(|(span, distance)| (place(span), distance)),
        their_open.records().map(|span| (span.place, span.distance)),
    )?;
    let regions = distances.watershed()?;
    let [mut names, mut their_names] = [RegionNames::default(), RegionNames::default()];
    same(
        "regions ([x, z, floor], region)",
        regions.spans().map(|(span, region)| (place(span), names.of(region.unwrap_or(0)))),
        their_open.records().map(|span| (span.place, their_names.of(span.region))),
    )?;
    let contours = regions.contours()?;
    let their_contours = theirs.contours(&their_open)?;
    let corners =
        contours.iter().flat_map(|contour| contour.vertices().map(|at| (contour.region(), at)));
    same(
        "contours (region, [x, y, z])",
        corners.map(|(region, at)| (names.of(region), at)),
        their_contours.records().map(|[region, x, y, z]| (their_names.of(region), [x, y, z])),
    )?;
    let mesh = contours.poly_mesh()?;
    let their_mesh = theirs.poly_mesh(&their_contours)?;
    same("polygons [polygon, x, y, z]", polygon_records(&mesh), their_mesh.records())?;
    let detail = mesh.detail_mesh(&regions)?;
    let their_detail = theirs.detail_mesh(&their_mesh, &their_open)?;
    same("detail (polygon, triangle)", detail_records(&detail), their_detail.records())
}

/// Numbers regions in the order that they are met. The C++ spends four numbers on a tile's borders.
#[derive(Default)]
struct RegionNames(HashMap<u32, usize>);

impl RegionNames {
    fn of(&mut self, region: u32) -> usize {
        let next = self.0.len() + 1;
        if region == 0 { 0 } else { *self.0.entry(region).or_insert(next) }
    }
}

fn place(span: OpenSpan) -> [u32; 3] {
    [span.x, span.z, span.floor]
}

fn solid_records(solid: &Heightfield) -> impl Iterator<Item = [u32; 5]> {
    solid.spans().map(|span| [span.x, span.z, span.bottom, span.top, span.area.into()])
}

fn polygon_records(mesh: &recast::PolyMesh) -> impl Iterator<Item = [u32; 4]> {
    let vertices: Vec<_> = mesh.vertices().collect();
    let corners = (0..)
        .zip(mesh.polygons())
        .flat_map(|(number, polygon)| polygon.vertices().map(move |vertex| (number, vertex)));
    corners.map(move |(number, vertex)| {
        let [x, y, z] = vertices[vertex as usize];
        [number, x, y, z]
    })
}

fn detail_records(detail: &recast::DetailMesh) -> impl Iterator<Item = (u32, [[f32; 3]; 3])> {
    (0..).zip(detail.polygons()).flat_map(|(number, polygon)| {
        let vertices: Vec<_> = polygon.vertices().collect();
        let corner = move |at: u8| vertices[usize::from(at)];
        polygon.triangles().map(move |triangle| (number, triangle.vertices.map(&corner)))
    })
}

fn same<T: Debug + PartialEq>(
    stage: &str,
    mut ours: impl Iterator<Item = T>,
    mut theirs: impl Iterator<Item = T>,
) -> Result<()> {
    let show = |record: Option<T>| record.map_or("no more".into(), |record| format!("{record:?}"));
    let pairs = std::iter::repeat_with(|| (ours.next(), theirs.next()));
    let mut pairs = pairs.take_while(|pair| *pair != (None, None)).enumerate();
    if let Some((number, (ours, theirs))) = pairs.find(|(_, (ours, theirs))| ours != theirs) {
        let ours = show(ours);
        let theirs = show(theirs);
        bail!(
            "the first difference is record {number} of {stage}\n  ours: {ours}\n  C++:  {theirs}"
        );
    }
    Ok(())
}

/// Says in words what [`same_stages`] found.
pub fn verdict(repaired: usize) -> String {
    match repaired {
        0 => "every stage the same".into(),
        _ => format!("every stage the same, but for repaired tiles: {repaired}"),
    }
}
