//! Picking triangles by name, to give them an area or to leave them out.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::error::{Error, ErrorKind, Result};
use crate::marks::check_area;
use crate::part::extend_parts;
use crate::{Level, Part, geometry};

const NAMES_LISTED: usize = 30;

impl Level {
    /// Assigns an area to every triangle of a material. `*` in the name stands for any text.
    ///
    /// # Errors
    /// If the area is above 63, or no material matches; the message then lists the materials.
    pub fn set_area(&mut self, material: &str, area: u8) -> Result<()> {
        let runs =
            self.runs_where(|part| part.material().is_some_and(|name| matches(material, name)));
        if runs.is_empty() {
            return Err(self.unknown_name(
                "material",
                material,
                self.parts().filter_map(Part::material),
            ));
        }
        runs.into_iter().try_for_each(|run| self.set_triangle_area(run, area))
    }

    /// Assigns an area to a range of [`triangles`](Self::triangles).
    ///
    /// # Errors
    /// If the area is above 63, or the range is not within the triangles.
    pub fn set_triangle_area(&mut self, triangles: Range<usize>, area: u8) -> Result<()> {
        check_area(area)?;
        if self.triangles.get(triangles.clone()).is_none() {
            let remedy = format!("give a range within 0..{}", self.triangles.len());
            return Err(Error::invalid(format!("there are no triangles {triangles:?}"), remedy));
        }
        self.areas.resize(self.areas.len().max(triangles.end), None);
        self.areas[triangles].fill(Some(area));
        Ok(())
    }

    /// Leaves out every object, group and material of this name. `*` in the name stands for any text.
    ///
    /// A glTF node goes with its children. Vertices that only these triangles used go too, so the bounds shrink.
    ///
    /// # Errors
    /// If nothing matches (the message then lists the names), or everything does.
    pub fn exclude(&mut self, name: &str) -> Result<()> {
        let mut runs =
            self.runs_where(|part| part.all_names().any(|candidate| matches(name, candidate)));
        if runs.is_empty() {
            // `g big tree` is one name to most exporters, but two groups to Maya and to the standard.
            runs = self.runs_where(|part| {
                part.group().is_some_and(|group| group.split(' ').any(|word| word == name))
            });
        }
        if runs.is_empty() {
            return Err(self.unknown_name(
                "object, group or material",
                name,
                self.parts().flat_map(Part::all_names),
            ));
        }
        if runs.len() == self.parts.len() {
            let problem = format!("leaving out `{name}` leaves no triangles in {}", self.name);
            return Err(Error::new(ErrorKind::Empty, problem, "use a narrower name"));
        }
        let mut orphaned = vec![false; self.vertices.len()];
        for &vertex in runs.iter().flat_map(|run| self.triangles[run.clone()].as_flattened()) {
            orphaned[vertex as usize] = true;
        }
        self.remove_triangles(&runs);
        for &vertex in self.triangles.as_flattened() {
            orphaned[vertex as usize] = false;
        }
        self.remove_vertices(&orphaned);
        Ok(())
    }

    fn runs_where(&self, wanted: impl Fn(&Part) -> bool) -> Vec<Range<usize>> {
        self.parts().filter(|part| wanted(part)).map(Part::triangles).collect()
    }

    pub(crate) fn remove_triangles(&mut self, runs: &[Range<usize>]) {
        if runs.is_empty() {
            return;
        }
        let mut removed = vec![false; self.triangles.len()];
        for run in runs {
            removed[run.clone()].fill(true);
        }
        remove_marked(&mut self.triangles, &removed);
        remove_marked(&mut self.areas, &removed);
        // The triangle before a run ends its face, if the run was the rest of that.
        for before in runs.iter().filter_map(|run| run.start.checked_sub(1)) {
            if let Some(goes_on) = self.face_goes_on.get_mut(before) {
                *goes_on = false;
            }
        }
        remove_marked(&mut self.face_goes_on, &removed);
        let mut end = 0;
        for part in std::mem::take(&mut self.parts) {
            end += removed[part.triangles].iter().filter(|&&gone| !gone).count();
            extend_parts(&mut self.parts, &part.names, end);
        }
    }

    fn remove_vertices(&mut self, removed: &[bool]) {
        let mut new_index = Vec::with_capacity(removed.len());
        let mut kept = 0;
        for &gone in removed {
            new_index.push(kept);
            kept += u32::from(!gone);
        }
        for vertex in self.triangles.as_flattened_mut() {
            *vertex = new_index[*vertex as usize];
        }
        remove_marked(&mut self.vertices, removed);
        self.bounds = geometry::bounds(self.vertices.iter().copied());
    }

    fn unknown_name<'a>(
        &self,
        what: &str,
        wanted: &str,
        names: impl Iterator<Item = &'a str>,
    ) -> Error {
        let mut names = Vec::from_iter(names.collect::<BTreeSet<_>>());
        // Near misses go first, so that they survive the cut.
        let anywhere = format!("*{}*", wanted.to_lowercase());
        names.sort_by_cached_key(|name| !matches(&anywhere, &name.to_lowercase()));
        let remedy = match names.len() {
            0 => "it has none, so export it again with its names and materials".into(),
            1..=NAMES_LISTED => format!("use one of: {}", names.join(", ")),
            count => format!(
                "use one of: {} and {} more",
                names[..NAMES_LISTED].join(", "),
                count - NAMES_LISTED
            ),
        };
        Error::new(
            ErrorKind::NotFound,
            format!("{} has no {what} named `{wanted}`", self.name),
            remedy,
        )
    }
}

fn remove_marked<T>(items: &mut Vec<T>, removed: &[bool]) {
    let mut removed = removed.iter();
    items.retain(|_| removed.next() != Some(&true));
}

/// Whether a name fits a pattern in which `*` stands for any text.
fn matches(pattern: &str, name: &str) -> bool {
    let mut pieces = pattern.split('*');
    let Some(rest) = pieces.next().and_then(|first| name.strip_prefix(first)) else { return false };
    let Some(last) = pieces.next_back() else { return rest.is_empty() };
    let rest = pieces.try_fold(rest, |rest, piece| rest.split_once(piece).map(|(_, after)| after));
    rest.is_some_and(|rest| rest.ends_with(last))
}
