//! How far each agent drops, climbs and jumps.

pub(crate) use walkable_bake::jumps::Jumps;

use crate::message::setting;
use crate::{ErrorKind, Result, Settings, area, flag};

/// The longest jump, in cells. A change costs more with the square of it.
const MOST_CELLS: f32 = 1000.0;

impl Settings {
    /// Gives the agent of this name its own [`Self::jump_down`], [`Self::jump_up`] and
    /// [`Self::jump_across`].
    #[must_use]
    pub fn with_agent_jumps(
        mut self,
        name: impl Into<String>,
        down: f32,
        up: f32,
        across: f32,
    ) -> Self {
        self.agent_jumps.insert(name.into(), Jumps { down, up, across });
        self
    }

    /// Whether ledges are told from walls: with [`Self::ledges`], or because an agent jumps.
    pub fn has_ledges(&self) -> bool {
        self.ledges || self.common_jumps().any() || self.agent_jumps.values().any(|it| it.any())
    }

    fn common_jumps(&self) -> Jumps {
        Jumps { down: self.jump_down, up: self.jump_up, across: self.jump_across }
    }

    pub(crate) fn jumps_of(&self, agent: usize) -> Jumps {
        let name = self.agents.get(agent).map_or(super::DEFAULT_AGENT, |agent| &agent.name);
        let own = self.agent_jumps.iter().find(|(other, _)| *other == name);
        own.map_or_else(|| self.common_jumps(), |(_, &jumps)| jumps)
    }

    /// The area and the flags of generated drops, jumps and climbs.
    pub(crate) fn jump_surfaces(&self) -> [(u8, u16); 3] {
        [(area::DROP, flag::DROP), (area::GAP, flag::GAP), (area::CLIMB, flag::CLIMB)].map(
            |(area, own)| (area, self.area_flags.get(&area).copied().unwrap_or(flag::JUMP | own)),
        )
    }

    pub(super) fn validate_jumps(&self) -> Result<()> {
        let refuse = |message: String| Err(ErrorKind::InvalidSetting.because(message));
        let is_known = |name: &&String| self.agents().any(|(known, _)| known == *name);
        if let Some(name) = self.agent_jumps.keys().find(|name| !is_known(name)) {
            return refuse(format!(
                "{} names `{name}`, which is no agent; add it with {}",
                setting("agent-jumps"),
                setting(format_args!("agent {name}=RADIUS,HEIGHT,CLIMB"))
            ));
        }
        let limit = MOST_CELLS * self.cell_size();
        let common = (["jump-down", "jump-up", "jump-across"], self.common_jumps());
        let own = self.agent_jumps.values().map(|&jumps| (["agent-jumps"; 3], jumps));
        for (names, Jumps { down, up, across }) in own.chain([common]) {
            let mut sizes = names.into_iter().zip([down, up, across]);
            if let Some((name, size)) = sizes.find(|(_, size)| !(0.0..=limit).contains(size)) {
                return refuse(format!(
                    "{} cannot be {size}; give a length from 0 to the limit of {limit}, which is {MOST_CELLS} cells",
                    setting(name)
                ));
            }
        }
        if self.as_is && self.has_ledges() {
            return refuse(format!(
                "ledges and jumps are found in voxels, and {} makes none; leave it out, or place links by hand",
                setting("as-is")
            ));
        }
        Ok(())
    }
}
