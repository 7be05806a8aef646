//! Holds the filters and the links to a plain look at each column.

use crate::voxelize::Span;
use crate::{Heightfield, Settings, Side, slabs};

const SKY: i32 = 1 << 20;

/// A column's spans, each with the ceiling over it. There are none outside the grid.
fn column(solid: &Heightfield, x: i32, z: i32) -> Vec<(Span, i32)> {
    let row = solid.rows.get(z as usize);
    let spans = Vec::from_iter(row.iter().copied().filter(|span| i32::from(span.x) == x));
    let ceilings = spans.iter().skip(1).map(|above| above.bottom.into()).chain([SKY]);
    spans.iter().copied().zip(ceilings).collect()
}

fn opening([(one, one_ceiling), (other, other_ceiling)]: [(Span, i32); 2]) -> i32 {
    one_ceiling.min(other_ceiling) - i32::from(one.top.max(other.top))
}

fn is_ledge(solid: &Heightfield, own: (Span, i32), z: i32, [height, climb]: [i32; 2]) -> bool {
    let x = i32::from(own.0.x);
    let floor = i32::from(own.0.top);
    let mut floors = vec![floor];
    let mut is_backed = true;
    for (across, down) in Side::ALL.map(Side::step) {
        let others = column(solid, x + across, z + down);
        is_backed &= others.iter().any(|(other, _)| i32::from(other.bottom) < floor + height);
        let open = others.into_iter().filter(|&other| opening([own, other]) >= height);
        floors
            .extend(open.map(|(other, _)| i32::from(other.top)).filter(|&it| it <= floor + climb));
    }
    let spread = floors.iter().max().unwrap() - floors.iter().min().unwrap();
    let is_rim = [(x, solid.grid.width), (z, solid.grid.depth)]
        .iter()
        .any(|&(at, count)| at == 0 || at == count as i32 - 1);
    is_rim || own.1 - floor >= height && (!is_backed || spread > climb)
}

/// Some reach the highest cell there is.
fn heaps() -> impl Iterator<Item = (Heightfield, [i32; 2])> {
    (0..24).map(|seed| {
        let sizes = [[3, 2], [10, 4], [2, 5], [30_000, 40_000]][seed as usize % 4];
        let cell_height = if sizes[0] > 100 { 7.0 / 65_500.0 } else { 0.2 };
        let settings = Settings::default()
            .with_cell_height(cell_height)
            .with_agent_height_cells(sizes[0] as u32)
            .with_agent_climb_cells(sizes[1] as u32);
        (slabs::heap(seed, 50, [10.0, 6.0, 6.0], &settings), sizes)
    })
}

#[test]
fn one_pass_filters_as_three_plain_ones_do() {
    for (solid, sizes @ [height, climb]) in heaps() {
        let mut expected = Vec::new();
        for (z, x) in (0..solid.grid.depth as i32)
            .flat_map(|z| (0..solid.grid.width as i32).map(move |x| (z, x)))
        {
            let mut below = Span::default();
            for own @ (span, ceiling) in column(&solid, x, z) {
                let is_low_obstacle = span.area == 0 && i32::from(span.top - below.top) <= climb;
                let area = if is_low_obstacle { below.area } else { span.area };
                let is_cleared =
                    is_ledge(&solid, own, z, sizes) || ceiling - i32::from(span.top) < height;
                expected.push(if is_cleared { 0 } else { area as u8 });
                below = span;
            }
        }
        let [mut at_once, mut in_turn] = [solid.clone(), solid];
        at_once.filter();
        in_turn.filter_low_obstacles();
        in_turn.filter_ledges();
        in_turn.filter_low_ceilings();
        assert!(expected.contains(&0) && expected.iter().any(|&area| area > 0));
        assert!(at_once.spans().map(|span| span.area).eq(expected) && at_once == in_turn);
    }
}

#[test]
fn each_span_is_linked_to_the_lowest_within_reach() {
    for (solid, [height, climb]) in heaps() {
        let field = solid.clone().compact().unwrap();
        for (number, span) in (1..).zip(field.spans()) {
            let [x, z] = [span.x, span.z].map(|at| at as i32);
            let own = column(&solid, x, z).into_iter().find(|it| u32::from(it.0.top) == span.floor);
            let is_in_reach = |&other: &(Span, i32)| {
                other.0.is_walkable()
                    && opening([own.unwrap(), other]) >= height
                    && span.floor.abs_diff(other.0.top.into()) <= climb as u32
            };
            for side in Side::ALL {
                let (across, down) = side.step();
                let lowest = column(&solid, x + across, z + down).into_iter().find(is_in_reach);
                let found = field.neighbor(number, side);
                let expected = lowest.map_or([0; 2], |(other, _)| [other.x, other.top]);
                assert_eq!([field.xs[found], field.floors[found]], expected);
                assert!(lowest.is_none() || field.row((z + down) as usize).contains(&found));
            }
        }
    }
}
