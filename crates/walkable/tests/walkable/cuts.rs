//! Obstacles and areas, cut from the polygons of any navmesh.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{Vec2, Vec3, Vec3Swizzles};
use walkable::detour::{Filter, NavMesh, Polygon};
use walkable::{Changes, Door, ErrorKind, Frame, Nav, Obstacle, RefWidth, Settings, Shape};

use crate::exact::{has_ground, jumble};
use crate::levels::{Shapes, fixture, tiled};

pub(crate) const SEEDS: std::ops::Range<u64> = 0..40;

pub(crate) struct Anywhere;

impl Filter for Anywhere {
    fn passes(&self, _: Polygon<'_>) -> bool {
        true
    }
}

/// Baked exactly or like RecastDemo, in tiles or not, near the origin or far off, and some as another tool's.
pub(crate) fn random_nav(dice: &mut Rng) -> (Nav, Vec3) {
    let origin = Vec3::new(900.0, 50.0, -700.0) * f32::from(u8::from(dice.u8(..4) == 0));
    let settings = if dice.bool() { tiled(dice.u32(12..60)) } else { Settings::default() };
    let nav = jumble(dice).map(|at| at + origin).bake(&settings.with_like_recast(dice.bool()));
    let exported =
        || Nav::from_bytes(&nav.mesh().to_bytes(RefWidth::Bits64).unwrap().bytes).unwrap();
    (if dice.u8(..4) == 0 { exported() } else { nav }, origin)
}

/// The polygon that is within a small height of a point.
pub(crate) fn polygon_at(mesh: &NavMesh, at: Vec3) -> Option<Polygon<'_>> {
    let found = mesh.nearest(at, [1e-3, 0.3, 1e-3], &Anywhere).ok()?;
    let offset = Vec3::from(found.point()) - at;
    (offset.xz().length() < 1e-3 && offset.y.abs() < 0.3)
        .then(|| mesh.polygon(found.polygon()).unwrap())
}

pub(crate) fn to_segment(place: Vec2, from: Vec2, to: Vec2) -> f32 {
    let share = (place - from).dot(to - from) / (to - from).length_squared().max(1e-20);
    place.distance(from + (to - from) * share.clamp(0.0, 1.0))
}

/// A place just beyond the middle of each wall that is not tiny.
pub(crate) fn beyond_walls(mesh: &NavMesh) -> impl Iterator<Item = (Vec3, Vec3)> {
    mesh.polygons().flat_map(|polygon| {
        let walls = polygon.edges().filter(|edge| edge.neighbor.is_none());
        walls.filter_map(move |edge| {
            let [from, to] = [edge.start, edge.end].map(Vec3::from);
            let middle = from.midpoint(to).with_y(polygon.height(from.midpoint(to)));
            let outward = (to - from).cross(Vec3::Y).with_y(0.0);
            (outward.length() > 0.02).then(|| (middle, middle + outward / outward.length() * 0.005))
        })
    })
}

fn random_obstacle(dice: &mut Rng, origin: Vec3) -> Obstacle {
    let at = origin + Vec3::new(dice.f32() * 40.0, dice.f32() * 8.0 - 3.0, dice.f32() * 40.0);
    let size = 0.01 + 6.0 * dice.f32() * dice.f32();
    let height = 0.05 + 4.0 * dice.f32();
    let obstacle = match dice.u8(..4) {
        0 => Obstacle::cuboid(at, [size, height, 0.01 + dice.f32()], dice.f32() * 360.0),
        // Its sides may run along the level's edges, or along those of another.
        1 => Obstacle::cuboid(at.round(), [size.ceil() - 0.6, height, 1.0], 0.0),
        2 => Obstacle::cylinder(at, size, height),
        // It is concave, and may cross itself.
        _ => {
            let corner = |_| at + Vec3::new(dice.f32() - 0.5, 0.0, dice.f32() - 0.5) * 3.0 * size;
            Obstacle::prism((0..6).map(corner), at.y, at.y + height)
        }
    };
    match dice.u8(..6) {
        0 => obstacle.with_door(Door::SHUT),
        1 | 2 => obstacle.with_area(dice.u8(6..9)),
        _ => obstacle,
    }
}

/// Whether an obstacle bears on a point of the navmesh, unless that is too near to call.
fn bears_on(obstacle: &Obstacle, at: Vec3) -> Option<bool> {
    let (outline, height) = obstacle.outline(Frame::YUp);
    let bottom = outline[0][1];
    let distance = if let Shape::Cylinder { base, radius, .. } = *obstacle.shape() {
        at.xz().distance(Vec3::from(base).xz()) - radius
    } else {
        let corners = outline.iter().map(|&it| Vec3::from(it).xz());
        let sides = corners.clone().zip(corners.cycle().skip(1));
        let crosses = |&(a, b): &(Vec2, Vec2)| {
            (a.y > at.z) != (b.y > at.z) && at.x < a.x + (b.x - a.x) * (at.z - a.y) / (b.y - a.y)
        };
        let sign = if sides.clone().filter(crosses).count() % 2 == 1 { -1.0 } else { 1.0 };
        sign * sides.map(|(a, b)| to_segment(at.xz(), a, b)).fold(f32::MAX, f32::min)
    };
    let (margin, below) = if obstacle.area().is_some() { (0.0, 0.0) } else { (0.6, 2.0) };
    let over = (bottom - below - at.y).max(at.y - bottom - height);
    if distance > margin * 1.1 + 0.03 || over > 0.35 {
        return Some(false);
    }
    (distance < margin - 0.002 && over < -0.03).then_some(true)
}

#[test]
fn after_any_cuts_the_polygons_are_sound_and_cover_what_a_point_test_says() {
    let mut counts = [0; 2];
    for seed in SEEDS {
        let dice = &mut Rng::with_seed(seed);
        let (uncut, origin) = random_nav(dice);
        let mut editor = uncut.edit();
        for _ in 0..60 {
            let (id, obstacle) = (dice.u32(..40), random_obstacle(dice, origin));
            editor
                .add_obstacle(id, obstacle.clone())
                .or_else(|_| editor.move_obstacle(id, obstacle))
                .unwrap();
            editor.update(dice.usize(..3) * dice.usize(..9)).unwrap();
        }
        editor.commit().unwrap();
        let nav = editor.nav();
        assert!(
            nav.mesh().validate().len() <= uncut.mesh().validate().len(),
            "seed {seed}: {:?}",
            nav.mesh().validate()
        );

        // What is there: nothing, or an area that is shut or not.
        let expected = |at: Vec3, area: u8| {
            nav.obstacles().try_fold(Some((area, false)), |ground, (_, obstacle)| {
                let changed = |(area, is_shut): (u8, bool)| match (obstacle.area(), obstacle.door())
                {
                    (Some(area), _) => Some((area, is_shut)),
                    (_, door) => door.map(|_| (area, true)),
                };
                Some(if bears_on(obstacle, at)? { ground.and_then(changed) } else { ground })
            })
        };
        for _ in 0..1500 {
            let place = uncut.mesh().random_point(&Anywhere, || dice.f32()).unwrap();
            let at = Vec3::from(place.point());
            if let Some(wanted) =
                expected(at, uncut.mesh().polygon(place.polygon()).unwrap().area())
            {
                let found = polygon_at(nav.mesh(), at);
                assert_eq!(
                    found.map(|it| (it.area(), it.flags() == 0)),
                    wanted,
                    "seed {seed}: {at}"
                );
                assert!(
                    found.is_none_or(|it| (it.height(at) - at.y).abs() < 0.02),
                    "seed {seed}: the height at {at}"
                );
                counts[usize::from(wanted.is_none())] += 1;
            }
        }
        let old_walls = Vec::from_iter(uncut.mesh().polygons().flat_map(|it| it.walls(&Anywhere)));
        for (on, beyond) in beyond_walls(nav.mesh()) {
            let is_old = old_walls.iter().any(|it| {
                to_segment(on.xz(), Vec3::from(it.start).xz(), Vec3::from(it.end).xz()) < 0.01
            });
            assert!(
                is_old || expected(beyond, 0).flatten().is_none(),
                "seed {seed}: a wall in the open at {on}"
            );
        }

        let mut replayed = uncut.clone();
        let changes = Changes::from_bytes(&nav.changes().to_bytes()).unwrap();
        replayed.change(|editor| editor.apply(changes.iter().rev())).unwrap();
        assert!(replayed.to_bytes() == nav.to_bytes(), "seed {seed}");
        let mut reopened = Nav::from_bytes(&nav.to_bytes()).unwrap();
        reopened
            .change(|editor| nav.obstacles().try_for_each(|(id, _)| editor.remove_obstacle(id)))
            .unwrap();
        assert!(reopened.to_bytes() == uncut.to_bytes(), "seed {seed}");
    }
    assert!(counts.iter().all(|&count| count > 1500), "{counts:?}");
}

fn with(nav: &Nav, obstacle: Obstacle) -> walkable::Result<Nav> {
    let mut nav = nav.clone();
    nav.change(|editor| editor.add_obstacle(1, obstacle)).map(|_| nav)
}

#[test]
fn another_tools_navmesh_is_cut_on_one_storey_and_exports_so() {
    let keep = Nav::open(fixture("golden/keep-tiled.bin")).unwrap();
    let nav = with(&keep, Obstacle::cylinder([-15.0, 0.0, -8.0], 1.0, 2.5)).unwrap();
    let exported = Nav::from_bytes(&nav.mesh().to_bytes(RefWidth::Bits32).unwrap().bytes).unwrap();
    for nav in [&nav, &exported] {
        assert_eq!([0.2, 3.7].map(|y| has_ground(nav, [-15.0, y, -8.0], 1.0)), [false, true]);
    }
    assert_eq!(nav.in_frame(Frame::ZUp).unwrap_err().kind(), ErrorKind::InvalidArgument);
}

#[test]
fn a_pillar_leaves_the_floor_that_rests_on_it() {
    let house = Shapes::room(12.0).floor([0.0; 2], [12.0; 2], 3.0).bake(&Settings::default());
    let nav = with(&house, Obstacle::cylinder([6.0, 0.0, 6.0], 1.0, 3.0)).unwrap();
    assert_eq!([0.0, 3.0].map(|y| has_ground(&nav, [6.0, y, 6.0], 0.5)), [false, true]);
}

#[test]
fn enormous_shapes_are_cut_rightly_and_tangled_ones_refused() {
    let room = Shapes::room(30.0).bake(&tiled(32));
    let wedge = [[10.0, 0.0, -1e30], [10.0, 0.0, 1e30], [1e30, 0.0, 0.0]];
    for obstacle in
        [Obstacle::cylinder([1e6 + 10.0, 0.0, 15.0], 1e6, 2.0), Obstacle::prism(wedge, 0.0, 2.0)]
    {
        let east = with(&room, obstacle).unwrap().bounds().unwrap()[1][0];
        assert!((9.33..=9.4).contains(&east), "{east}");
    }
    let everything = with(&room, Obstacle::cylinder([0.0; 3], 1e30, 2.0)).unwrap();
    let mut reopened = Nav::from_bytes(&everything.to_bytes()).unwrap();
    assert_eq!(reopened.mesh().polygon_count(), 0);
    reopened.change(|editor| editor.remove_obstacle(1)).unwrap();
    assert!(reopened.to_bytes() == room.to_bytes());

    let ring = |count: u16, turns: f32| {
        let corner =
            |it: u16| Vec2::from_angle(TAU * turns * f32::from(it) / f32::from(count)) * 9.0 + 15.0;
        with(&room, Obstacle::prism((0..count).map(corner).map(|it| [it.x, 0.0, it.y]), 0.0, 2.0))
    };
    assert_eq!(ring(10_000, 1.0).unwrap().mesh().validate(), []);
    for refused in [ring(10_001, 1.0), ring(201, 100.0)] {
        assert_eq!(refused.unwrap_err().kind(), ErrorKind::TooLarge);
    }
}

#[test]
fn a_tile_that_was_changed_by_hand_can_be_cut() {
    let room = Shapes::room(30.0).bake(&tiled(32));
    let mut editor = room.edit();
    let polygon = room.query().locate([2.0, 0.0, 2.0]).unwrap().polygon();
    editor.mesh_mut().set_area(polygon, 9).unwrap();
    let edited = editor.nav().clone();
    let mut nav = with(&edited, Obstacle::cylinder([6.0, 0.0, 6.0], 1.0, 2.0)).unwrap();

    let mut restored = room.clone();
    restored.change(|editor| editor.apply(&nav.changes())).unwrap();
    assert!(restored.to_bytes() == nav.to_bytes());
    nav.change(|editor| editor.remove_obstacle(1)).unwrap();
    assert!(nav.to_bytes() == edited.to_bytes());
}
