//! The order in which settings from several sources count.

use std::path::Path;
#[cfg(feature = "toml")]
use std::path::PathBuf;

use crate::{ErrorKind, Level, Result, Settings};

/// What a user has asked for, from several sources.
///
/// In whatever order they are given here, each of these overrides the ones before it: the defaults,
/// the settings recorded in the level, the preset, the settings file, and single settings.
///
/// ```no_run
/// let overrides = walkable::Overrides::new().with_named("cell-size", "20").with_preset("unreal");
/// let (level, settings) = overrides.open_levels(["yard.obj"])?;
/// assert_eq!(settings.cell_size(), 20.0);
/// # Ok::<(), walkable::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overrides {
    preset: Option<String>,
    #[cfg(feature = "toml")]
    file: Option<PathBuf>,
    named: Vec<(String, String)>,
}

impl Overrides {
    /// None yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Starts from the settings for an engine, such as `"unreal"`.
    #[must_use]
    pub fn with_preset(self, name: impl Into<String>) -> Self {
        Self { preset: Some(name.into()), ..self }
    }

    /// Reads settings from a file. See [`Settings::with_toml_file`].
    #[cfg(feature = "toml")]
    #[must_use]
    pub fn with_file(self, path: impl Into<PathBuf>) -> Self {
        Self { file: Some(path.into()), ..self }
    }

    /// Gives one setting. See [`Settings::with_named`].
    #[must_use]
    pub fn with_named(mut self, name: impl Into<String>, text: impl Into<String>) -> Self {
        self.named.push((name.into(), text.into()));
        self
    }

    /// Reads level files as one level, and gives the settings to bake it with.
    ///
    /// # Errors
    /// There is no path, a level cannot be read, or as for [`Self::settings_for`].
    pub fn open_levels(
        &self,
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<(Level, Settings)> {
        let given = self.given()?;
        let level = given.open_levels(paths)?;
        let settings = given.for_level(&level);
        Ok((level, settings))
    }

    /// The settings to bake a level with.
    ///
    /// # Errors
    /// The file cannot be read, or a name or a value is not a setting's.
    pub fn settings_for(&self, level: &Level) -> Result<Settings> {
        Ok(self.given()?.for_level(level))
    }

    fn given(&self) -> Result<Settings> {
        let mut settings = Settings::default();
        if let Some(preset) = &self.preset {
            settings = settings.with_named("preset", preset)?;
        }
        #[cfg(feature = "toml")]
        if let Some(file) = &self.file {
            settings = settings.with_toml_file(file)?;
        }
        self.named
            .iter()
            .try_fold(settings, |settings, (name, text)| settings.with_named(name, text))
    }
}

impl Settings {
    /// Reads several level files as one level. See [`Self::open_level`].
    ///
    /// # Errors
    /// There is no path, or as for [`Level::open`] and [`Level::append`].
    pub fn open_levels(&self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Level> {
        let mut levels = paths.into_iter().map(|path| self.open_level(path));
        let none = || ErrorKind::InvalidArgument.because("no level is named; give at least one");
        let mut whole = levels.next().ok_or_else(none)??;
        for level in levels {
            whole.append(level?)?;
        }
        Ok(whole)
    }
}
