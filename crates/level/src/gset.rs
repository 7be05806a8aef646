//! RecastDemo's geometry set: the name of a mesh, with settings, links and volumes.

use std::io::Read;
use std::path::{Path, PathBuf};

use crate::error::{Error, ErrorKind, Result};
use crate::marks::MAX_AREA;
use crate::open::{Sets, open};
use crate::text::{self, Statement, Statements};
use crate::{Level, Link, ReadOptions, RecordedPartition, RecordedSettings, Volume};

const FIRST_LINK_ID: u32 = 1000;

pub(crate) fn read(
    mut statements: Statements<impl Read>,
    path: &Path,
    options: &ReadOptions,
) -> Result<Level> {
    let mut set = Set::default();
    while let Some(statement) = statements.next()? {
        set.take(&statement, path).map_err(|error| error.at_line(statement.line))?;
    }
    set.close_volume()?;
    let mesh = set.mesh.ok_or_else(|| {
        Error::new(
            ErrorKind::Empty,
            "the .gset names no mesh, so it has no triangles",
            "add a line `f level.obj`",
        )
    })?;
    let level = open(&mesh, options, Sets::Refused)?;
    Ok(Level { volumes: set.volumes, links: set.links, recorded: set.settings, ..level })
}

#[derive(Default)]
struct Set {
    mesh: Option<PathBuf>,
    settings: Option<RecordedSettings>,
    links: Vec<Link>,
    volumes: Vec<Volume>,
    open_volume: Option<OpenVolume>,
}

/// A volume whose points, a line each, are still arriving.
struct OpenVolume {
    volume: Volume,
    point_count: usize,
    line: usize,
}

impl Set {
    fn take(&mut self, statement: &Statement, path: &Path) -> Result<()> {
        match statement.keyword {
            b"#" => return Ok(()),
            b"" => return self.add_point(statement),
            _ => self.close_volume()?,
        }
        match statement.keyword {
            b"f" if self.mesh.is_some() => {
                return Err(Error::malformed("the .gset names a second mesh", "keep one `f` line"));
            }
            b"f" => self.mesh = Some(find_mesh(statement.verbatim(), path)?),
            b"s" => self.settings = Some(settings(statement)?),
            b"c" => self.links.push(link(FIRST_LINK_ID + self.links.len() as u32, statement)?),
            b"v" => self.open_volume = Some(volume(statement)?),
            // Forks of RecastDemo add statements of their own, which it skips too.
            _ => {}
        }
        Ok(())
    }

    fn add_point(&mut self, statement: &Statement) -> Result<()> {
        let open = self.open_volume.as_mut().ok_or_else(|| {
            let problem = format!("`{}` belongs to no volume", text::excerpt(statement.verbatim()));
            Error::malformed(problem, "start the line with f, s, c, v or #")
        })?;
        open.volume.points.push(exactly(numbers(statement)?, "a volume's point", "x y z")?);
        Ok(())
    }

    fn close_volume(&mut self) -> Result<()> {
        let Some(OpenVolume { volume, point_count, line }) = self.open_volume.take() else {
            return Ok(());
        };
        if volume.points.len() != point_count {
            let problem =
                format!("the volume has {point_count} points, but {} follow", volume.points.len());
            return Err(Error::malformed(
                problem,
                "give each point a line `x y z`, or mend the count",
            )
            .at_line(line));
        }
        volume.check().map_err(|error| error.at_line(line))?;
        self.volumes.push(volume);
        Ok(())
    }
}

fn volume(statement: &Statement) -> Result<OpenVolume> {
    let [count, area, bottom, top] =
        exactly(numbers(statement)?, "a volume", "v points area bottom top")?;
    let volume = Volume::new(Vec::<[f32; 3]>::new(), bottom, top, whole(area, "area", MAX_AREA)?);
    Ok(OpenVolume {
        volume,
        point_count: whole(count, "point count", u16::MAX)?.into(),
        line: statement.line,
    })
}

fn link(id: u32, statement: &Statement) -> Result<Link> {
    let [from_x, from_y, from_z, to_x, to_y, to_z, radius, both_ways, area, flags] =
        exactly(numbers(statement)?, "a link", "c x y z x y z radius both-ways area flags")?;
    let link = Link::new(id, [from_x, from_y, from_z], [to_x, to_y, to_z], radius)
        .with_both_ways(both_ways != 0.0)
        .with_area(whole(area, "area", MAX_AREA)?)
        .with_flags(whole(flags, "flags value", u16::MAX)?);
    link.check().map(|()| link)
}

fn settings(statement: &Statement) -> Result<RecordedSettings> {
    const PARTITIONS: [RecordedPartition; 3] =
        [RecordedPartition::Watershed, RecordedPartition::Monotone, RecordedPartition::Layers];
    let mut values = numbers(statement)?;
    if values.len() == 20 {
        // RecastDemo takes a missing tile size as none.
        values.push(0.0);
    }
    let values: [f32; 21] =
        exactly(values, "the settings line", "s, 14 settings, 6 bounds and the tile size")?;
    let bounds = [[values[14], values[15], values[16]], [values[17], values[18], values[19]]];
    if (0..3).any(|axis| bounds[0][axis] > bounds[1][axis]) {
        return Err(Error::invalid(
            format!("the bounds {bounds:?} are inside out"),
            "put the lowest corner first",
        ));
    }
    Ok(RecordedSettings {
        cell_size: values[0],
        cell_height: values[1],
        agent_height: values[2],
        agent_radius: values[3],
        agent_climb: values[4],
        agent_slope: values[5],
        region_min: values[6],
        region_merge: values[7],
        edge_max_length: values[8],
        edge_max_error: values[9],
        verts_per_poly: whole(values[10], "number of vertices per polygon", u8::MAX)?.into(),
        detail_distance: values[11],
        detail_error: values[12],
        partition: PARTITIONS[usize::from(whole(values[13], "partition", 2u8)?)],
        bounds,
        tile_size: whole(values[20], "tile size", u16::MAX)?.into(),
    })
}

fn numbers(statement: &Statement) -> Result<Vec<f32>> {
    statement.values().map(text::parse_number).collect()
}

fn exactly<const N: usize>(values: Vec<f32>, what: &str, form: &str) -> Result<[f32; N]> {
    values.try_into().map_err(|values: Vec<f32>| {
        Error::malformed(
            format!("{what} has {} numbers, not {N}", values.len()),
            format!("write it as: {form}"),
        )
    })
}

/// Counts are often written as `6.000000`.
fn whole<T: TryFrom<u32> + Into<f32>>(value: f32, what: &str, highest: T) -> Result<T> {
    let highest = highest.into();
    let fits = value.fract() == 0.0 && (0.0..=highest).contains(&value);
    fits.then(|| T::try_from(value as u32).ok()).flatten().ok_or_else(|| {
        Error::invalid(
            format!("the {what} is {value}"),
            format!("use a whole number from 0 to {highest}"),
        )
    })
}

/// RecastDemo writes the path from its own folder (`Meshes/a.obj`) into a file that it saves beside the mesh.
fn find_mesh(written: &[u8], set: &Path) -> Result<PathBuf> {
    let name = text::to_text(written).trim_matches('"').replace('\\', "/");
    let file_name = name.rsplit('/').next().unwrap_or_default();
    let folder =
        set.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut candidates = vec![
        folder.join(&name),
        folder.join(file_name),
        folder.join("..").join(&name),
        PathBuf::from(&name),
    ];
    if str::from_utf8(written).is_err() {
        // The name is in an unknown code page, but RecastDemo names the set after its mesh.
        candidates.push(set.with_extension("obj"));
    }
    let found = candidates.into_iter().find(|candidate| candidate.is_file());
    found.or_else(|| find_ignoring_case(folder, file_name)).ok_or_else(|| {
        let problem = format!("the mesh `{}` was not found", text::excerpt(written));
        Error::new(ErrorKind::Io, problem, "put it beside the .gset, or mend the path")
    })
}

/// A set made on Windows may spell its mesh in another case.
fn find_ignoring_case(folder: &Path, file_name: &str) -> Option<PathBuf> {
    let entries = folder
        .read_dir()
        .ok()?
        .flatten()
        .filter(|entry| entry.file_name().eq_ignore_ascii_case(file_name));
    entries.map(|entry| entry.path()).filter(|path| path.is_file()).min()
}
