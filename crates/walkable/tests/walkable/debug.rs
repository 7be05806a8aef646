//! Debug geometry covers what it stands for, in the right frame.

use glam::Vec3;
use walkable::debug::{Drawing, Layer, Stage};
use walkable::level::ReadOptions;
use walkable::{Bake, ErrorKind, Frame, Level, Link, Nav, Obstacle, Settings, TileSize};

fn keep() -> Level {
    Level::open(concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/levels/keep.gset")).unwrap()
}

fn square(corners: [[f32; 3]; 4]) -> Level {
    Level::from_triangles(corners, [[0, 1, 2], [0, 2, 3]]).unwrap()
}

fn floor() -> Level {
    square([[0.0, 0.0, 0.0], [0.0, 0.0, 12.0], [12.0, 0.0, 12.0], [12.0, 0.0, 0.0]])
}

fn layer(nav: &Nav, layer: Layer) -> Drawing {
    let mut drawing = Drawing::new(nav.settings());
    drawing.add_layer(nav, layer);
    drawing
}

/// The area of the triangles that face up, seen from above.
fn ground_covered(drawing: &Drawing) -> f64 {
    let area = |[a, b, c]: [Vec3; 3]| f64::from((b - a).cross(c - a).y.max(0.0)) / 2.0;
    drawing.triangles().map(|triangle| area(triangle.corners.map(Vec3::from))).sum()
}

fn labels(drawing: &Drawing) -> Vec<&str> {
    drawing.legend().map(|(label, _)| label).collect()
}

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() <= expected * 1e-3, "{found} is not {expected}");
}

#[test]
fn stages_cover_each_span_once() {
    let (level, settings) = (keep(), Settings::default().with_tile_size(TileSize::Cells(48)));
    for stage in [Stage::Voxels, Stage::Distance, Stage::Regions] {
        let mut drawing = Drawing::new(&settings);
        drawing
            .add_stage(
                &Bake::new(&floor(), &settings.clone().with_tile_size(TileSize::Cells(16)))
                    .unwrap(),
                "default",
                stage,
            )
            .unwrap();
        assert_near(ground_covered(&drawing), 144.0);
    }
    let bake = Bake::new(&level, &settings.clone().with_like_recast(true)).unwrap();
    let baker = bake.bakers().unwrap().remove(0);
    let (mut solid_spans, mut open_spans) = (0, 0);
    for tile in baker.layout().tiles() {
        let mut solid = baker.rasterize(tile, &mut Default::default()).unwrap();
        solid.filter();
        let own = solid.grid().border()..solid.grid().border() + 48;
        solid_spans +=
            solid.spans().filter(|span| own.contains(&span.x) && own.contains(&span.z)).count();
        open_spans += solid
            .compact()
            .unwrap()
            .spans()
            .filter(|span| own.contains(&span.x) && own.contains(&span.z))
            .count();
    }
    for (stage, spans) in
        [(Stage::Voxels, solid_spans), (Stage::Distance, open_spans), (Stage::Regions, open_spans)]
    {
        let mut drawing = Drawing::new(&settings);
        drawing.add_stage(&bake, "default", stage).unwrap();
        assert_near(ground_covered(&drawing), spans as f64 * 0.09);
        assert!(drawing.triangles().len() < spans, "{stage:?} joins no cells");
    }
}

#[test]
fn a_floors_contour_is_its_rim_or_with_voxels_its_navmeshes_wall() {
    let (level, settings) = (floor(), Settings::default().with_like_recast(true));
    let bake = Bake::new(&level, &settings).unwrap();
    let mut contours = Drawing::new(&settings);
    contours.add_stage(&bake, "default", Stage::Contours).unwrap();
    let corners = |drawing: &Drawing| {
        let ends = drawing.lines().flat_map(|line| line.ends);
        ends.map(|[x, _, z]| [x, z].map(|value| (value * 100.0).round() as i32))
            .collect::<std::collections::BTreeSet<_>>()
    };
    assert_eq!(corners(&contours).len(), 4);
    let mut rim = Drawing::new(&settings);
    rim.add_stage(&Bake::new(&level, &Settings::default()).unwrap(), "default", Stage::Contours)
        .unwrap();
    assert_eq!(corners(&rim), [[0, 0], [0, 1200], [1200, 0], [1200, 1200]].into());
    assert_eq!(corners(&contours), corners(&layer(&bake.run().unwrap(), Layer::Polygons)));
    assert_eq!(
        contours.add_stage(&bake, "ogre", Stage::Voxels).unwrap_err().kind(),
        ErrorKind::NotFound
    );
}

#[test]
fn layers_cover_the_polygons_and_name_their_areas() {
    let nav =
        walkable::bake(&keep(), &Settings::default().with_tile_size(TileSize::Cells(48))).unwrap();
    let area_of = |corners: Vec<Vec3>| {
        corners
            .windows(2)
            .map(|pair| (pair[0] - corners[0]).cross(pair[1] - corners[0]).y)
            .sum::<f32>()
            .abs()
            / 2.0
    };
    let area: f64 = nav
        .mesh()
        .polygons()
        .map(|polygon| f64::from(area_of(polygon.vertices().map(Vec3::from).collect())))
        .sum();
    let [polygons, detail, islands, tiles] =
        [Layer::Polygons, Layer::Detail, Layer::Islands, Layer::Tiles]
            .map(|kind| layer(&nav, kind));
    [&polygons, &detail, &islands]
        .into_iter()
        .for_each(|drawing| assert_near(ground_covered(drawing), area));
    assert!(
        ["navmesh", "wall", "area 1", "area 3"]
            .iter()
            .all(|label| labels(&polygons).contains(label))
    );
    assert!(detail.lines().len() > polygons.lines().len());
    assert!(tiles.lines().len() > 4 * nav.mesh().tile_count());
}

#[test]
fn the_level_is_colored_by_slope_and_cut_to_bounds() {
    let ramp = square([[0.0, 0.0, 0.0], [0.0, 0.0, 4.0], [10.0, 5.0, 4.0], [10.0, 5.0, 0.0]]);
    for (slope, label) in [(30.0, "flat enough"), (20.0, "too steep")] {
        let bounds = [[f32::NEG_INFINITY, 1.0, 1.0], [f32::INFINITY, 2.0, 9.0]];
        let mut drawing =
            Drawing::new(&Settings::default().with_agent_slope(slope)).with_bounds(bounds);
        drawing.add_level(&ramp).unwrap();
        drawing.add_path(&[[0.0, 0.0, 2.0], [10.0, 5.0, 2.0], [f32::NAN; 3]], [0; 3]);
        assert_near(ground_covered(&drawing), 2.0 * 3.0);
        assert!(
            drawing
                .triangles()
                .all(|triangle| drawing.legend().any(|entry| entry == (label, triangle.color)))
        );
        assert_eq!(
            Vec::from_iter(drawing.lines().map(|line| line.ends)),
            [[[2.0, 1.0, 2.0], [4.0, 2.0, 2.0]]]
        );
    }
}

#[test]
fn links_obstacles_and_agents_are_drawn() {
    let mut nav = walkable::bake(&floor(), &Settings::default().with_dynamic(true)).unwrap();
    nav.change(|editor| {
        editor.add_obstacle(1, Obstacle::cuboid([6.0, 1.0, 6.0], [1.0, 1.0, 1.5], 30.0))?;
        editor.add_link(Link::new(1, [2.0, 0.0, 2.0], [2.0, 0.0, 9.0], 0.5))?;
        editor.add_link(Link::new(2, [2.0, 0.0, 2.0], [50.0, 0.0, 9.0], 0.5))
    })
    .unwrap();
    assert_eq!(labels(&layer(&nav, Layer::Links)), ["link", "loose link"]);
    let mut drawing = layer(&nav, Layer::Obstacles);
    assert_near(ground_covered(&drawing), 6.0);
    drawing.add_agent([2.0, 0.0, 2.0], nav.agent_size(), [0; 3]);
    assert_near(ground_covered(&drawing), 6.0 + 12.0 * 15f64.to_radians().sin() * 0.36);
}

#[test]
fn points_are_in_the_users_frame_and_the_obj_in_the_levels() {
    let level = square([[1e3, 2e3, 5e3], [9e3, 2e3, 5e3], [9e3, 22e3, 5e3], [1e3, 22e3, 5e3]]);
    let nav = walkable::bake(&level, &Settings::default().with_frame(Frame::ZUp).with_scale(0.001))
        .unwrap();
    let drawing = layer(&nav, Layer::Polygons);
    let is_within = |point: Vec3| {
        point.cmpgt(Vec3::new(1.0, 2.0, 4.9)).all() && point.cmplt(Vec3::new(9.0, 22.0, 5.5)).all()
    };
    assert!(
        drawing
            .triangles()
            .flat_map(|triangle| triangle.corners)
            .all(|corner| is_within(corner.into()))
    );

    let exported = Level::from_bytes(drawing.to_obj().as_bytes(), &ReadOptions::default()).unwrap();
    assert_eq!(exported.triangles().len(), drawing.triangles().len());
    assert!(exported.vertices().iter().all(|&vertex| is_within(Vec3::from(vertex) / 1e3)));
    assert!(exported.survey().facing(walkable::level::Direction::PositiveZ) > 0.99);
}
