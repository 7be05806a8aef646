//! `walkable path` and `walkable slide`: one request each, from flags.

use serde_json::{Value, json};

use crate::input::{NavFile, parse_point};
use crate::output::{number, point, show_number};
use crate::{Failure, Report, Result, query};

/// What every request may carry.
#[derive(clap::Args)]
struct Options {
    /// Half sizes of the box in which a point is put on the mesh [default: the agent's height, twice that upwards]
    #[arg(long, value_name = "X,Y,Z", value_parser = parse_point, allow_hyphen_values = true)]
    extents: Option<[f32; 3]>,
    /// Use only polygons with one of these flags
    #[arg(long, value_name = "FLAGS", default_value_t = u16::MAX)]
    include: u16,
    /// Use no polygon with one of these flags
    #[arg(long, value_name = "FLAGS", default_value_t = 0)]
    exclude: u16,
    /// Keep a point on its storey and on its side of a wall [default: true]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    prefer_level: Option<bool>,
}

impl Options {
    fn ask(&self, nav: &NavFile, mut request: Value) -> Result<Value> {
        request["include"] = self.include.into();
        request["exclude"] = self.exclude.into();
        request["prefer_level"] = self.prefer_level.into();
        request["extents"] = self.extents.map(point).into();
        query::ask(nav.open()?, &request)
    }
}

#[derive(clap::Args)]
pub(crate) struct Path {
    #[command(flatten)]
    nav: NavFile,
    /// The start
    #[arg(long, value_name = "X,Y,Z", value_parser = parse_point, allow_hyphen_values = true)]
    from: [f32; 3],
    /// The goal
    #[arg(long, value_name = "X,Y,Z", value_parser = parse_point, allow_hyphen_values = true)]
    to: [f32; 3],
    /// Find the cheapest route under the costs, or with false Detour's [default: true]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    best: Option<bool>,
    /// Give up on a route that is longer than this
    #[arg(long, value_name = "LENGTH")]
    max_length: Option<f32>,
    /// Find the shortest route seen from above, instead of the cheapest
    #[arg(long, conflicts_with = "cost")]
    shortest: bool,
    /// Add points that keep the route on the ground, or with false give only its corners [default: true]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    follow_ground: Option<bool>,
    /// The cost of a unit of distance in an area. Repeatable
    #[arg(long, value_name = "AREA=COST", value_parser = parse_cost)]
    cost: Vec<(u8, f64)>,
    #[command(flatten)]
    options: Options,
}

fn parse_cost(text: &str) -> std::result::Result<(u8, f64), &'static str> {
    text.split_once('=')
        .and_then(|(area, cost)| area.parse().ok().zip(cost.parse().ok()))
        .ok_or("give an area and a number, such as 1=10")
}

impl Path {
    pub(crate) fn run(self) -> Result<Report> {
        if self.shortest && self.best == Some(true) {
            return Err(Failure::usage("--best and --shortest are two searches; give one"));
        }
        let costs =
            Value::from_iter(self.cost.iter().map(|(area, cost)| (area.to_string(), *cost)));
        let request = json!({
            "op": "path", "from": point(self.from), "to": point(self.to),
            "best": self.best, "max_length": self.max_length.map(number),
            "shortest": self.shortest, "follow_ground": self.follow_ground, "costs": costs,
        });
        let json = self.options.ask(&self.nav, request)?;
        Ok(Report { text: show_path(&json), json })
    }
}

/// The answer to a `path` request, for a person.
pub(crate) fn show_path(answer: &Value) -> String {
    let length = show_number(answer["length"].as_f64().unwrap_or(0.0));
    let mut lines = show_points(answer);
    for link in answer["links"].as_array().into_iter().flatten() {
        if let Some(line) = link["point"].as_u64().and_then(|place| lines.get_mut(place as usize)) {
            *line += &match link["kind"].as_str().filter(|&kind| kind != "placed") {
                Some(kind) => format!("  then {kind}"),
                None => format!("  then link {}", link["id"]),
            };
        }
    }
    let heading = match answer["status"].as_str() {
        Some("complete") => "Complete path",
        Some("too_far") => return "No path is within the greatest length".into(),
        _ => "Partial path (the goal cannot be reached)",
    };
    format!("{heading}, {length} long:\n{}", lines.join("\n"))
}

pub(crate) fn show_points(answer: &Value) -> Vec<String> {
    let show = |point: &Value| {
        point
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_f64)
            .map(show_number)
            .collect::<Vec<_>>()
            .join(",")
    };
    answer["points"]
        .as_array()
        .into_iter()
        .flatten()
        .map(|point| format!("  {}", show(point)))
        .collect()
}

#[derive(clap::Args)]
pub(crate) struct Slide {
    #[command(flatten)]
    nav: NavFile,
    /// The start
    #[arg(long, value_name = "X,Y,Z", value_parser = parse_point, allow_hyphen_values = true)]
    from: [f32; 3],
    /// The move of each step
    #[arg(long, value_name = "X,Y,Z", value_parser = parse_point, allow_hyphen_values = true)]
    by: [f32; 3],
    /// The number of steps
    #[arg(long, value_name = "N", default_value_t = 1)]
    steps: u32,
    #[command(flatten)]
    options: Options,
}

impl Slide {
    pub(crate) fn run(self) -> Result<Report> {
        let json = self.options.ask(&self.nav, json!({ "op": "slide", "from": point(self.from), "by": point(self.by), "steps": self.steps }))?;
        Ok(Report { text: format!("After each step:\n{}", show_points(&json).join("\n")), json })
    }
}
