//! Characters that slide along the navmesh's edges, in the user's coordinates.

use crate::slide::{self, Mode, Outcome};
use crate::{ErrorKind, Filter, Frame, Ledge, Nav, Query, Result, parallel};

/// Something that moves over the navmesh.
///
/// Keep the mover from tick to tick, not its position: it knows its polygon, and its place more
/// exactly than `f32` can say.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mover {
    on_mesh: slide::Mover,
    position: [f32; 3],
}

impl Mover {
    /// The length of [`Self::to_bytes`].
    pub const BYTES: usize = slide::Mover::BYTES + 12;

    /// Where it stands, on the ground.
    #[inline]
    pub fn position(&self) -> [f32; 3] {
        self.position
    }

    /// The same mover in the navmesh's axes, for what [`slide`](crate::slide) offers beyond this
    /// crate, such as the list of polygons that a move crosses.
    pub fn on_mesh(&self) -> slide::Mover {
        self.on_mesh
    }

    /// The whole mover, to store or send: [`slide::Mover::to_bytes`], then the position as three
    /// little-endian `f32`.
    pub fn to_bytes(&self) -> [u8; Self::BYTES] {
        let mut bytes = [0; Self::BYTES];
        let (on_mesh, position) = bytes.split_at_mut(slide::Mover::BYTES);
        on_mesh.copy_from_slice(&self.on_mesh.to_bytes());
        position.copy_from_slice(self.position.map(f32::to_le_bytes).as_flattened());
        bytes
    }

    /// Reads what [`Self::to_bytes`] wrote. Its next move checks it against the navmesh, and sets
    /// its position anew; slide it by zero before you trust that.
    ///
    /// # Errors
    /// The bytes are not those of a mover.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let refuse = || {
            ErrorKind::InvalidData.because(format_args!(
                "these {} bytes are not a mover; give the {} of `to_bytes`",
                bytes.len(),
                Self::BYTES
            ))
        };
        let (on_mesh, position) = bytes
            .split_last_chunk::<12>()
            .filter(|_| bytes.len() == Self::BYTES)
            .ok_or_else(refuse)?;
        let position: [f32; 3] =
            std::array::from_fn(|axis| f32::from_le_bytes(position.as_chunks().0[axis]));
        let finite = position.iter().all(|number| number.is_finite());
        if finite {
            Ok(Self { on_mesh: slide::Mover::from_bytes(on_mesh)?, position })
        } else {
            Err(refuse())
        }
    }
}

/// An edge of the navmesh that a mover pushes against.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The way straight back from it: level, and of length 1.
    pub normal: [f32; 3],
    /// If it is a ledge and not a wall.
    pub ledge: Option<Ledge>,
}

/// How a move went.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slide {
    on_mesh: slide::Slide,
    frame: Frame,
}

impl Slide {
    /// Whether walls changed the move.
    pub fn outcome(&self) -> Outcome {
        self.on_mesh.outcome()
    }

    /// Whether the mover's tile had changed, so that it was first placed again. If an obstacle has
    /// taken its ground, that is on the nearest that it could have walked to.
    pub fn placed_again(&self) -> bool {
        self.on_mesh.placed_again()
    }

    /// The nearest velocity to this one that goes into none of the walls that the mover still pushes against.
    pub fn clip(&self, velocity: impl Into<[f32; 3]>) -> [f32; 3] {
        self.frame.to_user(self.on_mesh.clip(self.frame.to_mesh(velocity)))
    }
}

impl Nav {
    /// Puts a mover on the navmesh near a point.
    ///
    /// # Errors
    /// The point is not near the navmesh.
    pub fn mover(&self, point: impl Into<[f32; 3]>) -> Result<Mover> {
        self.query().mover(point)
    }

    /// Moves a mover, gliding along any walls in the way. See [`Query::slide`].
    ///
    /// # Errors
    /// `by` is not finite, or the mover's floor is gone and there is none near.
    #[inline]
    pub fn slide(&self, mover: &mut Mover, by: impl Into<[f32; 3]>) -> Result<Slide> {
        self.query().slide(mover, by)
    }
}

impl<'a, F: Filter + ?Sized> Query<'a, F> {
    /// Puts a mover on the navmesh near a point.
    ///
    /// # Errors
    /// The point is not near the navmesh.
    pub fn mover(&self, point: impl Into<[f32; 3]>) -> Result<Mover> {
        Ok(self.mover_at(self.locate(point)?))
    }

    /// Moves a mover by the level part of `by`, gliding along any walls in the way. Polygons that
    /// the filter rejects are walls. One long step ends where ten short ones do.
    ///
    /// # Errors
    /// `by` is not finite, the mover's floor is gone and there is none near, or the move needs
    /// ground that is not loaded. The mover is then as it was.
    #[inline]
    pub fn slide(&self, mover: &mut Mover, by: impl Into<[f32; 3]>) -> Result<Slide> {
        self.slide_displacing::<true>(mover, by.into())
    }

    /// Without `DISPLACE`, a mover whose ground has been taken is off the mesh. A program then needs no code that cuts tiles.
    #[doc(hidden)]
    #[inline]
    pub fn slide_displacing<const DISPLACE: bool>(
        &self,
        mover: &mut Mover,
        by: [f32; 3],
    ) -> Result<Slide> {
        let mesh = self.nav.mesh();
        let by = self.nav.to_mesh(by)?;
        let mut moved = mover.on_mesh;
        // `map_err` and `?` would each copy the slide, and reading such a copy back stalls.
        let on_mesh = match moved.slide_with(mesh, by, self.filter, self.options.mode) {
            Ok(slide) => slide,
            Err(error) if !DISPLACE || error.kind() != slide::ErrorKind::OffMesh => {
                return Err(error.into());
            }
            Err(_) => {
                self.place_again(&mut moved)?;
                // With no polygon, the slide finds that place, and tells that it has.
                moved = moved.with_polygon(0.into());
                moved.slide_with(mesh, by, self.filter, self.options.mode)?
            }
        };
        // The end of the loaded ground is no wall.
        if !self.nav.is_all_loaded() && on_mesh.outcome() != Outcome::Free {
            self.nav.require_loaded(moved.position(), 0.0)?;
        }
        *mover = self.mover_at(moved);
        Ok(Slide { on_mesh, frame: self.nav.frame() })
    }

    /// What a mover pushes against after its slide: no edge, one, or two in a corner, each with its
    /// normal and whether it is a wall or a ledge.
    pub fn contacts(
        &self,
        mover: &Mover,
        slide: &Slide,
    ) -> impl ExactSizeIterator<Item = Contact> + use<'a, F> {
        let query = *self;
        let point = mover.on_mesh.position();
        slide.on_mesh.normals().map(move |normal| Contact {
            normal: query.nav.frame().to_user(normal),
            ledge: query.ledge_at(point, normal),
        })
    }

    /// Sets what a mover does at a wall: by default it slides.
    #[must_use]
    pub fn with_slide_mode(mut self, mode: Mode) -> Self {
        self.options.mode = mode;
        self
    }

    /// Moves each mover by its own displacement, in parallel, and puts one result for each in
    /// `slides`. Reuse that vector, and nothing is allocated. A mover that fails stays as it was.
    ///
    /// # Errors
    /// There is not one displacement for each mover. Nothing has moved then.
    pub fn slide_all<V: Copy + Into<[f32; 3]> + Sync>(
        &self,
        movers: &mut [Mover],
        by: &[V],
        slides: &mut Vec<Result<Slide>>,
    ) -> Result<()>
    where
        F: Sync,
    {
        if movers.len() != by.len() {
            return Err(ErrorKind::InvalidArgument.because(format_args!(
                "there are {} displacements for {} movers; give one for each",
                by.len(),
                movers.len()
            )));
        }
        // Each of these is overwritten.
        slides.resize_with(movers.len(), || Err(ErrorKind::Cancelled.because("")));
        parallel::zip_chunks(movers, by, slides, |movers, by, slides| {
            // In a large world a slide mostly waits for memory, and here those waits overlap.
            let polygons =
                movers.iter().flat_map(|it| self.nav.mesh().polygon(it.on_mesh.polygon()));
            polygons.for_each(|polygon| polygon.prefetch());
            for ((mover, &by), slide) in movers.iter_mut().zip(by).zip(slides) {
                *slide = self.slide(mover, by);
            }
        });
        Ok(())
    }

    /// A mover at a [`Location`](crate::detour::Location) that a lower crate gave, or the one that
    /// [`Mover::on_mesh`] lent to it.
    #[inline]
    pub fn mover_at(&self, on_mesh: impl Into<slide::Mover>) -> Mover {
        let on_mesh = on_mesh.into();
        Mover { on_mesh, position: self.underfoot(on_mesh.position()) }
    }
}
