//! What Undo can take back.

use serde_json::Value;

use super::state::Shown;

/// Each bake that Undo can reach stays in memory.
const MOST_BAKES: usize = 10;

/// One thing that the user did.
pub(super) struct Step {
    /// In words that can follow "Took back".
    pub(super) label: String,
    /// The moves of one drag share it, and are one step. It is null for all else.
    pub(super) gesture: Value,
    pub(super) before: Shown,
}

/// The latest step comes last.
#[derive(Default)]
pub(super) struct History(Vec<Step>);

impl History {
    pub(super) fn push(&mut self, step: Step) {
        let carries_on = |last: &Step| !step.gesture.is_null() && last.gesture == step.gesture;
        if !self.0.last().is_some_and(carries_on) {
            self.0.push(step);
        }
        let bakes = self.0.chunk_by(|a, b| a.before.origin == b.before.origin);
        let too_old = bakes.rev().skip(MOST_BAKES).map(<[Step]>::len).sum::<usize>();
        self.0.drain(..too_old);
    }

    pub(super) fn pop(&mut self) -> Option<Step> {
        self.0.pop()
    }

    pub(super) fn last_label(&self) -> Option<String> {
        self.0.last().map(|step| step.label.clone())
    }
}
