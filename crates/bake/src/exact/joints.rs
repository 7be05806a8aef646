//! Gives the two layers at a seam the same vertices along it.

use walkable_cut::{Border, Point};

use super::sheet::Sheet;

/// Two layers round the end of a seam differently by at most this many units.
const ROUNDING: i32 = 3;

/// The ends of the outer borders that run along x, as every seam does. Each has the node under it,
/// which tells the storeys apart.
#[derive(Default)]
pub(super) struct Joints(Vec<(i32, i32, Option<usize>)>);

fn may_be_a_seam(border: &Border) -> bool {
    border.right == 0 && border.ends[0].z == border.ends[1].z
}

impl Joints {
    pub(super) fn add(&mut self, sheet: &Sheet<'_>, borders: &[Border]) {
        if sheet.has_seams {
            let ends = borders.iter().filter(|it| may_be_a_seam(it)).flat_map(|it| it.ends);
            self.0.extend(ends.map(|end| (end.z, end.x, sheet.node_under(end))));
        }
    }

    /// Call this when all layers have been added.
    pub(super) fn sort(&mut self) {
        self.0.sort_unstable();
        self.0.dedup();
    }

    /// Those on the sheet's own floor, from one x to another.
    fn along(
        &self,
        sheet: &Sheet<'_>,
        z: i32,
        [west, east]: [i32; 2],
    ) -> impl Iterator<Item = Point> {
        let onward = &self.0[self.0.partition_point(|it| (it.0, it.1) < (z, west))..];
        let within = onward.iter().take_while(move |it| it.0 == z && it.1 <= east);
        within.filter_map(move |&(z, x, node)| {
            Some(Point::new(x, z)).filter(|&it| sheet.node_under(it) == node)
        })
    }

    pub(super) fn fit(&self, sheet: &Sheet<'_>, borders: Vec<Border>) -> Vec<Border> {
        if !sheet.has_seams {
            return borders;
        }
        let weld =
            |end: Point| self.along(sheet, end.z, [end.x - ROUNDING, end.x]).next().unwrap_or(end);
        let mut fitted = Vec::with_capacity(borders.len());
        for border in borders {
            let [from, to] = border.ends.map(weld);
            let mut line = vec![from];
            if may_be_a_seam(&border) {
                let inner = self.along(sheet, from.z, [from.x.min(to.x) + 1, from.x.max(to.x) - 1]);
                line.extend(inner.map(weld));
                line[1..].sort_unstable_by_key(|point| point.x.abs_diff(from.x));
            }
            line.push(to);
            line.dedup();
            fitted
                .extend(line.windows(2).map(|ends| Border { ends: [ends[0], ends[1]], ..border }));
        }
        fitted
    }
}
