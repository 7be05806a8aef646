//! A bake or a check from settings that are given as text.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use serde::Deserialize;
use walkable::level::ReadOptions;
use walkable::{
    Bake, Check, Collider, ErrorKind, Findings, Level, Nav, Obstacle, Overrides, Result, Settings,
};

use crate::change::{AddLink, ObstacleFields};
use crate::colliders::open_levels;
use crate::fields::{Fields, Number, Point, Whole};
use crate::options::{LinkOptions, invalid_argument};

const REPORT_EVERY: Duration = Duration::from_millis(20);

/// Where a level comes from.
pub enum Source<'a> {
    /// Files that are read as one level.
    Files(Vec<PathBuf>),
    /// An OBJ or a glTF.
    Bytes(&'a [u8]),
    /// Vertices, the three of each triangle, and each triangle's area or none at all.
    Triangles(&'a [[f32; 3]], &'a [[u32; 3]], &'a [u8]),
    /// It is only colliders.
    Nothing,
}

/// A level, and how to bake it.
pub struct Recipe<'a> {
    /// The level.
    pub source: Source<'a>,
    /// They are part of the level.
    pub colliders: Vec<Collider>,
    /// Each setting's name and text.
    pub named: Vec<(String, String)>,
    /// What a bake adds to the level. A check does not.
    pub additions: Additions,
    /// An earlier bake, whose unchanged tiles are taken over.
    pub reuse: Option<Nav>,
}

/// The arguments of `Bake::with_link`, `with_volume` and `with_obstacle`.
#[derive(Default)]
#[allow(missing_docs, reason = "they are what they are called")]
pub struct Additions {
    pub links: Vec<LinkOptions>,
    pub volumes: Vec<Volume>,
    pub obstacles: Vec<(u32, Obstacle)>,
}

/// The arguments of `Bake::with_volume`.
#[allow(missing_docs, reason = "they are what they are called")]
pub struct Volume {
    pub points: Vec<[f32; 3]>,
    pub bottom: f32,
    pub top: f32,
    pub area: u8,
}

impl Additions {
    /// Reads an object with lists of `links` and `obstacles`, which have the fields of their requests, and of `volumes`.
    pub fn from_json(text: &str) -> Result<Self> {
        #[derive(Default, Deserialize)]
        #[serde(default)]
        struct Lists {
            links: Vec<AddLink>,
            volumes: Vec<VolumeFields>,
            obstacles: Vec<ObstacleFields>,
        }
        #[derive(Deserialize)]
        #[serde(
            deny_unknown_fields,
            expecting = "an object with points, a bottom, a top and an area"
        )]
        struct VolumeFields {
            points: Vec<Point>,
            bottom: Number,
            top: Number,
            area: Whole<u8>,
        }
        let lists: Lists = Fields::parse(text.as_bytes())?.read()?;
        let volume = |VolumeFields { points, bottom, top, area }| Volume {
            points: points.into_iter().map(Into::into).collect(),
            bottom: bottom.0,
            top: top.0,
            area: area.0,
        };
        let obstacles = lists.obstacles.into_iter().map(|it| Ok((it.id.0, it.into_obstacle()?)));
        Ok(Self {
            links: lists.links.iter().map(AddLink::options).collect(),
            volumes: lists.volumes.into_iter().map(volume).collect(),
            obstacles: obstacles.collect::<Result<_>>()?,
        })
    }
}

fn read(Recipe { source, colliders, named, .. }: &Recipe<'_>) -> Result<(Level, Settings)> {
    let mut overrides = Overrides::new();
    for (name, text) in named {
        overrides = match name.as_str() {
            "preset" => overrides.with_preset(text),
            #[cfg(feature = "toml")]
            "config" => overrides.with_file(text),
            _ => overrides.with_named(name, text),
        };
    }
    let mut colliders = colliders.iter().cloned();
    let mut level = match *source {
        Source::Nothing => Level::from_colliders(&mut colliders)?,
        Source::Files(ref paths) => open_levels(&overrides, paths)?.0,
        Source::Bytes(bytes) => {
            let read = |fan| Level::from_bytes(bytes, &ReadOptions::default().with_fan_faces(fan));
            let level = read(false)?;
            if overrides.settings_for(&level)?.fan_faces() { read(true)? } else { level }
        }
        Source::Triangles(vertices, triangles, areas) => {
            if !areas.is_empty() && areas.len() != triangles.len() {
                return Err(invalid_argument(format!(
                    "there are {} areas for {} triangles; give one for each",
                    areas.len(),
                    triangles.len()
                )));
            }
            let mut level =
                Level::from_triangles(vertices.iter().copied(), triangles.iter().copied())?;
            let mut first = 0;
            for run in areas.chunk_by(|a, b| a == b) {
                level.set_triangle_area(first..first + run.len(), run[0])?;
                first += run.len();
            }
            level
        }
    };
    colliders.try_for_each(|collider| level.add_collider(collider))?;
    let settings = overrides.settings_for(&level)?;
    Ok((level, settings))
}

impl Recipe<'_> {
    /// Lists what is likely wrong with the level, and what stands between the ends of a trip.
    pub fn check(&self, trip: Option<[[f32; 3]; 2]>) -> Result<Findings> {
        let (level, settings) = read(self)?;
        let check = Check::new(&level, &settings);
        match trip {
            Some([from, to]) => check.with_trip(from, to).run(),
            None => check.run(),
        }
    }

    /// `progress` is called on the baking threads with the share that is done, and stops the bake by returning `false`.
    pub fn bake(&self, progress: impl Fn(f32) -> bool + Sync) -> Result<Nav> {
        let (level, settings) = read(self)?;
        let mut bake = Bake::new(&level, &settings)?;
        let radius = settings.agents().next().map_or(0.0, |(_, first)| first.agent_radius());
        for link in &self.additions.links {
            bake = bake.with_link(link.link(radius))?;
        }
        for Volume { points, bottom, top, area } in &self.additions.volumes {
            bake = bake.with_volume(points.iter().copied(), *bottom, *top, *area)?;
        }
        for (id, obstacle) in &self.additions.obstacles {
            bake = bake.with_obstacle(*id, obstacle.clone())?;
        }
        if let Some(earlier) = &self.reuse {
            bake = bake.with_reuse(earlier);
        }
        let report = |it: walkable::Progress| {
            if progress(it.fraction) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        bake.run_with_progress(report)
    }

    /// Like [`Self::bake`], but `progress` is called on this thread: at the start, now and then, and at the end.
    pub fn bake_watched(&self, mut progress: impl FnMut(f32) -> bool) -> Result<Nav> {
        let done = AtomicU32::new(0);
        let goes_on = AtomicBool::new(progress(0.0));
        let (sender, receiver) = mpsc::channel();
        let baked = std::thread::scope(|scope| {
            scope.spawn(|| {
                let sender = sender;
                sender.send(self.bake(|share| {
                    // The bits of floats from 0 up are in their order.
                    done.fetch_max(share.to_bits(), Relaxed);
                    goes_on.load(Relaxed)
                }))
            });
            loop {
                match receiver.recv_timeout(REPORT_EVERY) {
                    Err(RecvTimeoutError::Timeout) if goes_on.load(Relaxed) => {
                        goes_on.store(progress(f32::from_bits(done.load(Relaxed))), Relaxed);
                    }
                    Err(RecvTimeoutError::Timeout) => {}
                    ended => break ended.ok(),
                }
            }
        });
        let baked = baked.transpose()?.filter(|_| goes_on.load(Relaxed) && progress(1.0));
        baked.ok_or_else(|| ErrorKind::Cancelled.because("the bake was cancelled"))
    }
}
