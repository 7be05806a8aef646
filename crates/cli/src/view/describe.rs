//! The viewer's state as the page reads it. `State` in `api.js` is the other side.

use std::path::Path;

use serde_json::{Value, json};
use walkable::{LinkKind, Nav, Settings};

use super::as_field;
use super::geometry::stage_radius;
use super::state::{Shown, State};
use crate::draw::{Source, Subject, title};
use crate::output::{count, number, point, points, shell_word};
use crate::{Result, info, query};

pub(super) fn describe(source: &Source, state: &State) -> Result<Value> {
    let Shown { subject, given, milliseconds, origin } = &state.shown;
    let Subject { level, settings, agent, nav } = subject;
    let stem = source.files.first().and_then(|file| file.file_stem()).unwrap_or_default();
    let download = format!("{}.nav", stem.to_string_lossy());
    let size =
        settings.agents().find(|(name, _)| name == agent).map(|(_, own)| own).unwrap_or_default();
    let axes = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]
        .map(|axis| settings.frame().to_mesh(axis));
    Ok(json!({
        "revision": state.revision,
        "origin": origin,
        "undo": state.undo,
        "title": title(&source.files, subject),
        "hasLevel": level.is_some(),
        "bounds": points(subject.bounds()?),
        "axes": points(axes),
        "cellSize": number(settings.cell_size()),
        "cellHeight": number(settings.cell_height()),
        "stageRadius": stage_radius(subject)?.map(number),
        "agents": Vec::from_iter(settings.agents().map(|(name, _)| name)),
        "agent": {
            "name": agent, "radius": number(size.agent_radius()),
            "height": number(size.agent_height()), "climb": number(size.agent_climb()),
        },
        "radius": number(state.radius.unwrap_or(size.agent_radius())),
        "presets": presets(),
        "given": given,
        "settings": fields(settings),
        "command": milliseconds.map(|_| command(source, subject, &download)).transpose()?,
        "download": download,
        "problem": state.problem,
        "milliseconds": milliseconds,
        "navmesh": nav.as_ref().map(navmesh).transpose()?,
    }))
}

fn navmesh(nav: &Nav) -> Result<Value> {
    let obstacles = nav.obstacles().map(|(id, obstacle)| {
        let (outline, height) = obstacle.outline(nav.frame());
        let is_open = obstacle.door().map(|_| !obstacle.blocks());
        json!({ "id": id, "points": points(outline), "height": number(height), "isOpen": is_open })
    });
    let links = nav
        .links()
        .filter(|link| !link.is_generated())
        .map(|link| json!({ "id": link.id(), "points": [point(link.from()), point(link.to())] }));
    let mut summary = Vec::from_iter(nav.file_format().map(|format| format.to_string()));
    summary.push(info::summarize(nav)?.text);
    if nav.links().any(|link| link.is_generated()) {
        let kinds = [LinkKind::Drop, LinkKind::Climb, LinkKind::Jump]
            .map(|kind| count(nav.links().filter(|link| link.kind() == kind).count(), kind.name()));
        summary.push(format!("Generated: {}", kinds.join(", ")));
    }
    Ok(json!({
        "summary": summary.join("\n"),
        "isForeign": nav.file_format().is_some(),
        "warnings": Vec::from_iter(nav.warnings().map(|warning| warning.spelled(as_field))),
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

/// Each preset's values for the settings in which the presets differ.
fn presets() -> Value {
    let [meters, unreal] = [Settings::default(), Settings::unreal()];
    let own = |settings: &Settings, other: &Settings| {
        Value::from_iter(settings.named().filter(|it| !other.named().any(|theirs| theirs == *it)))
    };
    json!({ "meters": own(&meters, &unreal), "unreal": own(&unreal, &meters) })
}

/// The command that writes the same file as the download.
fn command(source: &Source, subject: &Subject, output: &str) -> Result<String> {
    let changes = query::ask(subject.nav()?.clone(), &json!({ "op": "changes" }))?;
    let requests = changes["requests"].as_array().into_iter().flatten();
    let mut words = vec!["walkable build".to_owned()];
    words.extend(source.levels().iter().map(|file| quote(file)));
    words.extend(info::flags(&subject.settings, subject.level.as_deref())?);
    words.extend(requests.map(|it| format!("--request {}", shell_word(&it.to_string()))));
    words.push(format!("-o {}", quote(Path::new(output))));
    Ok(words.join(" "))
}

/// A path as one word for a shell.
fn quote(path: &Path) -> String {
    let text = path.to_string_lossy();
    shell_word(&if text.starts_with('-') { format!("./{text}") } else { text.into() })
}
