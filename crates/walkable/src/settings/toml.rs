//! Settings from a TOML file, whose keys are the names of the command line's flags.

use std::path::Path;

use ::toml::de::{DeTable, DeValue};

use crate::{ErrorKind, Result, Settings};

const AGENT_SIZES: [&str; 3] = ["radius", "height", "climb"];

impl Settings {
    /// Applies the settings in a TOML file, in UTF-8 or UTF-16. See [`Self::with_toml`].
    ///
    /// # Errors
    /// The file cannot be read, or as for [`Self::with_toml`].
    pub fn with_toml_file(self, path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let text = crate::disk::read_text(path)?;
        if text.contains('\0') {
            return Err(ErrorKind::InvalidSetting.because(format_args!(
                "{}: this is neither UTF-8 nor UTF-16 with a byte order mark; save it as UTF-8",
                path.display()
            )));
        }
        self.with_toml(&text).map_err(|error| error.within(path.display()))
    }

    /// Applies settings written in TOML. A `preset` goes first, wherever it stands.
    ///
    /// ```
    /// let settings = walkable::Settings::default().with_toml(r#"
    ///     preset = "unreal"
    ///     cell-size = 20
    ///     exclude = ["Sky*"]
    ///     area = { Water = 1 }
    ///     agent.rat = { radius = 15, height = 40, climb = 25 }
    /// "#)?;
    /// assert_eq!(settings.cell_size(), 20.0);
    /// # Ok::<(), walkable::Error>(())
    /// ```
    ///
    /// # Errors
    /// The text is not TOML, or a key or a value is not known. The message gives the line.
    pub fn with_toml(mut self, text: &str) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let line_at = |offset: usize| {
            format!("line {}", 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count())
        };
        let table = DeTable::parse(&text).map_err(|error| {
            let message = format!(
                "{}; write each setting as TOML, like cell-size = 0.3 or frame = \"z-up\"",
                error.message()
            );
            ErrorKind::InvalidSetting
                .because(message)
                .within(line_at(error.span().map_or(0, |span| span.start)))
        })?;
        let mut entries: Vec<_> = table.get_ref().iter().collect();
        entries.sort_by_key(|(key, _)| !key.get_ref().eq_ignore_ascii_case("preset"));
        for (key, value) in entries {
            let apply = |settings: Self| {
                texts(key.get_ref(), value.get_ref())?
                    .iter()
                    .try_fold(settings, |settings, text| settings.with_named(key.get_ref(), text))
            };
            self = apply(self).map_err(|error| error.within(line_at(key.span().start)))?;
        }
        Ok(self)
    }
}

/// A value as the texts that its flag would take, once or repeated.
fn texts(name: &str, value: &DeValue<'_>) -> Result<Vec<String>> {
    match value {
        DeValue::Table(table) => {
            let spelled = name.to_ascii_lowercase().replace('_', "-");
            if !["agent", "agent-jumps", "area", "area-flags"].contains(&spelled.as_str()) {
                let message = format!(
                    "there is no section [{name}]; put settings at the top of the file, and only agent, agent-jumps, area and area-flags in sections"
                );
                return Err(ErrorKind::InvalidSetting.because(message));
            }
            table
                .iter()
                .map(|(key, value)| Ok(format!("{}={}", key.get_ref(), text(value.get_ref())?)))
                .collect()
        }
        DeValue::Array(items)
            if !items
                .iter()
                .any(|item| matches!(item.get_ref(), DeValue::Integer(_) | DeValue::Float(_))) =>
        {
            items.iter().map(|item| text(item.get_ref())).collect()
        }
        _ => Ok(vec![text(value)?]),
    }
}

fn text(value: &DeValue<'_>) -> Result<String> {
    let joined = |parts: Result<Vec<String>>| Ok(parts?.join(","));
    match value {
        DeValue::String(text) => Ok(text.to_string()),
        DeValue::Integer(number) => Ok(i128::from_str_radix(number.as_str(), number.radix())
            .map_or_else(|_| number.to_string(), |whole| whole.to_string())),
        DeValue::Float(number) => Ok(number.as_str().into()),
        DeValue::Boolean(switch) => Ok(switch.to_string()),
        DeValue::Datetime(date) => Ok(date.to_string()),
        DeValue::Array(items) => joined(items.iter().map(|item| text(item.get_ref())).collect()),
        DeValue::Table(sizes) => {
            let keys: Vec<&str> = sizes.keys().map(|key| key.get_ref().as_ref()).collect();
            if keys.len() != AGENT_SIZES.len()
                || !AGENT_SIZES.iter().all(|size| keys.contains(size))
            {
                return Err(ErrorKind::InvalidSetting.because(format_args!(
                    "an agent has the keys {keys:?}; give it a radius, a height and a climb"
                )));
            }
            joined(
                AGENT_SIZES
                    .iter()
                    .filter_map(|&size| sizes.get(size))
                    .map(|size| text(size.get_ref()))
                    .collect(),
            )
        }
    }
}
