//! Reads the result of each C++ stage as plain numbers.

// SAFETY, for every block below: each array is read with the count that Recast keeps beside it.

use super::items;
use super::recast::{Contours, DetailMesh, Open, PolyMesh, Solid};
use recastnavigation_sys as sys;

const NOT_CONNECTED: u32 = 0x3f;
const BORDER_REGION: u16 = 0x8000;
const NO_VERTEX: u16 = 0xffff;

/// All that is known of one open span. Distance and region are 0 before their stages.
pub struct OpenSpan {
    pub place: [u32; 3],
    pub connected: [bool; 4],
    pub area: u32,
    pub distance: u32,
    pub region: u32,
}

impl Solid {
    fn linked_spans(&self) -> impl Iterator<Item = (u32, *mut sys::rcSpan)> {
        let present = |span: *mut sys::rcSpan| (!span.is_null()).then_some(span);
        let columns = unsafe { items(self.spans, self.width * self.height) };
        (0..).zip(columns).flat_map(move |(column, &lowest)| {
            std::iter::successors(present(lowest), move |&span| present(unsafe { (*span).next }))
                .map(move |span| (column, span))
        })
    }

    /// Each span's x, z, bottom, top and area.
    pub fn records(&self) -> impl Iterator<Item = [u32; 5]> {
        let width = self.width as u32;
        self.linked_spans().map(move |(column, span)| {
            let span = unsafe { &*span };
            [column % width, column / width, span.smin(), span.smax(), span.area()]
        })
    }

    pub fn set_areas(&mut self, areas: impl Iterator<Item = u8>) {
        for ((_, span), area) in self.linked_spans().zip(areas) {
            unsafe { (*span).set_area(area.into()) };
        }
    }
}

impl Open {
    pub fn records(&self) -> impl Iterator<Item = OpenSpan> {
        let width = self.width as u32;
        let count = self.spanCount;
        let cells = unsafe { items(self.cells, self.width * self.height) };
        let (spans, areas) = unsafe { (items(self.spans, count), items(self.areas, count)) };
        let distances = unsafe { items(self.dist, if self.dist.is_null() { 0 } else { count }) };
        (0..).zip(cells).flat_map(move |(column, cell): (u32, _)| {
            (cell.index() as usize..).take(cell.count() as usize).map(move |index| {
                let span = &spans[index];
                OpenSpan {
                    place: [column % width, column / width, span.y.into()],
                    connected: [0, 6, 12, 18].map(|at| (span.con() >> at) & 0x3f != NOT_CONNECTED),
                    area: areas[index].into(),
                    distance: distances.get(index).map_or(0, |&distance| distance.into()),
                    region: if span.reg < BORDER_REGION { span.reg.into() } else { 0 },
                }
            })
        })
    }
}

impl Contours {
    /// Each vertex's region, x, y and z.
    pub fn records(&self) -> impl Iterator<Item = [u32; 4]> {
        unsafe { items(self.conts, self.nconts) }.iter().flat_map(|contour| {
            unsafe { items(contour.verts.cast::<[u32; 4]>(), contour.nverts) }
                .iter()
                .map(|&[x, y, z, _]| [contour.reg.into(), x, y, z])
        })
    }
}

impl PolyMesh {
    /// Each corner's polygon, x, y and z.
    pub fn records(&self) -> impl Iterator<Item = [u32; 4]> {
        let vertices = unsafe { items(self.verts.cast::<[u16; 3]>(), self.nverts) };
        let polygons = unsafe { items(self.polys, self.npolys * self.nvp * 2) };
        let corners = self.nvp as usize;
        (0..).zip(polygons.chunks(2 * corners)).flat_map(move |(number, polygon)| {
            polygon[..corners].iter().filter(|&&vertex| vertex != NO_VERTEX).map(move |&vertex| {
                let [x, y, z] = vertices[usize::from(vertex)].map(u32::from);
                [number, x, y, z]
            })
        })
    }
}

impl DetailMesh {
    /// The corners of each triangle, with its polygon.
    pub fn records(&self) -> impl Iterator<Item = (u32, [[f32; 3]; 3])> {
        let vertices = unsafe { items(self.verts.cast::<[f32; 3]>(), self.nverts) };
        let triangles = unsafe { items(self.tris.cast::<[u8; 4]>(), self.ntris) };
        let polygons = unsafe { items(self.meshes.cast::<[u32; 4]>(), self.nmeshes) };
        (0..).zip(polygons).flat_map(move |(number, &[first_vertex, _, first, count])| {
            triangles[first as usize..][..count as usize].iter().map(move |&[a, b, c, _]| {
                (number, [a, b, c].map(|at| vertices[first_vertex as usize + usize::from(at)]))
            })
        })
    }
}
