//! What the shells for C, Python and JavaScript have in common: the `walkable` crate's builders and
//! borrowed values, as plain owned ones that another language can fill in.

mod bake;
mod query;

pub use bake::{Source, bake, bake_watched};
pub use query::{Options, Prepared, random_point};
use walkable::{AgentSettings, Crowd, Editor, ErrorKind, LinkMode, Nav, Obstacle};

/// A result whose error is a [`Failure`].
pub type Result<T> = std::result::Result<T, Failure>;

/// An error of the library's, or of a shell's.
#[derive(Debug)]
pub struct Failure {
    /// What kind of thing went wrong.
    pub kind: ErrorKind,
    /// The problem and the remedy.
    pub message: String,
}

impl Failure {
    /// An argument is not valid.
    #[cold]
    pub fn argument(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::InvalidArgument, message: message.into() }
    }
}

impl<E: Into<walkable::Error>> From<E> for Failure {
    #[cold]
    fn from(error: E) -> Self {
        let error = error.into();
        Self { kind: error.kind(), message: error.to_string() }
    }
}

/// Adds an obstacle, or moves the one that has this id.
pub fn set_obstacle(editor: &mut Editor, id: u32, obstacle: Obstacle) -> Result<()> {
    match editor.add_obstacle(id, obstacle.clone()) {
        Err(error) if error.kind() == ErrorKind::Occupied => {
            Ok(editor.move_obstacle(id, obstacle)?)
        }
        added => Ok(added?),
    }
}

/// The changes to store. They would leave out whatever still waits for an update.
pub fn changes(editor: &Editor) -> Result<Vec<u8>> {
    if editor.pending() > 0 {
        return Err(Failure::argument("some changes are not baked yet; call `update` first"));
    }
    Ok(editor.nav().changes().to_bytes())
}

/// A crowd's agent. What is `None` comes from the navmesh, or from the speed.
#[expect(missing_docs, reason = "each is the setting of the same name in `AgentSettings`")]
pub struct AgentOptions {
    pub speed: f32,
    pub radius: Option<f32>,
    pub height: Option<f32>,
    pub acceleration: Option<f32>,
    pub priority: u8,
    pub avoidance: bool,
    pub pushable: bool,
    pub manual_links: bool,
}

impl AgentOptions {
    /// Adds such an agent on this navmesh, with the filter and the extents of `options`.
    pub fn add(
        &self,
        crowd: &mut Crowd,
        nav: &Nav,
        at: [f32; 3],
        options: &Prepared,
    ) -> Result<u64> {
        let usual = nav.agent_settings(self.speed);
        let settings = (options.agent_settings())
            .with_speed(self.speed)
            .with_radius(self.radius.unwrap_or(usual.radius()))
            .with_height(self.height.unwrap_or(usual.height()))
            .with_priority(self.priority)
            .with_avoidance(self.avoidance)
            .with_pushable(self.pushable)
            .with_link_mode(if self.manual_links { LinkMode::Manual } else { LinkMode::Automatic });
        let settings =
            self.acceleration.into_iter().fold(settings, AgentSettings::with_acceleration);
        Ok(crowd.add(nav, options.on(nav).nearest(at)?, &settings)?.into())
    }
}
