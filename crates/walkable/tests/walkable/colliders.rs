//! Levels as engines hold them.

use glam::{Mat4, Quat, Vec2, Vec3, Vec3Swizzles};
use walkable::{
    Bake, Check, Collider, ErrorKind, Frame, Geometry, Level, Nav, Obstacle, Result, Settings,
};

use crate::levels::tiled;

fn bake(colliders: impl IntoIterator<Item = Collider>, settings: &Settings) -> Result<Nav> {
    walkable::bake(&Level::from_colliders(colliders)?, settings)
}

/// 40 by 40, with its top at 0.
fn floor() -> Collider {
    Collider::cuboid([20.0, 0.5, 20.0]).with_position([0.0, -0.5, 0.0])
}

/// How near the navmesh at the height of the floor comes to the up axis, from all round.
fn nearest_approaches(nav: &Nav) -> [f32; 2] {
    let approaches = (0..72).map(|step| {
        let from = Quat::from_rotation_y((5.0 * step as f32).to_radians()) * Vec3::X * 15.0;
        Vec3::from(nav.query().raycast(from, Vec3::ZERO).unwrap().unwrap().point).length()
    });
    approaches.fold([f32::MAX, 0.0], |[least, most], it| [least.min(it), most.max(it)])
}

fn has_ground_at(nav: &Nav, point: [f32; 3]) -> bool {
    nav.query().with_extents([0.05, 0.5, 0.05]).nearest(point).is_ok()
}

#[test]
fn a_body_keeps_its_radius_from_round_shapes_and_nothing_is_baked_inside() -> Result<()> {
    let ring = (0..400).map(|at| {
        (Quat::from_rotation_y(at as f32) * Vec3::new(5.0, 9.0 * (at % 2) as f32 - 1.0, 0.0)).into()
    });
    for shape in [
        Collider::sphere(5.0),
        Collider::sphere(0.5).with_scale([10.0, -12.0, 10.0]),
        Collider::capsule(5.0, 14.0),
        Collider::cylinder(5.0, 8.0),
        Collider::convex_hull(&Vec::from_iter(ring))?,
    ] {
        let nav = bake([floor(), shape.clone()], &Settings::default())?;
        let [least, most] = nearest_approaches(&nav);
        // A sphere is narrower at the knee than on the floor.
        assert!(least > 5.48 && most < 5.75, "{least} to {most} from {shape:?}");
        assert!(!has_ground_at(&nav, [0.0; 3]) && !has_ground_at(&nav, [2.0, 0.0, 1.0]));
    }
    Ok(())
}

#[test]
fn a_box_is_solid_even_if_it_holds_all_else_and_whatever_the_winding_settings() -> Result<()> {
    let boxes = [Collider::cuboid([9.0, 5.0, 9.0]), Collider::cuboid([4.0, 1.0, 4.0])];
    let usual = Settings::default();
    for settings in
        [usual.clone().with_double_sided(true), usual.clone().with_flip_winding(true), usual]
    {
        let nav = bake(boxes.clone(), &settings)?;
        assert_eq!(nav.bounds().map(|it| it.map(|corner| corner[1])), Some([5.0; 2]));
    }
    Ok(())
}

#[test]
fn a_box_with_no_height_is_a_floor_with_room_under_it() -> Result<()> {
    let sheet = Collider::cuboid([5.0, 0.0, 5.0]).with_position([0.0, 4.0, 0.0]);
    let nav = bake([floor(), sheet], &Settings::default())?;
    assert!(has_ground_at(&nav, [0.0; 3]) && has_ground_at(&nav, [0.0, 4.0, 0.0]));
    Ok(())
}

#[test]
fn a_transform_is_its_matrix_and_a_mirrored_mesh_still_faces_up() -> Result<()> {
    let (scale, rotation) = (Vec3::new(-2.0, 1.0, 3.0), Quat::from_rotation_z(0.2));
    let matrix = Mat4::from_scale_rotation_translation(scale, rotation, Vec3::X * 30.0);
    let corners = [[0.0, 0.0, 0.0], [0.0, 0.0, 4.0], [4.0, 0.0, 4.0], [4.0, 0.0, 0.0]];
    let mesh = Collider::mesh(&corners, &[[0, 1, 2], [0, 2, 3]])?.with_area(7);
    let parts =
        mesh.clone().with_position([30.0, 0.0, 0.0]).with_rotation(rotation).with_scale(scale);
    let middle = matrix.transform_point3(Vec3::new(2.0, 0.0, 2.0));
    for collider in [parts, mesh.with_matrix(matrix.to_cols_array())] {
        let nav = bake([collider], &Settings::default())?;
        assert!(middle.distance(nav.nearest(middle + Vec3::Y)?.into()) < 1e-4);
        assert!(nav.query().polygons().areas.iter().all(|&area| area == 7));
    }
    Ok(())
}

#[test]
fn colliders_are_in_the_users_frame() -> Result<()> {
    let frames =
        [Frame::YUp, Frame::ZUp, Frame::Unreal, Frame::UnrealNav, Frame::Mangos, Frame::Ffxi];
    for frame in frames.into_iter().chain([Frame::Unity]) {
        let up = Vec3::from(frame.to_user(Vec3::Y));
        let rows = if up.z == 0.0 { Vec3::Z } else { Vec3::Y };
        let at = |column: f32, row: f32, height: f32| Vec3::X * column + rows * row + up * height;
        let slope = Collider::heightmap(&[0.0, 3.0, 2.0, 5.0], 2, [30.0, 40.0])?;
        let tower = Collider::cylinder(3.0, 20.0).with_position(at(20.0, 30.0, 0.0));
        let nav = bake([slope, tower], &Settings::default().with_frame(frame))?;
        for point in [at(10.0, 20.0, 2.0), at(25.0, 4.0, 2.7), at(21.0, 30.0, 10.0)] {
            assert!(point.distance(nav.nearest(point + up)?.into()) < 1e-4, "{frame:?}");
        }
    }
    Ok(())
}

#[test]
fn unitys_floors_run_clockwise_and_its_files_are_mirrored() -> Result<()> {
    let [a, b, c, d] = [[0.0, 0.0, 0.0], [0.0, 0.0, 9.0], [9.0, 0.0, 9.0], [9.0, 0.0, 0.0]];
    let mut level = Level::from_triangles([a, b, c, d], [[0, 1, 2], [0, 2, 3]])?;
    level.add_collider(
        Collider::mesh(&[a, b, c, d], &[[0, 1, 2], [0, 2, 3]])?.with_position([0.0, 5.0, 0.0]),
    )?;
    let mut nav = walkable::bake(&level, &Settings::default().with_frame(Frame::Unity))?;
    assert!(has_ground_at(&nav, [-4.0, 0.0, 4.0]) && has_ground_at(&nav, [4.0, 5.0, 4.0]));
    nav.change(|editor| editor.add_geometry(1, Geometry::new([[a, b, c], [a, c, d]])))?;
    assert!(nav.path([-4.0, 0.0, 4.0], [4.0, 0.0, 4.0])?.is_complete());
    for [a, b, c] in nav.query().polygons().triangles.iter().map(|it| it.map(Vec3::from)) {
        assert!((b - a).cross(c - a).y >= 0.0);
    }
    // A quarter turn takes forward to the right, as Unity's does.
    let (outline, _) = Obstacle::cuboid([0.0; 3], [0.01, 1.0, 2.0], 45.0).outline(Frame::Unity);
    assert!(outline.iter().all(|[x, _, z]| (x - z).abs() < 0.1));
    Ok(())
}

fn hills(side: usize, spacing: [f32; 2]) -> Collider {
    let height =
        |at: usize| 3.0 * ((at % side) as f32 * 0.31).sin() * ((at / side) as f32 * 0.23).cos();
    let is_hole =
        |at: usize| (10..14).contains(&(at % (side - 1))) && (20..23).contains(&(at / (side - 1)));
    let whole = Collider::heightmap(&Vec::from_iter((0..side * side).map(height)), side, spacing);
    whole.unwrap().with_holes(&Vec::from_iter((0..(side - 1).pow(2)).map(is_hole))).unwrap()
}

#[test]
fn a_heightmap_gives_the_navmesh_and_the_answers_of_its_triangles() -> Result<()> {
    let dice = &mut fastrand::Rng::with_seed(1);
    let hills = hills(40, [1.0, 1.3]);
    let turned =
        hills.clone().with_rotation(Quat::from_rotation_y(0.6)).with_scale([-1.0, 0.8, 1.0]);
    for (hills, settings) in [
        (hills.clone(), Settings::default()),
        (hills.clone().with_area(4), tiled(48)),
        (turned.with_position([900.0, 50.0, -300.0]), tiled(48)),
        (hills.with_rotation(Quat::from_rotation_x(0.1)), tiled(48)),
    ] {
        let level = Level::from_colliders([hills, Collider::cuboid([2.0, 9.0, 2.0])])?;
        let plain =
            walkable::bake(&*settings.prepare(&level)?, &settings.clone().with_agent_height(2.0))?;
        let nav = Nav::from_bytes(&walkable::bake(&level, &settings)?.to_bytes())?;
        assert!(nav.mesh().tiles().eq(plain.mesh().tiles()) && nav.mesh().polygon_count() > 30);
        for _ in 0..200 {
            let [from, to] =
                [(); 2].map(|()| Vec3::from(plain.query().random_point(|| dice.f32()).unwrap()));
            let [own, other] = [&nav, &plain].map(|it| it.path(from + Vec3::Y, to).unwrap());
            assert_eq!(own.points().first(), other.points().first());
            assert!((own.length() - other.length()).abs() < 0.05);
            let [own, other] =
                [&nav, &plain].map(|it| it.sight(from + Vec3::Y, to + Vec3::Y).unwrap());
            assert_eq!(own.map(|it| it.point), other.map(|it| it.point));
        }
    }
    Ok(())
}

#[test]
fn a_hole_is_walked_round_and_a_tile_is_baked_again_from_its_heights() -> Result<()> {
    let level = Level::from_colliders([hills(40, [1.0, 1.0]).with_scale([1.0, 0.2, 1.0])])?;
    for settings in [tiled(48), tiled(48).with_exact_radius(false).with_dynamic(true)] {
        let baked = walkable::bake(&level, &settings)?;
        let route = baked.path([8.0, 0.0, 21.5], [16.0, 0.0, 21.5])?;
        assert!(
            route.is_complete() && route.length() > 9.0 && baked.ground([12.0, 0.0, 21.5]).is_err()
        );

        let mut nav = Nav::from_bytes(&baked.to_bytes())?;
        let lid = [[9.0, 0.0, 19.0], [9.0, 0.0, 40.0], [30.0, 0.0, 19.0]];
        nav.change(|editor| editor.add_geometry(1, Geometry::new([lid])))?;
        assert!(has_ground_at(&nav, [12.0, 0.0, 21.5]));
        nav.change(|editor| editor.remove_geometry(1))?;
        assert!(nav.mesh().tiles().eq(baked.mesh().tiles()));
    }
    assert!(Check::new(&level, &tiled(48)).run()?.nav().mesh().polygon_count() > 0);
    let bake = Bake::new(&level, &tiled(48))?;
    assert_eq!(bake.bakers()?[0].surface().triangles().len(), 2 * (39 * 39 - 12));
    Ok(())
}

#[test]
fn a_heightmap_is_kept_as_heights() -> Result<()> {
    const SIDE: usize = 400;
    let heights = Vec::from_iter((0..SIDE * SIDE).map(|at| (at % SIDE) as f32 * 0.01));
    let level = Level::from_colliders([Collider::heightmap(&heights, SIDE, [0.5; 2])?])?;
    let bytes = walkable::bake(&level, &Settings::default())?.to_bytes();
    let memory = allocation_counter::measure(|| {
        let nav = Nav::from_bytes(&bytes).unwrap();
        let feet = Vec3::from(nav.nearest([100.25, 3.0, 70.0]).unwrap());
        assert!(feet.xy().distance(Vec2::new(100.25, 2.005)) < 1e-4);
    });
    assert!(bytes.len() < 8 * heights.len() && memory.bytes_max < 20 * heights.len() as u64);
    Ok(())
}

#[test]
fn only_the_tiles_near_what_has_moved_are_baked_again() -> Result<()> {
    let level = |x| {
        Level::from_colliders([
            hills(60, [1.0; 2]),
            Collider::sphere(2.0).with_position([x, 0.0, 40.0]),
        ])
    };
    let (earlier, level) = (walkable::bake(&level(20.0)?, &tiled(32))?, level(21.0)?);
    let again = Bake::new(&level, &tiled(32))?.with_reuse(&earlier).run()?;
    assert!(
        again.tiles_baked() <= 6
            && again.to_bytes() == walkable::bake(&level, &tiled(32))?.to_bytes()
    );
    Ok(())
}

#[test]
fn an_agent_that_is_kept_with_a_slower_body_still_arrives() -> Result<()> {
    let nav = bake([floor(), Collider::cuboid([6.0, 2.0, 0.2])], &Settings::default())?;
    let (mut crowd, mut body) = (nav.crowd(), Vec3::new(0.0, 0.0, -5.0));
    let id = crowd.add(&nav, body, &nav.agent_settings(4.0))?;
    crowd.set_target(&nav, id, [0.0, 0.0, 5.0])?;
    for _ in 0..400 {
        crowd.shift(&nav, id, body - Vec3::from(crowd.agent(id)?.position()))?;
        assert!(body.distance(crowd.agent(id)?.position().into()) < 0.05);
        crowd.tick(&nav, 0.05)?;
        body += Vec3::from(crowd.agent(id)?.velocity()) * 0.025;
    }
    assert!(body.distance(Vec3::Z * 5.0) < 0.15, "{body}");
    // A wall stops it.
    crowd.shift(&nav, id, [0.0, 0.0, -10.0])?;
    assert!((crowd.agent(id)?.position()[2] - 0.8).abs() < 0.02);
    Ok(())
}

#[test]
fn what_is_not_finite_or_too_large_is_refused() {
    let refusal = |collider: walkable::level::Result<Collider>| {
        let baked = collider.map_err(Into::into).and_then(|it| bake([it], &Settings::default()));
        baked.map(drop).map_err(|error| (error.kind(), error.to_string())).unwrap_err()
    };
    let flat = || Collider::heightmap(&[0.0; 9], 3, [1.0; 2]);
    for (collider, words) in [
        (Ok(Collider::sphere(f32::NAN)), "sizes"),
        (Ok(Collider::cuboid([1.0, -1.0, 1.0])), "sizes"),
        (Ok(floor().with_position([0.0, f32::INFINITY, 0.0])), "position"),
        (Ok(floor().with_rotation([0.0; 4])), "quaternion"),
        (Ok(floor().with_scale([3e38; 3])), "finite"),
        (
            Ok(floor().with_matrix(Mat4::from_translation(Vec3::X).transpose().to_cols_array())),
            "column",
        ),
        (Ok(floor().with_area(64)), "area 64"),
        (floor().with_holes(&[true]), "only a heightmap"),
        (flat().and_then(|it| it.with_holes(&[true; 9])), "2 rows of 2"),
        (flat().map(|it| it.with_scale([3e38; 3])), "finite"),
        (Collider::heightmap(&[0.0, 0.0, f32::NAN, 0.0], 2, [1.0; 2]), "row 1, column 0"),
        (Collider::heightmap(&[0.0; 7], 3, [1.0; 2]), "whole rows"),
        (Collider::heightmap(&[0.0; 4], 2, [0.0, 1.0]), "spacing"),
        (Collider::convex_hull(&[[0.0; 3]; 2]), "at least 3"),
        (Collider::mesh(&[[0.0; 3]; 3], &[[0, 1, 3]]), "3 vertices"),
    ] {
        let (kind, message) = refusal(collider);
        assert!(kind == ErrorKind::InvalidArgument && message.contains(words), "{message}");
    }
    assert_eq!(
        refusal(Collider::heightmap(&vec![0.0; 16_385 * 16_385], 16_385, [1.0; 2])).0,
        ErrorKind::TooLarge
    );
    assert_eq!(
        refusal(flat().and_then(|it| it.with_holes(&[true; 4]))).0,
        ErrorKind::NothingWalkable
    );
    assert_eq!(refusal(Collider::mesh(&[], &[])).0, ErrorKind::NothingWalkable);
    let planets = bake(vec![Collider::sphere(1000.0); 2000], &Settings::default());
    assert_eq!(planets.unwrap_err().kind(), ErrorKind::TooLarge);
    assert_eq!(bake([], &Settings::default()).unwrap_err().kind(), ErrorKind::InvalidLevel);
}
