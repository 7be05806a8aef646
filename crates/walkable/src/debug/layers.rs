//! The navmesh, and what is on it.

use glam::{Vec3, Vec3Swizzles};

use super::Drawing;
use super::drawing::sides;
use super::islands::island_colors;
use super::palette::{self, Color};
use crate::Nav;
use crate::detour::{Edge, LinkKind, NavMesh, Polygon};

/// One way to look at a navmesh, for [`Drawing::add_layer`].
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
#[non_exhaustive]
pub enum Layer {
    /// The polygons, colored by area, with their edges and walls.
    #[doc(alias = "duDebugDrawNavMesh")]
    Polygons,
    /// The same, with the triangles that give them their heights.
    #[doc(alias = "duDebugDrawPolyMeshDetail")]
    Detail,
    /// The walls alone, in one color for the exact bake and in another for RecastDemo's.
    Outline,
    /// The polygons, colored by island.
    Islands,
    /// The outline of each tile, and the edges that cross to another.
    Tiles,
    /// The links, as arcs with an arrow at each end that they lead to.
    Links,
    /// The obstacles.
    Obstacles,
}

impl Drawing {
    /// Adds one layer of the navmesh that `nav`'s queries go to.
    pub fn add_layer(&mut self, nav: &Nav, layer: Layer) {
        let mesh = nav.mesh();
        match layer {
            Layer::Polygons => self.ground(mesh, Self::area_color),
            Layer::Detail => {
                self.detail_edges(mesh);
                self.ground(mesh, Self::area_color);
            }
            Layer::Islands => {
                self.add_legend("islands, unlike their neighbors", palette::numbered(0));
                let colors = island_colors(mesh);
                self.ground(mesh, |_, polygon| colors[polygon.island().unwrap_or(0)]);
            }
            Layer::Outline if nav.settings().exact_radius() => {
                self.walls(mesh, palette::EXACT, 3.0)
            }
            Layer::Outline => self.walls(mesh, palette::RECAST_DEMO, 3.0),
            Layer::Tiles => self.tiles(mesh),
            Layer::Links => mesh.link_polygons().for_each(|polygon| self.link(polygon)),
            Layer::Obstacles => self.obstacles(nav),
        }
    }

    fn area_color(&mut self, polygon: Polygon<'_>) -> Color {
        match (polygon.flags(), polygon.area()) {
            (0, _) => self.key(palette::Swatch("no flags", palette::DROPPED.1)),
            (_, 0) => self.key(palette::NAVMESH),
            (_, area) => {
                self.add_legend(&format!("area {area}"), palette::area(area));
                palette::area(area)
            }
        }
    }

    fn ground(&mut self, mesh: &NavMesh, color_of: impl Fn(&mut Self, Polygon<'_>) -> Color) {
        for polygon in mesh.polygons() {
            let color = color_of(self, polygon);
            for [a, b, c] in polygon.detail_triangles().map(|corners| corners.map(Vec3::from)) {
                self.face(&if (b - a).cross(c - a).y < 0.0 { [a, c, b] } else { [a, b, c] }, color);
            }
            for edge in
                polygon.edges().filter(|edge| edge.neighbor.is_some() && edge.start < edge.end)
            {
                self.strip(
                    &along_ground(polygon, &edge),
                    palette::mix(color, palette::WALL.1, 0.55),
                    1.0,
                );
            }
        }
        // Walls come last, to lie over the other edges.
        self.walls(mesh, palette::WALL, 2.0);
    }

    fn walls(&mut self, mesh: &NavMesh, swatch: palette::Swatch, width: f32) {
        let color = self.key(swatch);
        for polygon in mesh.polygons() {
            for edge in polygon.edges().filter(|edge| edge.neighbor.is_none()) {
                self.strip(&along_ground(polygon, &edge), color, width);
            }
        }
    }

    fn detail_edges(&mut self, mesh: &NavMesh) {
        let color = self.key(palette::DETAIL);
        for polygon in mesh.polygons() {
            let triangles: Vec<_> =
                polygon.detail_triangles().map(|corners| corners.map(Vec3::from)).collect();
            let edges: Vec<_> = triangles.iter().flat_map(|corners| sides(corners)).collect();
            // An edge inside the polygon comes twice, once each way.
            for &[start, end] in
                edges.iter().filter(|[start, end]| start.to_array() < end.to_array())
            {
                if edges.contains(&[end, start]) {
                    self.line([start, end], color, 1.0);
                }
            }
        }
    }

    fn tiles(&mut self, mesh: &NavMesh) {
        let color = self.key(palette::TILE);
        let floor = mesh.bounds().map_or(0.0, |[low, _]| low[1]);
        for tile in mesh.tiles() {
            let [[west, _, north], [east, _, south]] = tile.bounds();
            let outline = [[west, north], [west, south], [east, south], [east, north]];
            self.ring(&outline.map(|[x, z]| Vec3::new(x, floor, z)), color, 1.0);
            for polygon in mesh.tile_polygons(tile.coord()) {
                let leads_on = |edge: &Edge<'_>| {
                    edge.neighbor
                        .and_then(|other| other.tile())
                        .is_some_and(|other| other.coord() > tile.coord())
                };
                polygon
                    .edges()
                    .filter(leads_on)
                    .for_each(|edge| self.strip(&along_ground(polygon, &edge), color, 2.0));
            }
        }
    }

    fn link(&mut self, polygon: Polygon<'_>) {
        const STEPS: usize = 16;
        let Some(link) = polygon.link() else { return };
        let attached = polygon.link_ends().map(|ends| ends.map(|end| end.point()));
        let color = self.key(match link.kind() {
            _ if attached.is_none() => palette::LOOSE_LINK,
            LinkKind::Drop => palette::DROP,
            LinkKind::Jump => palette::JUMP,
            LinkKind::Climb => palette::CLIMB,
            _ => palette::LINK,
        });
        let [start, end] = attached.unwrap_or([link.from(), link.to()]).map(Vec3::from);
        let length = start.distance(end);
        let on_arc =
            |share: f32| start + (end - start) * share + Vec3::Y * (length * share * (1.0 - share));
        // A placed link is bowed only so that it shows above the ground.
        let arc: Vec<_> = if link.is_generated() {
            link.kind().arc(start, end).map(Vec3::from).collect()
        } else {
            (0..=STEPS).map(|step| on_arc(step as f32 / STEPS as f32)).collect()
        };
        self.strip(&arc, color, 3.0);
        for (tip, before, leads_here) in
            [(end, arc[arc.len() - 2], true), (start, arc[1], link.both_ways())]
        {
            self.ring(&super::marks::circle(tip, link.radius()), color, 2.0);
            if leads_here {
                let back =
                    (before - tip).normalize_or_zero() * (length * 0.2).min(link.radius() * 1.5);
                let aside =
                    (end - start).cross(Vec3::Y).normalize_or(Vec3::X) * back.length() * 0.45;
                self.strip(&[tip + back + aside, tip, tip + back - aside], color, 3.0);
            }
        }
    }

    fn obstacles(&mut self, nav: &Nav) {
        for (_, obstacle) in nav.obstacles() {
            let (outline, height) = obstacle.outline(nav.frame());
            let bottom: Vec<Vec3> =
                outline.into_iter().map(|point| nav.frame().to_mesh(point).into()).collect();
            let top: Vec<_> = bottom.iter().map(|&point| point + Vec3::Y * height).collect();
            // One that does not block is left open, so that the ground inside shows.
            let swatch = if obstacle.door().is_some() { palette::DOOR } else { palette::OBSTACLE };
            let color = obstacle.area().map_or_else(|| self.key(swatch), palette::area);
            if obstacle.blocks() {
                self.prism(&bottom, height, color);
            }
            for outline in [bottom, top] {
                self.ring(&outline, palette::mix(color, [0; 3], 0.4), 2.0);
            }
        }
    }
}

/// An edge's ends, and between them the vertices of the detail mesh that lie on it.
fn along_ground(polygon: Polygon<'_>, edge: &Edge<'_>) -> Vec<Vec3> {
    let [start, end] =
        [edge.start, edge.end].map(|end| Vec3::from(end).with_y(polygon.height(end)));
    let (way, length) = (end - start).xz().normalize_and_length();
    let slack = polygon.tile().map_or(0.0, |tile| tile.cell_size() * 0.05);
    let progress = |point: &Vec3| (*point - start).xz().dot(way);
    let is_on = |point: &Vec3| {
        (*point - start).xz().perp_dot(way).abs() < slack
            && (slack..length - slack).contains(&progress(point))
    };
    let mut points: Vec<_> = polygon
        .detail_triangles()
        .flatten()
        .map(Vec3::from)
        .filter(is_on)
        .chain([start, end])
        .collect();
    points.sort_by(|a, b| progress(a).total_cmp(&progress(b)));
    points.dedup();
    points
}
