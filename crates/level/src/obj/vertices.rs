//! `v` statements, rewritten in their plainest form and parsed by obj-rs a chunk at a time.

use obj::raw::parse_obj;

use crate::error::{Error, Result};
use crate::geometry::is_finite;
use crate::text::{self, Statement};

const CHUNK_VERTICES: usize = 2048;

#[derive(Default)]
pub(super) struct Vertices {
    parsed: Vec<[f32; 3]>,
    /// Lines of `v x y z` that wait to be parsed.
    chunk: Vec<u8>,
    /// The line of the file that each of them came from.
    lines: Vec<usize>,
}

impl Vertices {
    pub(super) fn count(&self) -> usize {
        self.parsed.len() + self.lines.len()
    }

    /// Takes the position, and leaves any weight or color after it.
    pub(super) fn push(&mut self, statement: &Statement) -> Result<()> {
        let mut values = statement.values();
        let (Some(x), Some(y), Some(z)) = (values.next(), values.next(), values.next()) else {
            let problem = format!(
                "the vertex `v {}` has fewer than 3 coordinates",
                text::excerpt(statement.verbatim())
            );
            return Err(Error::malformed(
                problem,
                "write `v x y z`, and check that the file was not cut short",
            ));
        };
        self.chunk.push(b'v');
        for word in [x, y, z] {
            self.chunk.push(b' ');
            text::push_number(&mut self.chunk, word);
        }
        self.chunk.push(b'\n');
        self.lines.push(statement.line);
        if self.lines.len() == CHUNK_VERTICES { self.parse_chunk() } else { Ok(()) }
    }

    pub(super) fn finish(mut self) -> Result<Vec<[f32; 3]>> {
        self.parse_chunk().map(|()| self.parsed)
    }

    fn parse_chunk(&mut self) -> Result<()> {
        // obj-rs would read on past these, as a comment or a continued line, and take a wrong number.
        let is_plain = self.chunk.is_ascii() && memchr::memchr2(b'#', b'\\', &self.chunk).is_none();
        let parsed = is_plain.then(|| parse_obj(self.chunk.as_slice()).ok()).flatten();
        let positions =
            parsed.iter().flat_map(|parsed| &parsed.positions).map(|&(x, y, z, _)| [x, y, z]);
        let expected = self.count();
        self.parsed.extend(positions.filter(|&position| is_finite(position)));
        if self.parsed.len() != expected {
            return Err(self.first_mistake());
        }
        self.chunk.clear();
        self.lines.clear();
        Ok(())
    }

    /// obj-rs tells neither the line nor the word, and accepts NaN.
    fn first_mistake(&self) -> Error {
        let rows = self.chunk.split(|&byte| byte == b'\n').zip(&self.lines);
        let mut words = rows.flat_map(|(row, &line)| {
            row.split(|&byte| byte == b' ').skip(1).map(move |word| (word, line))
        });
        words
            .find_map(|(word, line)| Some(text::parse_number(word).err()?.at_line(line)))
            .unwrap_or_else(|| {
                Error::malformed("a vertex cannot be read", "export the level again")
            })
    }
}
