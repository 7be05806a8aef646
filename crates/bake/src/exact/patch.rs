//! One agent's tile: its blocks are baked each by itself, and then put together.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use walkable_cut::Point;

use super::block::Block;
use super::lattice::Lattice;
use super::mesh::Mesh;
use crate::jumps::Solids;
use crate::places::{Bounds, Place, union};
use crate::recast::{Grid, Layout, UNWALKABLE};
use crate::source::proceed;
use crate::{Baked, Job, Layouts, Marked, Result, STEPS, Voxels, parallel};

/// The most cells along a block's side. Larger ones take more memory, and keep fewer threads busy.
const BLOCK_SIDE: u32 = 256;

/// The triangles from which one agent's tile is baked exactly.
pub struct Patch<'a> {
    /// Where the level's tiles lie.
    pub layouts: &'a Layouts,
    /// The agent's number.
    pub agent: usize,
    /// The tile's place.
    pub place: Place,
    /// The box around geometry that has come since the level was baked.
    pub extent: Option<Bounds>,
    /// All that reach into the tile or its border, in any order.
    pub triangles: &'a [Marked],
}

impl Patch<'_> {
    /// Makes the tile.
    ///
    /// # Errors
    /// As [`Source::bake`](crate::Source::bake).
    pub fn bake(&self, job: &Job<'_>) -> Result<Baked> {
        Ok(self.bake_for(&[self.agent], job)?.remove(0))
    }

    /// Makes the tiles of some agents that [are alike](Layouts::alike) with this one.
    pub(super) fn bake_for(&self, agents: &[usize], job: &Job<'_>) -> Result<Vec<Baked>> {
        let mut baked = Vec::new();
        for &agent in agents {
            let solids = job.keeps_solids.then(|| Self { agent, ..*self }.solids()).transpose()?;
            baked.push(Baked { solids, ..Baked::default() });
        }
        if self.triangles.iter().all(|triangle| triangle.area == UNWALKABLE) {
            return job.skip(STEPS * agents.len()).map(|()| baked);
        }
        let grid = self.grid()?;
        let agents = Vec::from_iter(agents.iter().map(|&it| self.layouts.agents[it].settings()));
        let (volumes, report) = (&job.volumes, job.report);
        let share = (block_counts(&grid).element_product() as f32).recip();
        let blocks = self.each_block(&grid, |block| {
            block.meshes(&agents, volumes, |step| proceed(report(step, share)))
        })?;
        let mut blocks = Vec::from_iter(blocks.into_iter().map(Vec::into_iter));

        let lattice = Lattice::new(&grid, self.layout(), [IVec2::ZERO; 2]);
        let sides = self.sides(&grid, &lattice);
        for (settings, baked) in agents.iter().zip(&mut baked) {
            let mut mesh =
                blocks.iter_mut().flat_map(Iterator::next).fold(Mesh::default(), Mesh::and);
            mesh.stitch(settings.agent_height() / 2.0);
            // The body fits on these with no room to move, and points near them would snap there.
            let speck = lattice.in_cells(settings.agent_radius() / 3.0) * lattice.units_in_cell();
            mesh.drop_specks(speck * speck, sides);
            baked.tile = mesh.into_tile(settings, self.square(&grid), sides, job)?;
            job.end("Tile")?;
        }
        Ok(baked)
    }

    /// The voxels in which ledges are looked for.
    ///
    /// # Errors
    /// The tile is beyond the limits of a bake.
    pub fn solids(&self) -> Result<Solids> {
        let mut voxels = Voxels::empty(self.layouts, self.agent, self.place, self.extent)?;
        let mut triangles = self.triangles.to_vec();
        // How voxels merge depends on their order.
        triangles.sort_unstable_by_key(Marked::key);
        voxels.add(triangles.into_iter())?;
        Ok(voxels.solids())
    }

    pub(super) fn grid(&self) -> Result<Grid> {
        // Its border serves them all. An agent that is baked again alone gets the same, and so the same tile.
        let widest = self
            .layouts
            .alike(self.agent)
            .max_by_key(|&it| self.layouts.agents[it].settings().agent_radius_cells());
        self.layouts.grid(widest.unwrap_or(self.agent), self.place, self.extent)
    }

    pub(super) fn each_block<R: Send>(
        &self,
        grid: &Grid,
        work: impl Fn(Block<'_>) -> Result<R> + Sync + Send,
    ) -> Result<Vec<R>> {
        let (layout, counts) = (self.layout(), block_counts(grid));
        let cell_size = grid.settings().cell_size();
        let [low, high] = self.square(grid);
        let [first, last] = flat(self.extent.into_iter().fold(layout.bounds(), union));
        let cell_at = |block: IVec2| block * own_cells(grid) / counts;
        let corner_at = |block: IVec2| {
            Vec2::select(block.cmpeq(counts), high, low + cell_at(block).as_vec2() * cell_size)
        };
        let margin = (grid.settings().agent_radius_cells() + 4) as f32 * cell_size;
        // Of some triangles, those that bear on a row or a column of blocks.
        let within = |triangles: &[Marked], block: IVec2, axis: usize| {
            let [from, to] = [corner_at(block)[axis] - margin, corner_at(block + 1)[axis] + margin];
            let reaches = |Marked { corners: [a, b, c], .. }: &&Marked| {
                let [a, b, c] = [a[2 * axis], b[2 * axis], c[2 * axis]];
                a.max(b).max(c) >= from && a.min(b).min(c) <= to
            };
            (counts[axis] > 1).then(|| Vec::from_iter(triangles.iter().filter(reaches).copied()))
        };
        let rows = parallel::try_map(&Vec::from_iter(0..counts.y), |&z| {
            let row = within(self.triangles, IVec2::new(0, z), 1);
            let row = row.as_deref().unwrap_or(self.triangles);
            parallel::try_map(&Vec::from_iter((0..counts.x).map(|x| IVec2::new(x, z))), |&block| {
                let cells = [cell_at(block), cell_at(block + 1)];
                let lattice = Lattice::new(grid, layout, cells);
                let in_world = |corner: Vec2| corner.max(first).min(last).max(low).min(high);
                let square = [block, block + 1]
                    .map(|it| lattice.point_of_level(in_world(corner_at(it)).into()));
                let own = within(row, block, 0);
                let triangles = own.as_deref().unwrap_or(row);
                work(Block {
                    grid,
                    cells,
                    square,
                    tile_sides: self.sides(grid, &lattice),
                    lattice,
                    triangles,
                })
            })
        })?;
        Ok(rows.into_iter().flatten().collect())
    }

    fn layout(&self) -> &Layout {
        &self.layouts.agents[self.agent]
    }

    /// The tile's lowest and highest corner, worked out as the navmesh does.
    fn square(&self, grid: &Grid) -> [Vec2; 2] {
        let layout = self.layout();
        let place = Vec2::new(self.place.x() as f32, self.place.z() as f32);
        let corner = |offset: f32| {
            flat(layout.bounds())[0] + (place + offset) * Vec2::from(layout.tile_size())
        };
        if layout.tile_cells().is_some() { [0.0, 1.0].map(corner) } else { flat(grid.bounds()) }
    }

    /// The same in units, if the tile has neighbors.
    fn sides(&self, grid: &Grid, lattice: &Lattice) -> Option<[Point; 2]> {
        self.layout()
            .tile_cells()
            .map(|_| self.square(grid).map(|it| lattice.point_of_level(it.into())))
    }
}

fn flat(bounds: Bounds) -> [Vec2; 2] {
    bounds.map(|corner| Vec3::from(corner).xz())
}

fn own_cells(grid: &Grid) -> IVec2 {
    IVec2::from(grid.cells().map(|cells| (cells - 2 * grid.border()).cast_signed()))
}

/// A wide agent has wide borders, which only large blocks are worth.
fn block_counts(grid: &Grid) -> IVec2 {
    let side = BLOCK_SIDE.max(8 * grid.settings().agent_radius_cells()).cast_signed();
    ((own_cells(grid) + side - 1) / side).max(IVec2::ONE)
}
