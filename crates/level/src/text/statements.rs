//! Splits text into statements, whatever its line endings, continuations, comments and spacing.

use std::io::{self, BufRead, BufReader, Read};

use super::{is_blank, to_text, words};
use crate::error::{Error, Result};

const BUFFER_SIZE: usize = 1 << 16;

/// What word processors and web pages put in place of plain characters.
const LOOKALIKES: [(&str, u8); 6] = [
    ("\u{feff}", b' '),
    ("\u{a0}", b' '),
    ("\u{200b}", b' '),
    ("\u{202f}", b' '),
    ("\u{3000}", b' '),
    ("\u{2212}", b'-'),
];

/// A line that is not blank, joined with those that continue it.
pub(crate) struct Statement<'a> {
    /// Where it starts, counted from 1.
    pub(crate) line: usize,
    /// In lower case. `#` for a comment, and empty if the line starts with a number.
    pub(crate) keyword: &'a [u8],
    /// All that follows the keyword.
    rest: &'a [u8],
    /// The same, up to a comment.
    values: &'a [u8],
}

impl<'a> Statement<'a> {
    pub(crate) fn values(&self) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        words(self.values)
    }

    /// The rest of the line as one name. A `#` within a word or before a digit is part of it, as in `Material #25`.
    pub(crate) fn name(&self) -> String {
        let is_comment =
            |word: &[u8]| word[0] == b'#' && !word.get(1).is_some_and(u8::is_ascii_digit);
        words(self.rest)
            .take_while(|word| !is_comment(word))
            .map(to_text)
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// The rest of the line with its spacing, up to a `#` that stands alone.
    pub(crate) fn verbatim(&self) -> &'a [u8] {
        let comment =
            self.rest.windows(3).position(|at| is_blank(at[0]) && at[1] == b'#' && is_blank(at[2]));
        trim(&self.rest[..comment.unwrap_or(self.rest.len())])
    }
}

pub(crate) struct Statements<R> {
    source: BufReader<R>,
    text: Vec<u8>,
    lines_read: usize,
    /// Whether the last line ended in CR, so that an LF now is part of that ending.
    after_return: bool,
}

impl<R: Read> Statements<R> {
    pub(crate) fn new(source: R) -> Self {
        let source = BufReader::with_capacity(BUFFER_SIZE, source);
        Self { source, text: Vec::new(), lines_read: 0, after_return: false }
    }

    pub(crate) fn next(&mut self) -> Result<Option<Statement<'_>>> {
        self.text.clear();
        let Some(mut end) = self.append_filled_line()? else { return Ok(None) };
        let line = self.lines_read;
        while let Some(backslash) = continuation(&self.text[..end]) {
            self.text.truncate(backslash);
            self.text.push(b' ');
            end = self.append_filled_line()?.unwrap_or(backslash);
        }

        let start = self.text[..end].iter().position(|&byte| !is_blank(byte)).unwrap_or(end);
        let mut split = start;
        while split < end && (self.text[split].is_ascii_alphabetic() || self.text[split] == b'_') {
            self.text[split].make_ascii_lowercase();
            split += 1;
        }
        let keyword = if start == end { b"#" } else { &self.text[start..split] };
        let rest = &self.text[(split + usize::from(start == end)).min(self.text.len())..];
        Ok(Some(Statement { line, keyword, rest, values: &self.text[split..end] }))
    }

    /// Appends the next line that is not blank. Returns where its comment starts, or else its end.
    fn append_filled_line(&mut self) -> Result<Option<usize>> {
        let start = self.text.len();
        while self.append_line().map_err(Error::io)? {
            if !self.text[start..].is_ascii() {
                replace_lookalikes(&mut self.text, start);
            }
            if !self.text[start..].iter().all(|&byte| is_blank(byte)) {
                return Ok(Some(start + comment_start(&self.text[start..])));
            }
            self.text.truncate(start);
        }
        Ok(None)
    }

    /// Appends a line without its LF, CR or CR LF. Returns whether there was one.
    fn append_line(&mut self) -> io::Result<bool> {
        let start = self.text.len();
        self.lines_read += 1;
        loop {
            let buffer = match self.source.fill_buf() {
                Ok([]) => return Ok(self.text.len() > start),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                result => result?,
            };
            if std::mem::take(&mut self.after_return) && buffer[0] == b'\n' {
                self.source.consume(1);
            } else if let Some(end) = memchr::memchr2(b'\n', b'\r', buffer) {
                self.text.extend_from_slice(&buffer[..end]);
                self.after_return = buffer[end] == b'\r';
                self.source.consume(end + 1);
                return Ok(true);
            } else {
                let length = buffer.len();
                self.text.extend_from_slice(buffer);
                self.source.consume(length);
            }
        }
    }
}

fn trim(text: &[u8]) -> &[u8] {
    let end = text.iter().rposition(|&byte| !is_blank(byte)).map_or(0, |last| last + 1);
    text[..end].trim_ascii_start()
}

fn comment_start(line: &[u8]) -> usize {
    // Microsoft's C library prints a NaN as `1.#QNAN` or `-1.#IND`, which must not pass for 1 and a comment.
    let is_in_number = |at: usize| matches!(line[..at], [.., b'1', b'.' | b',']);
    memchr::memchr_iter(b'#', line).find(|&at| !is_in_number(at)).unwrap_or(line.len())
}

/// Where the backslash is that continues a line.
fn continuation(text: &[u8]) -> Option<usize> {
    let last =
        text.iter().rposition(|&byte| !is_blank(byte)).filter(|&last| text[last] == b'\\')?;
    // After a letter it ends a Windows path, or is the second byte of a Shift JIS character.
    let ends_a_name = matches!(text[..last], [_, .., before] if before.is_ascii_alphabetic() || !before.is_ascii());
    (!ends_a_name).then_some(last)
}

fn replace_lookalikes(text: &mut Vec<u8>, start: usize) {
    let line = text.split_off(start);
    let mut rest = line.as_slice();
    while let [first, ..] = *rest {
        let found = LOOKALIKES.iter().find(|(lookalike, _)| rest.starts_with(lookalike.as_bytes()));
        let (length, plain) =
            found.map_or((1, first), |&(lookalike, plain)| (lookalike.len(), plain));
        text.push(plain);
        rest = &rest[length..];
    }
}
