//! Draws the time of each stage, ours under the C++'s, as SVG.

use crate::benches::Unit;
use crate::report::{amount, times};
use crate::timing::{STEP_NAMES, StepTimes};

/// Paul Tol's muted scheme, which color-blind readers can tell apart.
const COLORS: [&str; STEP_NAMES.len()] = [
    "#332288", "#88ccee", "#44aa99", "#117733", "#ddcc77", "#999933", "#cc6677", "#882255",
    "#aa4499",
];
const WIDTH: f64 = 860.0;
const TOP: f64 = 84.0;
const LEVEL_HEIGHT: f64 = 52.0;
const BAR_LEFT: f64 = 190.0;
const BAR_LENGTH: f64 = 590.0;
const BAR_HEIGHT: f64 = 17.0;

pub fn draw(levels: &[(&str, [StepTimes; 2])]) -> String {
    let height = TOP + LEVEL_HEIGHT * levels.len() as f64;
    let title = "Bake time by stage on one thread, each level scaled to its longer bar";
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{height}\" \
         font-family=\"sans-serif\" font-size=\"13\" role=\"img\">\n<title>{title}</title>\n"
    );
    svg += &rectangle([0.0; 2], [WIDTH, height], "#ffffff");
    svg += &text([16.0, 28.0], "bold", title);
    for (index, (name, color)) in STEP_NAMES.iter().zip(COLORS).enumerate() {
        let left = 16.0 + 93.0 * index as f64;
        svg += &rectangle([left, 46.0], [12.0; 2], color);
        svg += &text([left + 17.0, 57.0], "normal", name);
    }
    for (index, (level, stages)) in levels.iter().enumerate() {
        svg += &level_bars(TOP + LEVEL_HEIGHT * index as f64, level, stages);
    }
    svg + "</svg>\n"
}

fn level_bars(top: f64, level: &str, [ours, theirs]: &[StepTimes; 2]) -> String {
    let [our_total, their_total] = [ours, theirs].map(|stages| stages.iter().sum::<f64>());
    let per_second = BAR_LENGTH / our_total.max(their_total);
    let ratio = format!(", {} as fast", times(their_total / our_total));
    text([16.0, top + BAR_HEIGHT + 5.0], "bold", level)
        + &bar(top, "C++", theirs, per_second, "")
        + &bar(top + BAR_HEIGHT + 2.0, "Walkable", ours, per_second, &ratio)
}

fn bar(top: f64, side: &str, stages: &StepTimes, per_second: f64, remark: &str) -> String {
    let baseline = top + BAR_HEIGHT - 4.0;
    let mut left = BAR_LEFT;
    let mut svg = text([BAR_LEFT - 68.0, baseline], "normal", side);
    for (seconds, color) in stages.iter().zip(COLORS) {
        svg += &rectangle([left, top], [seconds * per_second, BAR_HEIGHT], color);
        left += seconds * per_second;
    }
    let label = amount(stages.iter().sum(), Unit::Seconds) + remark;
    svg + &text([left + 6.0, baseline], "normal", &label)
}

fn rectangle([x, y]: [f64; 2], [width, height]: [f64; 2], color: &str) -> String {
    format!(r#"<rect x="{x:.1}" y="{y}" width="{width:.1}" height="{height}" fill="{color}"/>"#)
        + "\n"
}

fn text([x, y]: [f64; 2], weight: &str, words: &str) -> String {
    let words = words.replace('&', "&amp;").replace('<', "&lt;");
    format!(r#"<text x="{x:.1}" y="{y}" font-weight="{weight}">{words}</text>"#) + "\n"
}
