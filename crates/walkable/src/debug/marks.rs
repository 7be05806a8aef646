//! Paths, agents and findings.

use glam::Vec3;

use super::Drawing;
use super::palette::numbered;
use crate::{AgentSize, Finding};

impl Drawing {
    /// Adds a line through points, such as a route's or a mover's, with a dot at each.
    pub fn add_path(&mut self, points: &[impl Copy + Into<[f32; 3]>], color: [u8; 3]) {
        let points: Vec<Vec3> =
            points.iter().map(|&point| self.settings.frame().to_mesh(point).into()).collect();
        self.strip(&points, color, 4.0);
        for (index, &point) in points.iter().enumerate() {
            let is_end = index == 0 || index + 1 == points.len();
            self.line([point; 2], color, if is_end { 13.0 } else { 7.0 });
        }
    }

    /// Adds a pin at the place of a check's finding, in the color of its kind.
    pub fn add_finding(&mut self, finding: &Finding) {
        /// Makes the worst kind red.
        const FIRST_COLOR: usize = 9;
        let color = numbered(FIRST_COLOR + finding.kind() as usize);
        self.add_legend(&finding.kind().name().replace('_', " "), color);
        let foot = Vec3::from(self.settings.frame().to_mesh(finding.at()));
        let head = foot + Vec3::Y * self.settings.agent_height();
        self.line([foot, head], color, 4.0);
        self.line([head; 2], [255; 3], 20.0);
        self.line([head; 2], color, 15.0);
    }

    /// Adds an agent, as a cylinder that stands on `position`.
    #[doc(alias = "duDebugDrawCylinder")]
    pub fn add_agent(&mut self, position: impl Into<[f32; 3]>, size: AgentSize, color: [u8; 3]) {
        let base = self.settings.frame().to_mesh(position).into();
        self.prism(&circle(base, size.radius()), size.height(), color);
    }
}

pub(super) fn circle(center: Vec3, radius: f32) -> [Vec3; 24] {
    std::array::from_fn(|step| {
        let (sine, cosine) = libm::sincosf((step as f32 * 15.0).to_radians());
        center + Vec3::new(sine, 0.0, cosine) * radius
    })
}
