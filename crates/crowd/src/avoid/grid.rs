//! Finds the agents near an agent.

use glam::Vec2;

use super::Body;

/// The side of a cell, in mean radii.
const CELL_RADII: f32 = 8.0;
/// How many of the nearest bodies are found. Only a heap has more within a step.
const MOST_FOUND: usize = 64;

/// What a search reads of each body, kept apart so that many fit a cache line.
#[derive(Clone, Copy, Default)]
struct Spot {
    place: Vec2,
    radius: f32,
    feet: f32,
    head: f32,
    body: u32,
}

/// A body that is near, and the room between the two.
#[derive(Clone, Copy)]
pub(super) struct Neighbor {
    pub(super) gap: f32,
    pub(super) body: u32,
}

/// Square cells that wrap round in both directions, so that a world of any size needs memory only
/// for its agents. The bodies of a row of cells lie side by side.
#[derive(Clone, Default)]
pub(crate) struct Grid {
    /// A power of two.
    side: usize,
    cells_per_unit: f32,
    largest_radius: f32,
    /// Where each cell's spots begin, and then where the last one's end.
    starts: Vec<u32>,
    spots: Vec<Spot>,
}

impl Grid {
    pub(crate) fn fill(&mut self, bodies: &[Body]) {
        let solid = || bodies.iter().zip(0..).filter(|(body, _)| body.is_solid);
        let mut count = 0_usize;
        let mut radii = 0.0;
        self.largest_radius = 0.0;
        for (body, _) in solid() {
            (count, radii) = (count + 1, radii + f64::from(body.radius));
            self.largest_radius = self.largest_radius.max(body.radius);
        }
        self.side = (2 * count).isqrt().next_power_of_two();
        self.cells_per_unit = (count as f64 / radii) as f32 / CELL_RADII;

        self.starts.clear();
        self.starts.resize(self.side * self.side + 2, 0);
        for (body, _) in solid() {
            let cell = self.cell(body.place);
            self.starts[cell + 2] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.spots.resize(count, Spot::default());
        for (&Body { place, radius, feet, head, .. }, body) in solid() {
            let cell = self.cell(place);
            let next = &mut self.starts[cell + 1];
            self.spots[*next as usize] = Spot { place, radius, feet, head, body };
            *next += 1;
        }
    }

    /// Lists the nearest of the other bodies on the same storey with a gap under `reach`.
    pub(super) fn find(&self, own: &Body, index: u32, reach: f32, found: &mut Vec<Neighbor>) {
        found.clear();
        let mut reach = reach + own.radius;
        let extent = reach + self.largest_radius;
        let [(column, columns), (first_row, rows)] = own.place.to_array().map(|center| {
            let (first, last) = (self.line(center - extent), self.line(center + extent));
            (self.wrap(first), last.abs_diff(first).min(self.side as u64 - 1) as usize + 1)
        });
        let mut scan = |cells: std::ops::Range<usize>| {
            let spots =
                &self.spots[self.starts[cells.start] as usize..self.starts[cells.end] as usize];
            for batch in spots.chunks(u64::BITS as usize) {
                // A heap in one spot must not cost the square of its size.
                if reach < own.radius {
                    return;
                }
                // Which are near is too irregular to branch on, so it is first noted in bits.
                let mut near = 0_u64;
                for (bit, spot) in batch.iter().enumerate() {
                    let is_near = (spot.place.distance_squared(own.place)
                        < (reach + spot.radius).powi(2))
                        & (spot.feet < own.head)
                        & (own.feet < spot.head)
                        & (spot.body != index);
                    near |= u64::from(is_near) << bit;
                }
                while near != 0 {
                    let spot = &batch[near.trailing_zeros() as usize];
                    let gap = spot.place.distance(own.place) - (own.radius + spot.radius);
                    found.push(Neighbor { gap, body: spot.body });
                    near &= near - 1;
                }
                if found.len() > MOST_FOUND {
                    let (_, first_left_out, _) =
                        found.select_nth_unstable_by(MOST_FOUND, |a, b| a.gap.total_cmp(&b.gap));
                    reach = first_left_out.gap + own.radius;
                    found.truncate(MOST_FOUND);
                }
            }
        };
        for row in first_row..first_row + rows {
            let row = (row & (self.side - 1)) * self.side;
            scan(row + column..row + (column + columns).min(self.side));
            if column + columns > self.side {
                scan(row..row + column + columns - self.side);
            }
        }
    }

    fn cell(&self, place: Vec2) -> usize {
        self.wrap(self.line(place.y)) * self.side + self.wrap(self.line(place.x))
    }

    /// The row or column of a coordinate. Truncation doubles the one at 0, which does no harm.
    fn line(&self, coordinate: f32) -> i64 {
        (coordinate * self.cells_per_unit) as i64
    }

    fn wrap(&self, line: i64) -> usize {
        line as usize & (self.side - 1)
    }
}
