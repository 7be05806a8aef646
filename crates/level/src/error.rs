//! Why a level could not be read or changed.

use std::{fmt, io};

/// A result whose error is this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// What went wrong, for a program to act on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The file, or one that it refers to, is missing or cannot be read.
    Io,
    /// The level has no triangles.
    Empty,
    /// The file is something else: a Git LFS pointer, a web page, a baked navmesh.
    NotALevel,
    /// The file holds geometry in a format or a compression that is not read.
    Unsupported,
    /// The file is damaged.
    Malformed,
    /// The level has more vertices or triangles than can be held.
    TooLarge,
    /// No object, group or material has the name that was given.
    NotFound,
    /// A value is out of range.
    InvalidArgument,
}

/// Why a level could not be read or changed. It displays as `file:line: problem; remedy`.
#[derive(Debug)]
pub struct Error {
    kind: ErrorKind,
    file: Option<Box<str>>,
    line: Option<usize>,
    problem: Box<str>,
    remedy: Box<str>,
}

impl Error {
    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The file at fault. For a `.gset` that can be the mesh that it names.
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// The line at fault, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// What to do about it: the last part of the message.
    pub fn remedy(&self) -> &str {
        &self.remedy
    }

    pub(crate) fn new(
        kind: ErrorKind,
        problem: impl Into<String>,
        remedy: impl Into<String>,
    ) -> Self {
        Self {
            kind,
            file: None,
            line: None,
            problem: problem.into().into(),
            remedy: remedy.into().into(),
        }
    }

    pub(crate) fn malformed(problem: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self::new(ErrorKind::Malformed, problem, remedy)
    }

    pub(crate) fn invalid(problem: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self::new(ErrorKind::InvalidArgument, problem, remedy)
    }

    pub(crate) fn io(cause: io::Error) -> Self {
        let (problem, remedy) = match cause.kind() {
            io::ErrorKind::NotFound => ("there is no such file".into(), "check the path"),
            io::ErrorKind::IsADirectory => {
                ("this is a folder".into(), "name a level file inside it")
            }
            _ => {
                (format!("the file cannot be read ({cause})"), "check the path and its permissions")
            }
        };
        Self::new(ErrorKind::Io, problem, remedy)
    }

    /// Names the file, unless a file that it refers to has already taken the blame.
    pub(crate) fn in_file(mut self, name: impl fmt::Display) -> Self {
        self.file.get_or_insert_with(|| name.to_string().into());
        self
    }

    /// Names the line, unless the error already has a place.
    pub(crate) fn at_line(mut self, line: usize) -> Self {
        if self.file.is_none() {
            self.line.get_or_insert(line);
        }
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{file}:{line}: ")?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        write!(f, "{}; {}", self.problem, self.remedy)
    }
}

impl std::error::Error for Error {}
