//! `f` statements, split into fans as they arrive.

use std::ops::Range;

use crate::error::{Error, Result};
use crate::text::{self, Statement};

#[derive(Default)]
pub(super) struct Faces {
    pub(super) triangles: Vec<[u32; 3]>,
    /// The triangles of each face with over three corners. Its shape is known only once all vertices are.
    pub(super) fans: Vec<Range<u32>>,
    /// Each reference to a vertex yet to come that reaches further than those before it.
    forward: Vec<Reference>,
    corners: Vec<u32>,
}

struct Reference {
    vertex: u32,
    line: usize,
}

impl Faces {
    /// `as_written` keeps a corner that repeats the one before, as RecastDemo does.
    pub(super) fn push(
        &mut self,
        statement: &Statement,
        vertex_count: usize,
        as_written: bool,
    ) -> Result<()> {
        self.corners.clear();
        for word in statement.values() {
            self.corners.push(resolve(word, vertex_count)?);
        }
        if !as_written {
            // A triangle with two corners alike is a line, but would block the ground like a wall.
            self.corners.dedup();
            if self.corners.len() > 1 && self.corners.first() == self.corners.last() {
                self.corners.pop();
            }
        }
        let [first, ref rest @ ..] = self.corners[..] else { return Ok(()) };
        let start = self.triangles.len() as u32;
        self.triangles.extend(rest.windows(2).map(|edge| [first, edge[0], edge[1]]));
        if rest.len() > 2 {
            self.fans.push(start..self.triangles.len() as u32);
        }
        let vertex = rest.iter().fold(first, |highest, &corner| highest.max(corner));
        if vertex as usize >= vertex_count
            && self.forward.last().is_none_or(|last| last.vertex < vertex)
        {
            self.forward.push(Reference { vertex, line: statement.line });
        }
        Ok(())
    }

    pub(super) fn check_indices(&self, vertex_count: usize) -> Result<()> {
        let Some(beyond) =
            self.forward.iter().find(|reference| reference.vertex as usize >= vertex_count)
        else {
            return Ok(());
        };
        let problem = format!(
            "a face uses vertex {}, but the file has {vertex_count}",
            u64::from(beyond.vertex) + 1
        );
        Err(Error::malformed(problem, "the file was cut short or edited, so export it again")
            .at_line(beyond.line))
    }
}

/// The vertex of a corner in any of the forms `v`, `v/t`, `v//n` and `v/t/n`, counted from 0.
fn resolve(word: &[u8], vertex_count: usize) -> Result<u32> {
    let index = match parse_index(word) {
        Some(number @ 1..) => number - 1,
        Some(number @ ..=-1) => vertex_count as i64 + number,
        _ => -1,
    };
    u32::try_from(index).map_err(|_| {
        let remedy =
            format!("count from 1, or back from -1 over the {vertex_count} vertices so far");
        Error::malformed(
            format!("the corner `{}` of a face is not a vertex number", text::excerpt(word)),
            remedy,
        )
    })
}

fn parse_index(word: &[u8]) -> Option<i64> {
    let (sign, digits) = match word {
        [b'-', digits @ ..] => (-1, digits),
        [b'+', digits @ ..] | digits => (1, digits),
    };
    let mut number = 0u32;
    for (at, &byte) in digits.iter().enumerate() {
        match byte {
            b'0'..=b'9' => number = number.checked_mul(10)?.checked_add(u32::from(byte - b'0'))?,
            b'/' => break,
            b',' if at + 1 == digits.len() => break,
            _ => return None,
        }
    }
    Some(sign * i64::from(number))
}
