use std::fs;
use std::path::Path;

use glam::Vec2;
use tempfile::tempdir;
use tiny_skia::Pixmap;

use crate::{succeed, walkable};

fn picture(folder: &Path, arguments: &str) -> Pixmap {
    succeed(folder, &format!("draw {arguments} --width 400 -o out.png"));
    Pixmap::load_png(folder.join("out.png")).unwrap()
}

fn colors(picture: &Pixmap) -> impl Iterator<Item = [u8; 3]> {
    picture.pixels().iter().map(|pixel| [pixel.red(), pixel.green(), pixel.blue()])
}

fn count(picture: &Pixmap, wanted: fn([u8; 3]) -> bool) -> usize {
    colors(picture).filter(|&color| wanted(color)).count()
}

fn is_navmesh([red, _, blue]: [u8; 3]) -> bool {
    blue > 90 && red < blue / 3
}

#[test]
fn the_demo_draws_its_navmesh_path_and_slide() {
    let folder = tempdir().unwrap();
    succeed(folder.path(), "demo");
    let yard = Pixmap::load_png(folder.path().join("yard.png")).unwrap();
    assert!(count(&yard, is_navmesh) > yard.pixels().len() / 8);
    assert!(count(&yard, |color| color == [255, 216, 64]) > 1000);
    assert!(count(&yard, |color| color == [255, 96, 160]) > 400);
}

#[test]
fn each_layer_gives_a_picture_of_its_own() {
    let folder = tempdir().unwrap();
    let mut bodies = Vec::new();
    for layer in [
        "level", "voxels", "distance", "regions", "contours", "polygons", "detail", "islands",
        "tiles", "links",
    ] {
        succeed(folder.path(), &format!("draw KEEP --show {layer} --width 400 -o out.svg"));
        let svg = fs::read_to_string(folder.path().join("out.svg")).unwrap();
        assert!(svg.contains(" unit") && !svg.contains("NaN") && !bodies.contains(&svg), "{layer}");
        bodies.push(svg);
    }
}

#[test]
fn a_height_range_uncovers_a_lower_floor() {
    let folder = tempdir().unwrap();
    let storeys = "v 0 0 0\nv 0 0 20\nv 20 0 20\nv 20 0 0\nv 0 4 0\nv 0 4 20\nv 20 4 20\nv 20 4 0\nusemtl water\nf 1 2 3 4\nusemtl roof\nf 5 6 7 8\n";
    fs::write(folder.path().join("storeys.obj"), storeys).unwrap();
    let is_water = |[red, green, blue]: [u8; 3]| {
        blue > 150 && red < blue / 2 && f32::from(green) < f32::from(blue) * 0.6
    };
    assert!(
        count(&picture(folder.path(), "storeys.obj --area water=1"), is_water) < 200,
        "more than the legend's dot"
    );
    assert!(
        count(&picture(folder.path(), "storeys.obj --area water=1 --heights -1,2"), is_water)
            > 60_000
    );
}

/// The filled shapes of an SVG, in the order of painting.
fn shapes(svg: &str) -> Vec<([u8; 3], Vec<Vec2>)> {
    let mut shapes = Vec::new();
    for element in svg.lines().filter_map(|line| line.strip_prefix("<path fill=\"#")) {
        let [_, color @ ..] = u32::from_str_radix(&element[..6], 16).unwrap().to_be_bytes();
        for outline in element.rsplit('"').nth(1).unwrap().split_terminator('Z') {
            let numbers: Vec<f32> =
                outline[1..].split(['L', ' ']).map(|number| number.parse().unwrap()).collect();
            shapes.push((color, numbers.chunks(2).map(Vec2::from_slice).collect()));
        }
    }
    shapes
}

#[test]
fn an_svg_hides_what_a_png_hides() {
    let folder = tempdir().unwrap();
    let png: Vec<_> =
        colors(&picture(folder.path(), "KEEP --angle --show level,polygons")).collect();
    succeed(folder.path(), "draw KEEP --angle --show level,polygons --width 400 -o out.svg");
    let shapes = shapes(&fs::read_to_string(folder.path().join("out.svg")).unwrap());
    let covers = |outline: &[Vec2], point: Vec2| {
        let sides = || {
            outline
                .iter()
                .zip(outline.iter().cycle().skip(1))
                .map(|(&a, &b)| (b - a).perp_dot(point - a))
        };
        sides().all(|side| side >= 0.0) != sides().all(|side| side <= 0.0)
    };
    let (mut compared, mut wrong) = (0, 0);
    // Only where the picture is of one color, which keeps clear of lines and edges.
    for index in (401..png.len() - 401).step_by(3).filter(|&index| {
        [1, 400]
            .iter()
            .all(|step| png[index - step] == png[index] && png[index + step] == png[index])
    }) {
        let point = Vec2::new((index % 400) as f32, (index / 400) as f32) + 0.5;
        if let Some((color, _)) = shapes.iter().rfind(|(_, outline)| covers(outline, point)) {
            compared += 1;
            wrong += usize::from(is_navmesh(*color) != is_navmesh(png[index]));
        }
    }
    assert!(compared > 3000 && wrong < 2, "{wrong} of {compared} pixels differ");
}

#[test]
fn an_agent_is_picked_and_its_name_stays_text() {
    let folder = tempdir().unwrap();
    succeed(
        folder.path(),
        "build KEEP --agent rat=0.3,0.5,0.4 --agent <b>&\u{1}=1.5,3,1 -o two.nav",
    );
    succeed(folder.path(), "draw two.nav KEEP --agent <b>&\u{1} --width 400 -o out.svg");
    assert!(
        fs::read_to_string(folder.path().join("out.svg"))
            .unwrap()
            .contains(">two.nav, keep.gset (&lt;b&gt;&amp;?)</text>")
    );
    let [rat, ogre] = ["rat", "<b>&\u{1}"].map(|agent| {
        count(&picture(folder.path(), &format!("two.nav KEEP --agent {agent}")), is_navmesh)
    });
    assert!(rat > ogre + 5000, "{rat} and {ogre}");
}

#[test]
fn an_obj_is_written_over_an_earlier_one_but_never_over_a_level() {
    let folder = tempdir().unwrap();
    let level = "v 0 0 0\nv 0 0 9\nv 9 0 9\nv 9 0 0\nf 1 2 3 4\n";
    fs::write(folder.path().join("level.obj"), level).unwrap();
    for line in [
        "build level.obj -o level.nav",
        "build level.obj -o mesh.obj",
        "draw level.obj -o mesh.obj",
        "convert level.nav mesh.obj",
    ] {
        succeed(folder.path(), line);
    }
    assert_eq!(
        fs::read_to_string(folder.path().join("mesh.obj")).unwrap().matches("\nf ").count(),
        2
    );
    assert_eq!(
        walkable(folder.path(), "convert level.nav level.obj").output().unwrap().status.code(),
        Some(2)
    );
    assert_eq!(fs::read_to_string(folder.path().join("level.obj")).unwrap(), level);
}

#[test]
fn mistakes_name_their_remedy_and_write_nothing() {
    let folder = tempdir().unwrap();
    succeed(folder.path(), "build KEEP -o keep.nav");
    for (arguments, status, remedy) in [
        ("keep.nav -o out.jpg", 2, "end it in .png"),
        ("keep.nav -o out.png --show voxels", 2, "name the level's file"),
        ("keep.nav -o out.png --cell-size 1", 2, "baked already"),
        ("keep.nav -o out.png --heights 900,901", 1, "nothing to draw"),
        ("keep.nav -o out.png --heights 2,1", 2, "lower first"),
        ("keep.nav -o out.png --to 0,0,0", 2, "--from"),
        ("KEEP -o out.png --agent ogre", 1, "choose one of: default"),
        ("KEEP -o out.png --show voxels --cell-size 0.005", 1, "--around"),
    ] {
        let output = walkable(folder.path(), &format!("draw {arguments}")).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(status) && message.contains(remedy),
            "{arguments}: {message}"
        );
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}
