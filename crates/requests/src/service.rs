//! Holds a world, and hands each request to what answers it.

use std::fmt;
use std::ops::DerefMut;

use serde::Deserialize;
use walkable::{Crowd, Editor, Error, Nav, Result};

use crate::context::{Common, Context, FilterFields, Operation, bad_request, check_size};
use crate::crowd::{NumberedCrowd, SharedCrowd, new_crowd};
use crate::fields::Fields;
use crate::reply::Reply;
use crate::{agents, ask, change, crowd, roll};

type Handler = fn(Fields<'_>, &mut Context<'_>) -> Result<Reply>;

fn handle<O: Operation>(fields: Fields<'_>, context: &mut Context<'_>) -> Result<Reply> {
    Ok(Reply::of(&fields.read::<O>()?.answer(context)?))
}

const OPERATIONS: &[(&str, Handler)] = &[
    ("nearest", handle::<ask::Nearest>),
    ("ground", handle::<ask::Ground>),
    ("path", handle::<ask::Path>),
    ("reachable", handle::<ask::Reachable>),
    ("distances", handle::<ask::Distances>),
    ("check_move", handle::<ask::CheckMove>),
    ("raycast", handle::<ask::Raycast>),
    ("sight", handle::<ask::Sight>),
    ("move", handle::<ask::Move>),
    ("slide", handle::<ask::Slide>),
    ("wall", handle::<ask::Wall>),
    ("random", handle::<ask::Random>),
    ("flee", handle::<ask::Flee>),
    ("add_obstacle", handle::<change::AddObstacle>),
    ("move_obstacle", handle::<change::MoveObstacle>),
    ("remove_obstacle", handle::<change::RemoveObstacle>),
    ("open_door", handle::<change::OpenDoor>),
    ("shut_door", handle::<change::ShutDoor>),
    ("add_geometry", handle::<change::AddGeometry>),
    ("remove_geometry", handle::<change::RemoveGeometry>),
    ("replace_geometry", handle::<change::ReplaceGeometry>),
    ("add_link", handle::<change::AddLink>),
    ("remove_link", handle::<change::RemoveLink>),
    ("set_link_flags", handle::<change::SetLinkFlags>),
    ("set_flags", handle::<change::SetFlags>),
    ("load", handle::<change::Load>),
    ("unload", handle::<change::Unload>),
    ("changes", handle::<change::Changes>),
    ("contents", handle::<change::Contents>),
    ("crowd", handle::<crowd::Walk>),
    ("add_agent", handle::<agents::AddAgent>),
    ("set_agent", handle::<agents::SetAgent>),
    ("remove_agent", handle::<agents::RemoveAgent>),
    ("set_target", handle::<agents::SetTarget>),
    ("set_velocity", handle::<agents::SetVelocity>),
    ("stop", handle::<agents::Stop>),
    ("replan", handle::<agents::Replan>),
    ("shift", handle::<agents::Shift>),
    ("push", handle::<agents::Push>),
    ("set_link_capacity", handle::<agents::SetLinkCapacity>),
    ("finish_link", handle::<agents::FinishLink>),
    ("tick", handle::<roll::Tick>),
    ("agents", handle::<roll::List>),
    ("save_crowd", handle::<roll::SaveCrowd>),
    ("restore_crowd", handle::<roll::RestoreCrowd>),
];

type Spelling = fn(&str, Option<&str>) -> String;

/// A navmesh that answers requests, and keeps the changes and the agents that they bring.
pub struct Service {
    editor: Editor,
    crowd: SharedCrowd,
    spelling: Option<Spelling>,
}

impl Service {
    /// The most bytes in a request. A longer one is refused as `too_large`.
    pub const LONGEST_REQUEST: usize = 64 << 20;

    /// A service that starts from this state. A request that names no agent is for this one's.
    pub fn new(nav: Nav) -> Self {
        Self { editor: nav.edit(), crowd: SharedCrowd::new(new_crowd(&nav)), spelling: None }
    }

    /// Sets how messages write the settings that they name. See [`walkable::Error::spelled`].
    #[must_use]
    pub fn with_spelling(self, spelling: fn(&str, Option<&str>) -> String) -> Self {
        Self { spelling: Some(spelling), ..self }
    }

    /// The navmesh, with every change so far.
    pub fn nav(&self) -> &Nav {
        self.editor.nav()
    }

    /// Its editor.
    pub fn editor(&self) -> &Editor {
        &self.editor
    }

    /// The same, for changes that a program makes between requests.
    pub fn editor_mut(&mut self) -> &mut Editor {
        &mut self.editor
    }

    /// The crowd that requests drive. They know an agent by its tag if that is below 2^32, and by its id.
    pub fn crowd_mut(&mut self) -> impl DerefMut<Target = Crowd> {
        self.crowd.write()
    }

    /// The same for another language, which keeps it.
    #[doc(hidden)]
    pub fn shared_crowd(&self) -> SharedCrowd {
        self.crowd.clone()
    }

    /// Has requests drive another crowd.
    #[doc(hidden)]
    pub fn set_shared_crowd(&mut self, crowd: SharedCrowd) {
        self.crowd = crowd;
    }

    /// Answers one request: a JSON object in UTF-8. One that fails changes nothing.
    pub fn answer(&mut self, request: impl AsRef<[u8]>) -> Reply {
        let request = request.as_ref();
        let limit = Self::LONGEST_REQUEST as u64;
        let what = "the number of bytes read of the request";
        let fields = check_size(what, request.len() as u64, limit, "send it in smaller parts")
            .and_then(|()| Fields::parse(request));
        let mut tag = None;
        let answered = fields.and_then(|mut fields| {
            tag = fields.take_text("tag");
            self.dispatch(fields)
        });
        let mut reply = answered.unwrap_or_else(|error| self.explain(&error));
        if let Some(tag) = tag {
            reply.tag(tag);
        }
        reply
    }

    fn dispatch(&mut self, mut fields: Fields<'_>) -> Result<Reply> {
        #[derive(Deserialize)]
        struct Name {
            op: String,
        }
        let Name { op } = fields.take(&["op"])?;
        let Some((_, handler)) = OPERATIONS.iter().find(|(name, _)| *name == op) else {
            let names: Vec<_> = OPERATIONS.iter().map(|&(name, _)| name).collect();
            let message = format!("there is no op `{op:.64}`; the ops are: {}", names.join(", "));
            return Err(bad_request(message));
        };
        let crowd = &mut *self.crowd.write();
        let mut context = Context::new(
            &mut self.editor,
            NumberedCrowd { crowd },
            fields.take(&Common::FIELDS)?,
            fields.take(&FilterFields::FIELDS)?,
        )?;
        let mut reply = handler(fields, &mut context)?;
        reply.warnings = context.warnings;
        Ok(reply)
    }

    fn explain(&self, error: &Error) -> Reply {
        let message = self.spelling.map_or_else(|| error.to_string(), |it| error.spelled(it));
        Reply::failure(error.kind().name(), message)
    }
}

impl fmt::Debug for Service {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Service").field("nav", self.nav()).finish_non_exhaustive()
    }
}
