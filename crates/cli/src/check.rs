//! `walkable check`.

use std::path::PathBuf;
use std::time::Instant;

use serde_json::{Value, json};
use walkable::Finding;

use crate::failure::Spelling;
use crate::input::parse_point;
use crate::output::{as_flag, count, point, show_point};
use crate::settings::SettingFlags;
use crate::{Report, Result, output};

/// A person is shown this many; JSON has them all.
const FINDINGS_SHOWN: usize = 20;

#[derive(clap::Args)]
pub(crate) struct Check {
    /// The level; several are checked as one
    #[arg(value_name = "LEVEL", required = true)]
    levels: Vec<PathBuf>,
    /// With --to: name the places that come nearest to joining two points
    #[arg(long, value_name = "X,Y,Z", value_parser = parse_point, allow_hyphen_values = true, requires = "to")]
    from: Option<[f32; 3]>,
    /// The other point
    #[arg(long, value_name = "X,Y,Z", value_parser = parse_point, allow_hyphen_values = true, requires = "from")]
    to: Option<[f32; 3]>,
    #[command(flatten)]
    settings: SettingFlags,
}

impl Check {
    pub(crate) fn run(self) -> Result<Report> {
        let (level, settings) = self.settings.open_levels(&self.levels)?;
        let started = Instant::now();
        let trip = self.from.zip(self.to);
        let mut check = walkable::Check::new(&level, &settings);
        if let Some((from, to)) = trip {
            check = check.with_trip(from, to);
        }
        let findings = check.run()?;
        let milliseconds = started.elapsed().as_secs_f64() * 1e3;
        let warnings = output::warn(findings.nav().warnings());

        let is_joined = trip.map(|_| !findings.iter().any(Finding::is_on_trip));
        let has_agents = findings.nav().agent_names().len() > 1;
        let describe = |finding: &Finding| {
            let whose = finding.agent().filter(|_| has_agents).map(|name| format!(", for {name}"));
            let message = finding.spelled(as_flag).replacen("; ", "\n  help: ", 1);
            let kind = finding.kind().name();
            let at = show_point(finding.at());
            format!("{kind} at {at}{}\n  {message}", whose.unwrap_or_default())
        };
        let mut lines = Vec::from_iter(is_joined.map(|is_joined| {
            if is_joined {
                "A path joins the two points.".to_owned()
            } else {
                "No path joins the two points. What stands between them comes first.".into()
            }
        }));
        lines.extend(findings.iter().take(FINDINGS_SHOWN).map(describe));
        let mut summary = count(findings.iter().len(), "finding");
        if findings.iter().len() > FINDINGS_SHOWN {
            summary += &format!(", of which the worst {FINDINGS_SHOWN} are shown; --json has all");
        }
        if findings.untried() > 0 {
            let places = count(findings.untried(), "narrow place");
            summary +=
                &format!(". Not tried: {places}; --from and --to try those on one way first");
        }
        lines.push(summary);

        let json = json!({
            "findings": findings.iter().map(|it| to_json(it, as_flag)).collect::<Value>(), "untried": findings.untried(),
            "reachable": is_joined, "warnings": warnings, "ms": { "check": milliseconds },
        });
        Ok(Report { text: lines.join("\n"), json })
    }
}

pub(crate) fn to_json(finding: &Finding, spelling: Spelling) -> Value {
    json!({
        "kind": finding.kind().name(), "at": point(finding.at()), "message": finding.spelled(spelling),
        "agent": finding.agent(), "on_trip": finding.is_on_trip(),
    })
}
