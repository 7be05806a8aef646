//! `dtCrowd`, with the behavior that RecastDemo's crowd tool gives it.

// SAFETY, for every block below: the crowd and its navmesh are alive, points have three numbers,
// and agent numbers are those that `addAgent` gave.

use std::marker::PhantomData;

use anyhow::Result;
use recastnavigation_sys as sys;
use walkable_recast::Settings;

use super::{NavMesh, Owned, Place, succeeded};

const BEHAVIOR: u32 = sys::UpdateFlags_DT_CROWD_ANTICIPATE_TURNS
    | sys::UpdateFlags_DT_CROWD_OBSTACLE_AVOIDANCE
    | sys::UpdateFlags_DT_CROWD_OPTIMIZE_VIS
    | sys::UpdateFlags_DT_CROWD_OPTIMIZE_TOPO;

/// How many velocities obstacle avoidance samples.
#[derive(Clone, Copy)]
pub enum Quality {
    /// What `dtCrowd::init` sets.
    Default,
    /// The highest of RecastDemo's four presets, which its crowd tool starts with.
    High,
}

pub struct Crowd<'a> {
    crowd: Owned<sys::dtCrowd>,
    count: i32,
    mesh: PhantomData<&'a NavMesh>,
}

impl<'a> Crowd<'a> {
    /// One agent for each trip, on its way.
    pub fn new(
        mesh: &'a NavMesh,
        trips: &[[Place; 2]],
        settings: &Settings,
        [speed, acceleration]: [f32; 2],
        quality: Quality,
    ) -> Result<Self> {
        let radius = settings.agent_radius();
        let count = trips.len() as i32;
        unsafe {
            let crowd = Owned::new(sys::dtAllocCrowd(), sys::dtFreeCrowd);
            let this = &mut *crowd.pointer();
            succeeded(this.init(count, radius, mesh.0.pointer()), "dtCrowd::init")?;
            let high_quality = sys::dtObstacleAvoidanceParams {
                velBias: 0.5,
                adaptiveDivs: 7,
                adaptiveRings: 3,
                adaptiveDepth: 3,
                ..*this.getObstacleAvoidanceParams(0)
            };
            if matches!(quality, Quality::High) {
                this.setObstacleAvoidanceParams(0, &high_quality);
            }
            let parameters = sys::dtCrowdAgentParams {
                radius,
                height: settings.agent_height(),
                maxAcceleration: acceleration,
                maxSpeed: speed,
                collisionQueryRange: 12.0 * radius,
                pathOptimizationRange: 30.0 * radius,
                updateFlags: BEHAVIOR as u8,
                ..std::mem::zeroed()
            };
            for [from, to] in trips {
                let agent = this.addAgent(from.point.as_ptr(), &parameters);
                let sent = this.requestMoveTarget(agent, to.polygon, to.point.as_ptr());
                succeeded(sent, "dtCrowd::requestMoveTarget")?;
            }
            Ok(Self { crowd, count, mesh: PhantomData })
        }
    }

    /// Sends an agent after another, which has to be repeated as that one moves.
    pub fn chase(&mut self, agent: usize, prey: usize) {
        unsafe {
            let this = &mut *self.crowd.pointer();
            let prey = &*this.getAgent(prey as i32);
            let polygon = *prey.corridor.m_path;
            let point = prey.npos;
            this.requestMoveTarget(agent as i32, polygon, point.as_ptr());
        }
    }

    pub fn tick(&mut self, seconds: f32) {
        unsafe { sys::dtCrowd_update(self.crowd.pointer(), seconds, std::ptr::null_mut()) }
    }

    pub fn points(&self) -> Vec<[f32; 3]> {
        let point = |agent| unsafe { (*sys::dtCrowd_getAgent(self.crowd.pointer(), agent)).npos };
        (0..self.count).map(point).collect()
    }
}
