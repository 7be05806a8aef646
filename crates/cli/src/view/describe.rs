//! The viewer's state as the page reads it. `State` in `api.js` is the other side.

use std::path::Path;

use serde_json::{Value, json};
use walkable::{Nav, Settings};

use super::geometry::stage_radius;
use super::workbench::State;
use crate::draw::{Source, Subject, title};
use crate::output::{as_flag, number, point, points};
use crate::{Result, info};

pub(super) fn describe(source: &Source, state: &State) -> Result<Value> {
    let Subject { level, settings, agent, nav } = &state.subject;
    let stem = source.files.first().and_then(|file| file.file_stem()).unwrap_or_default();
    let download = format!("{}.nav", stem.to_string_lossy());
    let size =
        settings.agents().find(|(name, _)| name == agent).map(|(_, own)| own).unwrap_or_default();
    let axes = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]
        .map(|axis| settings.frame().to_mesh(axis));
    Ok(json!({
        "title": title(&source.files, &state.subject),
        "hasLevel": level.is_some(),
        "bounds": points(state.subject.bounds()?),
        "axes": points(axes),
        "cellSize": number(settings.cell_size()),
        "cellHeight": number(settings.cell_height()),
        "stageRadius": stage_radius(&state.subject)?.map(number),
        "agents": Vec::from_iter(settings.agents().map(|(name, _)| name)),
        "agent": { "name": agent, "radius": number(size.agent_radius()), "height": number(size.agent_height()) },
        "settings": fields(settings),
        "command": level.is_some().then(|| command(source, &state.subject, &download)),
        "download": download,
        "problem": state.problem,
        "milliseconds": state.milliseconds,
        "navmesh": nav.as_ref().map(navmesh).transpose()?,
    }))
}

fn navmesh(nav: &Nav) -> Result<Value> {
    let obstacles = nav.obstacles().map(
        |(id, obstacle)| json!({ "id": id, "points": points(obstacle.outline(nav.frame()).0) }),
    );
    let links = nav
        .links()
        .filter(|link| !link.is_generated())
        .map(|link| json!({ "id": link.id(), "points": [point(link.from()), point(link.to())] }));
    Ok(json!({
        "summary": info::summarize(nav)?.text,
        "warnings": Vec::from_iter(nav.warnings().map(|warning| warning.spelled(as_flag))),
        "dynamic": nav.settings().dynamic(),
        "obstacles": Value::from_iter(obstacles),
        "links": Value::from_iter(links),
    }))
}

/// Each setting with its help. Those that every bake has are in a group, and get a field.
fn fields(settings: &Settings) -> Value {
    let defaults: Vec<_> = Settings::default().named().collect();
    let field = |(name, value): (&str, String)| {
        let default = defaults.iter().find(|(known, _)| *known == name);
        let about = Settings::catalog().find(|setting| setting.name == name).zip(default);
        let help = about.map(|(about, (_, default))| match about.value_name {
            Some(_) => format!("{} [default: {default}]", about.help),
            None => about.help.into(),
        });
        json!({ "name": name, "value": value, "group": about.map(|it| it.0.group), "help": help })
    };
    settings.named().map(field).collect()
}

/// The command that bakes the same navmesh.
fn command(source: &Source, subject: &Subject, output: &str) -> String {
    // A flag at its default is needed too where a .gset has recorded something else.
    let recorded: Vec<_> = subject
        .level
        .iter()
        .flat_map(|level| Settings::recorded_in(level).named().collect::<Vec<_>>())
        .collect();
    let defaults: Vec<_> = Settings::default().named().collect();
    let restored = subject
        .settings
        .named()
        .filter(|setting| defaults.contains(setting) && !recorded.contains(setting));
    let mut words = vec!["walkable build".to_owned()];
    words.extend(source.levels().iter().map(|file| quote(file)));
    words.extend(info::flags(&subject.settings));
    words.extend(restored.map(|(name, value)| format!("--{name} {value}")));
    words.push(format!("-o {}", quote(Path::new(output))));
    words.join(" ")
}

/// A path as one word for a shell.
fn quote(path: &Path) -> String {
    let text = path.to_string_lossy();
    let text = if text.starts_with('-') { format!("./{text}") } else { text.into() };
    let is_plain = text.chars().all(|letter| letter.is_alphanumeric() || "/._-".contains(letter));
    if is_plain { text } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
