//! `walkable demo`: the whole job on a built-in level.

use std::path::PathBuf;
use std::time::Instant;

use serde_json::json;
use walkable::debug::Drawing;
use walkable::level::ReadOptions;
use walkable::{Level, Settings};

use crate::draw::{self, Subject};
use crate::output::{count, point, show_point};
use crate::query::ask;
use crate::walk::{show_path, show_points};
use crate::{Report, Result, info};

/// A walled yard with a stair, as the Unreal editor would export it.
const YARD: &[u8] = include_bytes!("../assets/yard.obj");
const PLATFORM: [f32; 3] = [-44.0, -790.0, 457.0];
const MIDDLE: [f32; 3] = [0.0, 0.0, 0.0];
const NEAR_THE_WALL: [f32; 3] = [1250.0, -200.0, 0.0];
const STEP: [f32; 3] = [80.0, -60.0, 0.0];
const STEPS: u32 = 6;

#[derive(clap::Args)]
pub(crate) struct Demo {
    /// The picture to write: .png or .svg
    #[arg(short, long, value_name = "OUT", default_value = "yard.png")]
    output: PathBuf,
}

impl Demo {
    pub(crate) fn run(self) -> Result<Report> {
        draw::check_output(&self.output, &["png", "svg"], &[])?;
        let level = Level::from_bytes(YARD, &ReadOptions::default())?;
        let started = Instant::now();
        let nav = walkable::bake(&level, &Settings::unreal())?;
        let milliseconds = started.elapsed().as_secs_f64() * 1e3;
        let summary = info::summarize(&nav)?;

        let path = ask(
            nav.clone(),
            &json!({ "op": "path", "from": point(PLATFORM), "to": point(MIDDLE) }),
        )?;
        let slide = ask(
            nav.clone(),
            &json!({ "op": "slide", "from": point(NEAR_THE_WALL), "by": point(STEP), "steps": STEPS }),
        )?;
        let paragraphs = [
            format!("Baked a yard of {} from Unreal in {milliseconds:.1} ms:\n{}", count(level.triangles().len(), "triangle"), summary.text),
            format!("From the platform down the stairs, in Unreal's coordinates.\n{}", show_path(&path)),
            format!("A monster at {} steps by {} into the wall, and slides along it:\n{}", show_point(NEAR_THE_WALL), show_point(STEP), show_points(&slide).join("\n")),
            format!("Drew both in {}.", self.output.display()),
            "Now your own level:\n  walkable info level.obj\n  walkable build level.obj --preset unreal -o level.nav\n  walkable view level.obj --preset unreal".into(),
        ];
        let mut marks = Drawing::new(nav.settings());
        draw::add_path(&mut marks, &nav, [PLATFORM, MIDDLE], false)?;
        draw::add_slide(&mut marks, &nav, NEAR_THE_WALL, STEP, STEPS)?;
        let subject = Subject::baked(Some(level), nav);
        draw::write_overview(&subject, &marks, "The yard, in Unreal's coordinates", &self.output)?;
        Ok(Report {
            text: paragraphs.join("\n\n"),
            json: json!({ "navmesh": summary.json, "path": path, "slide": slide, "picture": self.output.display().to_string() }),
        })
    }
}
