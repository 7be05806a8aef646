//! The navmesh and the crowd of a world.

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use walkable::{AgentId, Crowd, Editor, Nav};

/// The navmesh as it is now, and the crowd on it. There are none until the first bake has ended.
#[derive(Default, Resource)]
pub struct Navigation {
    pub(crate) editor: Option<Editor>,
    pub(crate) crowd: Option<Crowd>,
    pub(crate) agents: EntityHashMap<AgentId>,
    /// The navmesh is another than the one that has been given the obstacles so far.
    pub(crate) is_replaced: bool,
}

impl Navigation {
    /// The navmesh, with its obstacles.
    pub fn nav(&self) -> Option<&Nav> {
        self.editor.as_ref().map(Editor::nav)
    }

    /// The crowd's agent for an entity, once that has found ground.
    pub fn agent(&self, entity: Entity) -> Option<walkable::Agent<'_>> {
        self.crowd.as_ref()?.agent(*self.agents.get(&entity)?).ok()
    }

    /// The crowd, the navmesh and an entity's agent, for the calls that have no component, such as `push`.
    pub fn agent_mut(&mut self, entity: Entity) -> Option<(&mut Crowd, &Nav, AgentId)> {
        Some((self.crowd.as_mut()?, self.editor.as_ref()?.nav(), *self.agents.get(&entity)?))
    }

    /// The agents carry on, unless the new navmesh is for other agents than theirs.
    pub(crate) fn replace(&mut self, nav: &Nav) {
        self.editor = Some(nav.edit());
        self.is_replaced = true;
        if self.crowd.as_mut().is_none_or(|crowd| crowd.catch_up(nav).is_err()) {
            self.crowd = Some(nav.crowd());
            self.agents.clear();
        }
    }

    pub(crate) fn clear(&mut self) {
        *self = Self::default();
    }
}
