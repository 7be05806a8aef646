//! The names that runs of triangles have.

use std::ops::Range;
use std::sync::Arc;

/// A run of triangles with the same object, group and material.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    pub(crate) triangles: Range<usize>,
    pub(crate) names: Names,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Names {
    pub(crate) object: Option<Arc<str>>,
    pub(crate) group: Option<Arc<str>>,
    pub(crate) material: Option<Arc<str>>,
    /// The glTF nodes above the object, so that leaving out a node leaves out its children.
    pub(crate) ancestors: Arc<[Arc<str>]>,
}

impl Part {
    /// Where the run lies in [`Level::triangles`](crate::Level::triangles).
    pub fn triangles(&self) -> Range<usize> {
        self.triangles.clone()
    }

    /// The name of the OBJ object (`o`) or of the glTF node.
    pub fn object(&self) -> Option<&str> {
        self.names.object.as_deref()
    }

    /// The name of the OBJ group (`g`) or of the glTF mesh.
    pub fn group(&self) -> Option<&str> {
        self.names.group.as_deref()
    }

    /// The name of the material.
    pub fn material(&self) -> Option<&str> {
        self.names.material.as_deref()
    }

    pub(crate) fn all_names(&self) -> impl Iterator<Item = &str> {
        let ancestors = self.names.ancestors.iter().map(|name| &**name);
        ancestors.chain(self.object()).chain(self.group()).chain(self.material())
    }

    pub(crate) fn starting_later(mut self, by: usize) -> Self {
        self.triangles = self.triangles.start + by..self.triangles.end + by;
        self
    }
}

/// Gives the triangles from the end of the last part up to `end` these names.
pub(crate) fn extend_parts(parts: &mut Vec<Part>, names: &Names, end: usize) {
    let start = parts.last().map_or(0, |last| last.triangles.end);
    match parts.last_mut() {
        Some(last) if last.names == *names => last.triangles.end = end,
        _ if start < end => parts.push(Part { triangles: start..end, names: names.clone() }),
        _ => {}
    }
}
