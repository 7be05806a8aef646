//! The lines between differently labelled parts of the plane.

use crate::{Edge, Point, Slack, simplify};

/// An edge between two labels, of which the greater is on the left.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
#[expect(missing_docs, reason = "they are the labels on each side")]
pub struct Border {
    /// Where it starts and ends.
    pub ends: [Point; 2],
    pub left: i32,
    pub right: i32,
}

impl Border {
    /// With these edges, each part's winding number is its label.
    pub fn edge(self) -> Edge {
        Edge { ends: self.ends, weight: self.left - self.right }
    }
}

/// Joins borders that follow each other in nearly a straight line. A vertex stays where three
/// meet, and a border that `is_fixed` is joined only to others in its very line.
pub fn straighten(
    mut borders: Vec<Border>,
    slack: impl Fn(&Border) -> Slack,
    is_fixed: impl Fn(&Border) -> bool,
) -> Vec<Border> {
    borders.sort_unstable();
    let nexts = successors(&borders, is_fixed);
    let mut is_first = vec![true; borders.len()];
    nexts.iter().flatten().for_each(|&next| is_first[next] = false);

    let mut is_done = vec![false; borders.len()];
    let mut straight = Vec::with_capacity(borders.len());
    let mut line = Vec::new();
    // What is left after the open lines is rings. Each starts at its lowest point, which is a corner.
    for first in (0..borders.len()).filter(|&it| is_first[it]).chain(0..borders.len()) {
        line.clear();
        line.push(borders[first].ends[0].place());
        let mut at = Some(first);
        while let Some(border) = at.filter(|&it| !std::mem::replace(&mut is_done[it], true)) {
            line.push(borders[border].ends[1].place());
            at = nexts[border];
        }
        if line.len() > 1 {
            let kept = simplify(&line, slack(&borders[first]));
            let ends = kept.windows(2).map(|it| [it[0], it[1]].map(|at| Point::round(line[at])));
            let ends = ends.filter(|[from, to]| from != to);
            straight.extend(ends.map(|ends| Border { ends, ..borders[first] }));
        }
    }
    straight
}

/// For each of the sorted borders, the one that carries it on.
fn successors(borders: &[Border], is_fixed: impl Fn(&Border) -> bool) -> Vec<Option<usize>> {
    let mut arrivals = Vec::from_iter(borders.iter().zip(0..).map(|(it, at)| (it.ends[1], at)));
    arrivals.sort_unstable();
    let mut nexts = vec![None; borders.len()];
    let mut leaving = 0;
    for arriving in arrivals.chunk_by(|a, b| a.0 == b.0) {
        let (point, number) = arriving[0];
        leaving += borders[leaving..].iter().take_while(|it| it.ends[0] < point).count();
        let count = borders[leaving..].iter().take_while(|it| it.ends[0] == point).count();
        if arriving.len() == 1 && count == 1 {
            let [own, next]: [Border; 2] = [borders[number], borders[leaving]];
            let is_bent = own.ends[0].turn(point, next.ends[1]) != 0;
            let stays = (is_fixed(&own) || is_fixed(&next))
                && (is_bent || is_fixed(&own) != is_fixed(&next));
            nexts[number] = (!stays).then_some(leaving);
        }
    }
    nexts
}
