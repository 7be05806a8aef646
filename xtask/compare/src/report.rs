//! Prints the measurements, as Markdown tables or as JSON Lines.

use crate::benches::{Bench, Row, Unit};
use crate::timing::{STEP_NAMES, StepTimes};

pub struct Report {
    json: bool,
    rows: Vec<(&'static Bench, String, Row)>,
}

impl Report {
    pub fn new(json: bool) -> Self {
        Self { json, rows: Vec::new() }
    }

    pub fn add(&mut self, bench: &'static Bench, level: String, row: Row) {
        if self.json {
            let Bench { name, title, .. } = bench;
            let level = serde_json::Value::from(level.as_str());
            println!(
                r#"{{"bench":"{name}","work":"{title}","level":{level},"ratio":{:.3}}}"#,
                row.ratio()
            );
        }
        self.rows.push((bench, level, row));
    }

    /// Each level's stage times: ours, then the C++'s.
    pub fn stages(&self) -> Vec<(&str, [StepTimes; 2])> {
        self.rows.iter().filter_map(|(_, level, row)| Some((level.as_str(), row.stages?))).collect()
    }

    fn rows_of<'a>(&'a self, bench: &'a Bench) -> impl Iterator<Item = (&'a str, &'a Row)> + Clone {
        let rows = self.rows.iter().filter(move |(of, ..)| of.title == bench.title);
        rows.map(|(_, level, row)| (level.as_str(), row))
    }

    pub fn end_bench(&self, bench: &Bench) {
        let Some((_, first)) = self.rows_of(bench).next().filter(|_| !self.json) else { return };
        let mut header = vec!["Level", "Walkable", bench.peer, "Ratio"];
        header.extend(first.others.iter().map(|other| other.0).chain(["Notes"]));
        let lines = self.rows_of(bench).map(|(level, row)| {
            let [ours, peer] = [row.ours, row.peer].map(|cost| amount(cost, bench.unit));
            let others = row.others.iter().map(|&(_, cost)| match cost {
                f64::INFINITY => "fails".into(),
                _ => format!("{} ({})", amount(cost, bench.unit), times(cost / row.ours)),
            });
            let cells = [level.into(), ours, peer, times(row.ratio())].into_iter();
            cells.chain(others).chain([row.note.clone()]).collect()
        });
        print_table(&format!("{} (`{}`)", bench.title, bench.name), &header, lines.collect());
        if first.stages.is_some() {
            self.print_stages();
        }
    }

    fn print_stages(&self) {
        let stages = self.stages();
        let header: Vec<_> = ["Stage"].into_iter().chain(stages.iter().map(|row| row.0)).collect();
        let lines = STEP_NAMES.iter().enumerate().map(|(step, name)| {
            let cells = stages.iter().map(|(_, [ours, theirs])| {
                let ratio = times(theirs[step] / ours[step]);
                format!("{} ({ratio})", amount(ours[step], Unit::Seconds))
            });
            [name.to_string()].into_iter().chain(cells).collect()
        });
        print_table("By stage: Walkable's time, and the ratio", &header, lines.collect());
    }

    pub fn summarize(&self, benches: &[&Bench]) {
        let measured = benches.iter().filter(|bench| self.rows_of(bench).next().is_some());
        let lines: Vec<_> = measured.map(|bench| self.summary(bench)).collect();
        if !self.json {
            let header = ["Work", "Against", "Mean", "Least", "Target", "Met"];
            print_table("Geometric means", &header, lines);
        }
    }

    fn summary(&self, bench: &Bench) -> Vec<String> {
        let ratios = self.rows_of(bench).map(|(_, row)| row.ratio());
        let least = ratios.clone().fold(f64::INFINITY, f64::min);
        let mean = (ratios.clone().map(f64::ln).sum::<f64>() / ratios.count() as f64).exp();
        let target = match bench.floor {
            Some(floor) => format!("{}, none under {}", times(bench.target), times(floor)),
            None => times(bench.target),
        };
        let met = mean >= bench.target && bench.floor.is_none_or(|floor| least >= floor);
        let met = if met { "yes" } else { "no" };
        vec![bench.title.into(), bench.peer.into(), times(mean), times(least), target, met.into()]
    }
}

fn print_table(title: &str, header: &[&str], mut lines: Vec<Vec<String>>) {
    lines.insert(0, header.iter().map(|&name| name.into()).collect());
    let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max();
    let widths: Vec<_> = (0..header.len()).filter_map(width).collect();
    lines.insert(1, widths.iter().map(|&width| "-".repeat(width)).collect());
    println!("### {title}\n");
    for line in lines {
        let cells = line.iter().zip(&widths).map(|(cell, &width)| format!("{cell:<width$}"));
        println!("| {} |", cells.collect::<Vec<_>>().join(" | "));
    }
    println!();
}

pub fn times(ratio: f64) -> String {
    format!("{}x", three_digits(ratio))
}

pub fn amount(cost: f64, unit: Unit) -> String {
    let (scale, name) = match unit {
        Unit::Bytes => (1e-6, "MB"),
        Unit::Seconds if cost < 1e-6 => (1e9, "ns"),
        Unit::Seconds if cost < 1e-3 => (1e6, "µs"),
        Unit::Seconds if cost < 1.0 => (1e3, "ms"),
        Unit::Seconds => (1.0, "s"),
    };
    format!("{} {name}", three_digits(cost * scale))
}

fn three_digits(value: f64) -> String {
    let decimals = usize::from(value < 100.0) + usize::from(value < 10.0);
    format!("{value:.decimals$}")
}
