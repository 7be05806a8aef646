//! A bake from settings that are given as text.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use walkable::level::ReadOptions;
use walkable::{Bake, ErrorKind, Level, Nav, Overrides, Result, Settings};

use crate::options::invalid_argument;

const REPORT_EVERY: Duration = Duration::from_millis(20);

/// Where a level comes from.
pub enum Source<'a> {
    /// Files that are read as one level.
    Files(Vec<PathBuf>),
    /// An OBJ or a glTF.
    Bytes(&'a [u8]),
    /// Vertices, the three of each triangle, and each triangle's area or none at all.
    Triangles(&'a [[f32; 3]], &'a [[u32; 3]], &'a [u8]),
}

fn read(source: &Source<'_>, named: &[(String, String)]) -> Result<(Level, Settings)> {
    let mut overrides = Overrides::new();
    for (name, text) in named {
        overrides = match name.as_str() {
            "preset" => overrides.with_preset(text),
            #[cfg(feature = "toml")]
            "config" => overrides.with_file(text),
            _ => overrides.with_named(name, text),
        };
    }
    let level = match *source {
        Source::Files(ref paths) => return overrides.open_levels(paths),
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
    let settings = overrides.settings_for(&level)?;
    Ok((level, settings))
}

/// Bakes with settings by name. `progress` is called on the baking threads with the share that is
/// done, and stops the bake by returning `false`.
pub fn bake(
    source: &Source<'_>,
    named: &[(String, String)],
    progress: impl Fn(f32) -> bool + Sync,
) -> Result<Nav> {
    let (level, settings) = read(source, named)?;
    let report = |it: walkable::Progress| {
        if progress(it.fraction) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    Bake::new(&level, &settings)?.run_with_progress(report)
}

/// Like [`bake`], but `progress` is called on this thread: at the start, now and then, and at the end.
pub fn bake_watched(
    source: &Source<'_>,
    named: &[(String, String)],
    mut progress: impl FnMut(f32) -> bool,
) -> Result<Nav> {
    let done = AtomicU32::new(0);
    let goes_on = AtomicBool::new(progress(0.0));
    let (sender, receiver) = mpsc::channel();
    let baked = std::thread::scope(|scope| {
        scope.spawn(|| {
            let sender = sender;
            sender.send(bake(source, named, |share| {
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
