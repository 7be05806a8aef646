//! `walkable draw`: pictures, with no window and no graphics card.

mod camera;
mod captions;
mod depth;
pub(crate) mod obj;
mod overlap;
mod picture;
mod png;
mod source;
mod subject;
mod svg;

use std::path::{Path, PathBuf};

use serde_json::json;
use walkable::Nav;
use walkable::debug::Drawing;

use crate::convert::Destination;
use crate::input::{has_extension, parse_point};
use crate::output::{count, show_number};
use crate::{Failure, Report, Result, output};
use picture::{Picture, Role, Shot};
pub(crate) use source::Source;
pub(crate) use subject::{Origin, Show, Subject};

const PATH_COLOR: [u8; 3] = [255, 216, 64];
const SLIDE_COLOR: [u8; 3] = [255, 96, 160];
/// Stages over more cells than this would take gigabytes, and show less than a pixel for each.
const MAX_STAGE_CELLS: f32 = 2e7;

#[derive(clap::Args)]
#[command(after_help = "For example:
  walkable draw level.nav -o above.png
  walkable draw level.obj --preset unreal --show level,regions --angle -o regions.svg")]
pub(crate) struct Draw {
    /// The picture to write: .png or .svg; or .obj, for the geometry in the level's own frame
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    view: View,
    #[command(flatten)]
    marks: Marks,
    #[command(flatten)]
    source: Source,
}

/// What is shown, and from where.
#[derive(clap::Args)]
struct View {
    /// The layers [default: level, polygons, links, obstacles]
    #[arg(long, value_name = "LAYER,...", value_delimiter = ',', help_heading = "Picture")]
    show: Vec<Show>,
    /// Look from an angle instead of from above: degrees round the level, and above the horizon
    #[arg(long, value_name = "TURN,TILT", num_args = 0..=1, require_equals = true, default_missing_value = "30,40", value_parser = parse_angle, help_heading = "Picture")]
    angle: Option<[f32; 2]>,
    /// Show only what lies between two heights, to see a floor under another
    #[arg(long, value_name = "LOW,HIGH", value_parser = parse_heights, allow_hyphen_values = true, help_heading = "Picture")]
    heights: Option<[f32; 2]>,
    /// Show only the square round this point
    #[arg(long, value_name = "X,Y,Z", value_parser = parse_point, allow_hyphen_values = true, requires = "radius", help_heading = "Picture")]
    around: Option<[f32; 3]>,
    /// Half the side of that square
    #[arg(long, value_name = "LENGTH", value_parser = parse_radius, requires = "around", help_heading = "Picture")]
    radius: Option<f32>,
    /// Show the backs of the level's triangles too, which hides what is under a ceiling
    #[arg(long, help_heading = "Picture")]
    back_faces: bool,
    /// The picture's width; its height follows from what is shown
    #[arg(long, value_name = "PIXELS", default_value_t = 1600, value_parser = clap::value_parser!(u32).range(400..=6000), help_heading = "Picture")]
    width: u32,
}

/// A path or a slide to draw on top.
#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("goal").args(["to", "by"]).multiple(true).requires("from")))]
struct Marks {
    /// Where a path or a slide starts
    #[arg(long, value_name = "X,Y,Z", value_parser = parse_point, allow_hyphen_values = true, requires = "goal", help_heading = "On top")]
    from: Option<[f32; 3]>,
    /// Draw a path to here
    #[arg(long, value_name = "X,Y,Z", value_parser = parse_point, allow_hyphen_values = true, help_heading = "On top")]
    to: Option<[f32; 3]>,
    /// Draw the truly shortest path instead of Detour's
    #[arg(long, requires = "to", help_heading = "On top")]
    shortest: bool,
    /// Draw a slide with this move at each step
    #[arg(long, value_name = "X,Y,Z", value_parser = parse_point, allow_hyphen_values = true, help_heading = "On top")]
    by: Option<[f32; 3]>,
    /// The number of steps
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=100_000), requires = "by", help_heading = "On top")]
    steps: u32,
}

fn parse_pair(text: &str) -> Option<[f32; 2]> {
    parse_point(&format!("{text},0")).ok().map(|[first, second, _]| [first, second])
}

fn parse_angle(text: &str) -> std::result::Result<[f32; 2], &'static str> {
    parse_pair(text)
        .filter(|[_, tilt]| (1.0..=90.0).contains(tilt))
        .ok_or("give a turn, and a tilt from 1 to 90, such as --angle=30,40")
}

fn parse_heights(text: &str) -> std::result::Result<[f32; 2], &'static str> {
    parse_pair(text)
        .filter(|[low, high]| low < high)
        .ok_or("give two heights with the lower first, such as -1,2.5")
}

fn parse_radius(text: &str) -> std::result::Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|radius: &f32| *radius > 0.0 && radius.is_finite())
        .ok_or("give a length above 0")
}

impl Draw {
    pub(crate) fn run(self) -> Result<Report> {
        check_output(&self.output, &["png", "svg", "obj"], &self.source.files)?;
        let mut subject = self.source.open()?;
        let shown = self.view.layers(&subject);
        let needs_navmesh = self.marks.from.is_some()
            || shown.iter().any(|show| matches!(show.origin(), Origin::Navmesh(_)));
        if needs_navmesh && subject.nav.is_none() {
            subject.bake()?;
        }
        let warnings = output::warn(subject.nav.iter().flat_map(Nav::warnings));
        let blank = self.view.blank(&subject, &shown)?;
        let mut marks = blank.clone();
        self.marks.add_to(&mut marks, &subject)?;

        let mut json = json!({ "warnings": warnings });
        let size = if has_extension(&self.output, &["obj"]) {
            shown.iter().try_for_each(|&show| subject.add_to(&mut marks, show))?;
            obj::write(&marks, &self.output)?;
            json["triangles"] = marks.triangles().len().into();
            count(marks.triangles().len(), "triangle")
        } else {
            let shot = Shot {
                title: title(&self.source.files, &subject),
                angle: self.view.angle,
                width: self.view.width,
                back_faces: self.view.back_faces,
            };
            let [width, height] =
                write_picture(&subject, &shown, &blank, &marks, &shot, &self.output)?;
            (json["width"], json["height"]) = (width.into(), height.into());
            format!("{width} by {height} pixels")
        };
        Ok(Report { text: format!("Wrote {}, {size}", self.output.display()), json })
    }
}

impl View {
    fn layers(&self, subject: &Subject) -> Vec<Show> {
        if !self.show.is_empty() {
            return self.show.clone();
        }
        subject
            .level
            .is_some()
            .then_some(Show::Level)
            .into_iter()
            .chain([Show::Polygons, Show::Links, Show::Obstacles])
            .collect()
    }

    /// An empty drawing that keeps what is within the heights and the square.
    fn blank(&self, subject: &Subject, shown: &[Show]) -> Result<Drawing> {
        let frame = subject.settings.frame();
        let radius = self.radius.unwrap_or(f32::INFINITY);
        if shown.iter().any(|show| matches!(show.origin(), Origin::Stage(_))) {
            let [low, high] = subject.bounds()?;
            let cells: f32 = [0, 2]
                .map(|axis| {
                    (high[axis] - low[axis]).min(2.0 * radius) / subject.settings.cell_size()
                })
                .iter()
                .product();
            if cells > MAX_STAGE_CELLS {
                let message = format!(
                    "a stage of {cells:.0} cells is more than the {MAX_STAGE_CELLS} that can be drawn; choose a part with --around and --radius"
                );
                return Err(Failure::new("too_large", message));
            }
        }
        let [x, _, z] = frame.to_mesh(self.around.unwrap_or_default());
        let [bottom, top] = self.heights.unwrap_or([f32::NEG_INFINITY, f32::INFINITY]);
        let corners = [[x - radius, bottom, z - radius], [x + radius, top, z + radius]];
        Ok(Drawing::new(&subject.settings).with_bounds(corners.map(|corner| frame.to_user(corner))))
    }
}

impl Marks {
    fn add_to(&self, drawing: &mut Drawing, subject: &Subject) -> Result<()> {
        let Some(from) = self.from else { return Ok(()) };
        if let Some(to) = self.to {
            add_path(drawing, subject.nav()?, [from, to], self.shortest)?;
        }
        self.by.map_or(Ok(()), |by| add_slide(drawing, subject.nav()?, from, by, self.steps))
    }
}

/// Refuses, before any long work, a file of none of these formats or one that must not be written.
pub(crate) fn check_output(path: &Path, formats: &[&str], inputs: &[PathBuf]) -> Result<()> {
    if !has_extension(path, formats) {
        return Err(Failure::usage(format!(
            "{} names no format that can be drawn; end it in .{}",
            path.display(),
            formats.join(" or .")
        )));
    }
    Destination::check_place(path, inputs)
}

pub(crate) fn add_path(
    drawing: &mut Drawing,
    nav: &Nav,
    [from, to]: [[f32; 3]; 2],
    shortest: bool,
) -> Result<()> {
    let query = nav.query().with_shortest(shortest);
    let route = query.path(from, to)?;
    let kind = if route.is_complete() { "path" } else { "partial path" };
    drawing.add_legend(
        &format!("{kind}, {} long", show_number((f64::from(route.length()) * 10.0).round() / 10.0)),
        PATH_COLOR,
    );
    drawing.add_path(route.points(), PATH_COLOR);
    Ok(())
}

pub(crate) fn add_slide(
    drawing: &mut Drawing,
    nav: &Nav,
    from: [f32; 3],
    by: [f32; 3],
    steps: u32,
) -> Result<()> {
    let mut mover = nav.mover(from)?;
    let mut track = vec![mover.position()];
    for _ in 0..steps {
        nav.slide(&mut mover, by)?;
        track.push(mover.position());
    }
    drawing.add_legend(&format!("slide, {}", count(steps as usize, "step")), SLIDE_COLOR);
    drawing.add_path(&track, SLIDE_COLOR);
    drawing.add_agent(mover.position(), nav.agent_size(), SLIDE_COLOR);
    Ok(())
}

/// The files' names, and the agent's if there are several.
pub(crate) fn title(files: &[PathBuf], subject: &Subject) -> String {
    let names: Vec<_> = files
        .iter()
        .filter_map(|file| file.file_name())
        .map(|name| name.to_string_lossy())
        .collect();
    let agent = if subject.settings.agents().count() > 1 {
        format!(" ({})", subject.agent)
    } else {
        String::new()
    };
    names.join(", ") + &agent
}

/// Draws a level and its navmesh from an angle, with `marks` on top.
pub(crate) fn write_overview(
    subject: &Subject,
    marks: &Drawing,
    title: &str,
    path: &Path,
) -> Result<()> {
    let shot =
        Shot { title: title.into(), angle: Some([-28.0, 46.0]), width: 1200, back_faces: false };
    write_picture(
        subject,
        &[Show::Level, Show::Polygons],
        &Drawing::new(&subject.settings),
        marks,
        &shot,
        path,
    )
    .map(drop)
}

/// Writes a picture of the layers, each cut as `blank` is, and returns its size.
fn write_picture(
    subject: &Subject,
    shown: &[Show],
    blank: &Drawing,
    marks: &Drawing,
    shot: &Shot,
    path: &Path,
) -> Result<[u32; 2]> {
    let mut picture = Picture::new(&subject.settings);
    for &show in shown {
        let mut drawing = blank.clone();
        subject.add_to(&mut drawing, show)?;
        picture.add(&drawing, Role::of(show));
    }
    picture.add(marks, Role::Mark);
    let sheet = picture.shoot(shot)?;
    let bytes = if has_extension(path, &["svg"]) {
        svg::encode(&sheet).into_bytes()
    } else {
        png::encode(&sheet)?
    };
    walkable::write_whole(path, &bytes)?;
    Ok(sheet.size)
}
