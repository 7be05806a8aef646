//! Links.

use serde::{Deserialize, Serialize};
use walkable::{Link, Result};

use super::RemoveLink;
use crate::context::{Context, Done, Operation};
use crate::fields::{Number, Point, Whole};
use crate::options::LinkOptions;

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct AddLink {
    id: Whole<u32>,
    from: Point,
    to: Point,
    radius: Option<Number>,
    both_ways: Option<bool>,
    area: Option<Whole<u8>>,
    flags: Option<Whole<u16>>,
}

impl AddLink {
    pub(crate) fn options(&self) -> LinkOptions {
        LinkOptions {
            id: self.id.0,
            ends: [self.from.0, self.to.0],
            radius: self.radius.map(Number::get),
            both_ways: self.both_ways,
            area: self.area.map(Whole::get),
            flags: self.flags.map(Whole::get),
        }
    }

    pub(super) fn of(link: Link) -> Self {
        Self {
            id: Whole(link.id()),
            from: Point(link.from()),
            to: Point(link.to()),
            radius: Some(Number(link.radius())),
            both_ways: Some(link.both_ways()),
            area: Some(Whole(link.area())),
            flags: Some(Whole(link.flags())),
        }
    }
}

impl Operation for AddLink {
    type Reply = Done;

    fn answer(self, context: &mut Context<'_>) -> Result<Done> {
        let Whole(id) = self.id;
        let link = self.options().link(context.nav.agent_size().radius());
        let radius = link.radius();
        context.editor.add_link(link)?;
        let nav = context.editor.nav().for_agent(context.nav.agent_name())?;
        if !nav.is_link_attached(id) && nav.is_loaded(self.from) && nav.is_loaded(self.to) {
            context.warnings.push(format!(
                "link {id} has an end with no navmesh within {radius} of it, so no path takes it yet"
            ));
        }
        Ok(Done {})
    }
}

impl Operation for RemoveLink {
    type Reply = Done;

    fn answer(self, context: &mut Context<'_>) -> Result<Done> {
        context.editor.remove_link(self.id.0)?;
        context.agents.crowd.set_link_capacity(self.id.0, None);
        Ok(Done {})
    }
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SetLinkFlags {
    pub(super) id: Whole<u32>,
    pub(super) flags: Whole<u16>,
}

impl Operation for SetLinkFlags {
    type Reply = Done;

    fn answer(self, context: &mut Context<'_>) -> Result<Done> {
        context.editor.set_link_flags(self.id.0, self.flags.0).map(|()| Done {})
    }
}
