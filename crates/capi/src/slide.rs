//! Characters that slide along the navmesh's edges.

use walkable::slide::Outcome;
use walkable::{Mover, Slide};

use walkable_requests::shared::Edge;

use crate::boundary::{answer, create, describe, given, guard, items, points};
use crate::query::query;
use crate::{
    WalkableBuffer, WalkableEdge, WalkableNav, WalkableOptions, WalkableStatus, WalkableVec3,
};

/// Something that moves over the navmesh. Keep it from tick to tick, not its position.
pub struct WalkableMover {
    pub(crate) mover: Mover,
    /// Its last slide, if a wall changed that or it was placed again.
    last: Option<Slide>,
}

/// Whether walls changed a move.
#[repr(u32)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum WalkableOutcome {
    /// It went the whole way, straight.
    #[default]
    Free = 0,
    /// A wall turned it aside.
    Slid = 1,
    /// It came to rest.
    Blocked = 2,
}

impl From<Outcome> for WalkableOutcome {
    fn from(value: Outcome) -> Self {
        match value {
            Outcome::Free => Self::Free,
            Outcome::Slid => Self::Slid,
            _ => Self::Blocked,
        }
    }
}

/// Puts a mover on the navmesh near a point.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_mover_new(
    nav: Option<&WalkableNav>,
    options: Option<&WalkableOptions>,
    at: WalkableVec3,
    out: *mut *mut WalkableMover,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe {
        create(out, || Ok(WalkableMover { mover: query(nav, options)?.mover(at)?, last: None }))
    }
}

/// Reads what walkable_mover_to_bytes gave, in any language. Its next slide checks it against the navmesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_mover_from_bytes(
    bytes: *const u8,
    count: usize,
    out: *mut *mut WalkableMover,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe {
        create(out, || {
            Ok(WalkableMover {
                mover: Mover::from_bytes(items("bytes", bytes, count)?)?,
                last: None,
            })
        })
    }
}

/// Ends a mover.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_mover_free(mover: Option<Box<WalkableMover>>) {
    drop(mover);
}

/// The whole mover, to store or send.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_mover_to_bytes(
    mover: Option<&WalkableMover>,
    out: Option<&mut WalkableBuffer>,
) -> WalkableStatus {
    guard(|| {
        given("out", out)?.set(&given("mover", mover)?.mover.to_bytes());
        Ok(())
    })
}

/// Where it stands. For NULL, each coordinate is NaN.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_mover_position(mover: Option<&WalkableMover>) -> WalkableVec3 {
    mover.map_or([f32::NAN; 3], |it| it.mover.position()).into()
}

/// Moves a mover by the level part of `by`, gliding along any walls in the way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_slide(
    nav: Option<&WalkableNav>,
    options: Option<&WalkableOptions>,
    mover: Option<&mut WalkableMover>,
    by: WalkableVec3,
    out: *mut WalkableOutcome,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe {
        answer(out, || {
            let WalkableMover { mover, last } = given("mover", mover)?;
            let nav = &given("nav", nav)?.0;
            // Handing a query or a slide on by value costs a tenth of a short slide.
            let slid = match options {
                Some(options) => options.0.on(nav).slide(mover, by),
                None => nav.slide(mover, by),
            };
            match &slid {
                Ok(slide) if slide.outcome() == Outcome::Free && !slide.placed_again() => {
                    *last = None
                }
                Ok(slide) => *last = Some(*slide),
                Err(_) => _ = slid?,
            }
            Ok(last.map_or(WalkableOutcome::Free, |slide| slide.outcome().into()))
        })
    }
}

/// Slides each of `count` movers by its own vector, on all cores. If one cannot move, none does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_slide_all(
    nav: Option<&WalkableNav>,
    options: Option<&WalkableOptions>,
    movers: *const *mut WalkableMover,
    by: *const WalkableVec3,
    count: usize,
) -> WalkableStatus {
    // SAFETY: by the header's rules. Each mover is borrowed for one statement, so one may be there twice.
    guard(|| unsafe {
        let movers = items("movers", movers, count)?;
        let moved = movers.iter().map(|it| Ok(given("a mover", it.as_ref())?.mover));
        let (mut moved, mut slides) = (moved.collect::<walkable::Result<Vec<_>>>()?, Vec::new());
        query(nav, options)?.slide_all(&mut moved, points("by", by, count)?, &mut slides)?;
        let slides = slides.into_iter().collect::<walkable::Result<Vec<_>>>()?;
        for ((&own, mover), slide) in movers.iter().zip(moved).zip(slides) {
            *own = WalkableMover { mover, last: Some(slide) };
        }
        Ok(())
    })
}

/// Whether its tile had changed before its last slide, so that it was first placed again.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_mover_placed_again(mover: Option<&WalkableMover>) -> bool {
    mover.and_then(|it| it.last).is_some_and(|slide| slide.placed_again())
}

/// The nearest velocity to this one that goes into none of the walls that its last slide ended against.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_mover_clip(
    mover: Option<&WalkableMover>,
    velocity: WalkableVec3,
) -> WalkableVec3 {
    mover.and_then(|it| it.last).map_or(velocity, |slide| slide.clip(velocity).into())
}

/// Describes one of those walls, counted from 0. There are at most two.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_mover_contact(
    nav: Option<&WalkableNav>,
    options: Option<&WalkableOptions>,
    mover: Option<&WalkableMover>,
    index: usize,
    out: *mut WalkableEdge,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe {
        describe(out, || {
            let query = query(nav, options)?;
            let WalkableMover { mover, last } = given("mover", mover)?;
            let contact = last.and_then(|slide| query.contacts(mover, &slide).nth(index));
            Ok(contact.map(|it| Edge::touched(mover.position(), it).into()).unwrap_or_default())
        })
    }
}
