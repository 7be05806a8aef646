//! Holds the fast rasterizer to the plain form.

use fearless_simd::Level;

use super::clip::{Lines, Polygon, cut_off};
use super::*;
use crate::{Layout, Settings, Triangles};

fn rasterize_plainly(surface: &Surface<'_>, grid: &Grid) -> Vec<Vec<Span>> {
    let lines = Lines::new(grid);
    let climb = grid.settings.agent_climb_cells() as u16;
    let mut columns = vec![vec![Vec::<Span>::new(); grid.width]; grid.depth];
    for index in 0..surface.len() {
        let Some((first, last)) = lines.rows_reached(&surface.corners(index)) else { continue };
        let mut rest = Polygon::from_slice(&surface.corners(index));
        for row in first..=last {
            let strip = cut_off(&mut rest, 2, lines.z.line_after(row));
            if strip.len() < 3 || row < 0 {
                continue;
            }
            lines.cut_cells(&strip, |x, bottom, top| {
                let column = &mut columns[row as usize][x];
                let mut new = Span { x: x as u16, bottom, top, area: surface.area(index).into() };
                column.retain(|old| {
                    let apart = old.top < new.bottom || old.bottom > new.top;
                    if !apart {
                        (new.bottom, new.top) = (new.bottom.min(old.bottom), new.top.max(old.top));
                        if new.top - old.top <= climb {
                            new.area = new.area.max(old.area);
                        }
                    }
                    apart
                });
                column.insert(column.partition_point(|old| old.top < new.bottom), new);
            });
        }
    }
    columns.into_iter().map(|row| row.concat()).collect()
}

#[test]
fn lanes_give_the_spans_of_the_plain_form() {
    for seed in 0..200 {
        let mut dice = fastrand::Rng::with_seed(seed);
        // Corners exactly on the grid's lines, walls and slivers are where the two could part.
        let snap = [0.0, 0.25, 0.125, 0.3][seed as usize % 4];
        let mut coordinate = |middle: f32, spread: f32| {
            let value = middle + (dice.f32() - 0.5) * spread;
            if snap > 0.0 && dice.u8(..4) > 0 { (value / snap).round() * snap } else { value }
        };
        // Some levels take several batches, and some stack up several pages.
        let count = if seed % 10 == 0 { 1500 } else { 120 };
        let mut vertices = Vec::new();
        for triangle in 0..count {
            let middle = [coordinate(4.0, 10.0), coordinate(10.0, 24.0), coordinate(4.0, 10.0)];
            let spread = [0.3, 1.0, 3.0, 14.0][triangle % 4];
            let corners = [(); 3].map(|()| middle.map(|middle| coordinate(middle, spread)));
            let is_level = triangle % 3 == 0;
            vertices.extend(corners.map(|[x, y, z]| [x, if is_level { middle[1] } else { y }, z]));
        }
        let indices: Vec<_> =
            (0..count as u32).map(|index| [0, 1, 2].map(|corner| index * 3 + corner)).collect();
        let areas: Vec<_> = indices.iter().map(|_| dice.u8(..64)).collect();
        let surface = Triangles::new(&vertices, &indices)
            .unwrap()
            .with_areas(&areas)
            .unwrap()
            .mark_slopes(80.0);
        let settings = Settings::default()
            .with_cell_size(if seed % 4 == 3 { 0.3 } else { 0.25 })
            .with_cell_height(if seed % 3 == 0 { 0.02 } else { 0.2 });
        let grid =
            Layout::new([[0.0; 3], [8.0, 20.0, 8.0]], &settings).unwrap().grid([0, 0]).unwrap();

        let plain = rasterize_plainly(&surface, &grid);
        let fast = Heightfield::rasterize(&surface, &grid);
        assert!(plain.iter().map(Vec::len).sum::<usize>() > 100);
        assert!(fast.rows.iter().eq(&plain), "seed {seed}");
        let mut narrow = Batch::new(None, &grid, grid.depth);
        narrow.level = Level::baseline();
        let mut block = ColumnBlock::with_capacity(0, 0);
        rasterize_band(&surface, &surface.numbers(), 0..grid.depth, &mut narrow, &mut block);
        assert!(Rows::new(vec![block]).iter().eq(&plain), "seed {seed}");
        assert_eq!(Heightfield::from_bytes(&fast.to_bytes(), &grid).unwrap(), fast);
    }
}

#[test]
fn a_tower_of_a_thousand_floors_gives_the_spans_of_the_plain_form() {
    let mut dice = fastrand::Rng::with_seed(1);
    let mut vertices = Vec::new();
    for _ in 0..1500 {
        let [x, y, z] = [3.0, 3000.0, 1.0].map(|size| dice.f32() * size);
        vertices.extend([[x, y, z], [x, y + dice.f32(), z + 2.0], [x + 3.0, y, z]]);
    }
    let indices: Vec<_> = (0..1500).map(|index| [0, 1, 2].map(|at| index * 3 + at)).collect();
    let areas: Vec<_> = indices.iter().map(|_| dice.u8(..64)).collect();
    let triangles = Triangles::new(&vertices, &indices).unwrap().with_areas(&areas).unwrap();
    let grid = Layout::new(triangles.bounds(), &Settings::default()).unwrap().grid([0, 0]).unwrap();
    let surface = triangles.mark_slopes(80.0);
    let plain = rasterize_plainly(&surface, &grid);
    assert!(plain.iter().any(|row| row.chunk_by(|a, b| a.x == b.x).any(|it| it.len() > 400)));
    assert!(Heightfield::rasterize(&surface, &grid).rows.iter().eq(&plain));
}
