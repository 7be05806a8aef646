//! Things that do not stop a job, but that its user should hear of.

use std::fmt;

use crate::message::{as_setting, spelled};

/// What a [`Warning`] is about.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
#[non_exhaustive]
pub enum WarningKind {
    /// The level seems to have other axes than the frame says.
    Frame,
    /// The level's floors seem to face down.
    Winding,
    /// The level and the settings seem to be in different units.
    Units,
    /// The level has so many cells that the bake will take long.
    Size,
    /// Rounding to whole cells changes an agent's size by much.
    Rounding,
    /// A setting has no effect on this kind of bake.
    Unused,
    /// An area has no flags, so the default filter keeps out of it.
    AreaFlags,
    /// A tile was partitioned again to make it sound.
    Repair,
    /// One of several agents has nowhere to stand.
    NothingWalkable,
    /// A link has an end that finds no ground.
    LooseLink,
    /// Merged parts leave some tiles out.
    MissingTiles,
    /// Something does not carry over into Detour's format.
    Export,
    /// An earlier navmesh could not be reused, or only in part.
    NotReused,
    /// The level's file holds something that was left out, converted or not used.
    Level,
    /// Faces of a level that is taken as it is could not be used or joined.
    NotJoined,
}

/// A sign that the result may not be what was meant. It displays as the finding and the remedy.
#[derive(Clone, Eq, PartialEq)]
pub struct Warning {
    kind: WarningKind,
    message: String,
}

impl WarningKind {
    #[doc(hidden)]
    pub fn because(self, message: impl fmt::Display) -> Warning {
        Warning { kind: self, message: message.to_string() }
    }
}

impl Warning {
    /// What the warning is about.
    pub fn kind(&self) -> WarningKind {
        self.kind
    }

    /// The message, with settings written your way. See [`Error::spelled`](crate::Error::spelled).
    pub fn spelled(&self, spell: impl Fn(&str, Option<&str>) -> String) -> String {
        spelled(&self.message, spell)
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.spelled(as_setting))
    }
}

impl fmt::Debug for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?}: {self}", self.kind)
    }
}
