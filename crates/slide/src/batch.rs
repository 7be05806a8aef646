//! Many movers in one call.

use walkable_detour::{Filter, NavMesh};

use crate::{Error, Mode, Mover, Result, Slide};

/// So many movers' polygons stay in the nearest cache.
const AT_A_TIME: usize = 32;

/// Moves each mover by its displacement, on this thread, and puts one result for each in `slides`.
///
/// A mover that fails is left unchanged, and the others still move. `slides` is cleared first; reuse
/// it, and the call allocates nothing. Movers do not see each other, so any split of them over
/// threads gives the same bits.
///
/// ```
/// use walkable_detour::{NavMesh, StandardFilter};
/// use walkable_slide::{Mode, Mover, Result, Slide, slide_all};
///
/// fn blow(mesh: &NavMesh, leaves: &mut [Mover], slides: &mut Vec<Result<Slide>>) -> Result<()> {
///     let wind = std::iter::repeat_n([0.1, 0.0, 0.0], leaves.len());
///     slide_all(mesh, leaves, wind, &StandardFilter::new(), Mode::Slide, slides)
/// }
/// ```
///
/// # Errors
/// If there is not one displacement for each mover. Nothing has moved then.
pub fn slide_all(
    mesh: &NavMesh,
    movers: &mut [Mover],
    displacements: impl IntoIterator<Item: Into<[f32; 3]>, IntoIter: ExactSizeIterator>,
    filter: &(impl Filter + ?Sized),
    mode: Mode,
    slides: &mut Vec<Result<Slide>>,
) -> Result<()> {
    slides.clear();
    let mut displacements = displacements.into_iter();
    if displacements.len() != movers.len() {
        let movers = movers.len();
        let displacements = displacements.len();
        return Err(Error::argument(format_args!(
            "there are {movers} movers and {displacements} displacements; give one for each mover"
        )));
    }
    for movers in movers.chunks_mut(AT_A_TIME) {
        // In a large world a slide mostly waits for memory, and here those waits overlap.
        movers.iter().flat_map(|mover| mesh.polygon(mover.polygon())).for_each(|it| it.prefetch());
        let moves = movers.iter_mut().zip(&mut displacements);
        slides.extend(moves.map(|(mover, by)| mover.slide_with(mesh, by, filter, mode)));
    }
    Ok(())
}
