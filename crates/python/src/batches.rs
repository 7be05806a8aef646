//! Many queries at once, on all cores.

use walkable::{ErrorKind, Result, parallel};
use walkable_requests::shared::invalid_argument;

use crate::convert::Point;

/// A job has this many queries, so that handing it to a thread costs little beside them.
const JOB: usize = 16;

/// The answers in order. A point with no navmesh near it gives `None`, and spoils no other answer.
pub(crate) fn answer_all<Question: Sync, Answer: Send>(
    questions: &[Question],
    answer: impl Fn(&Question) -> Result<Answer> + Send + Sync,
) -> Result<Vec<Option<Answer>>> {
    let one = |question| match answer(question) {
        Err(error) if error.kind() == ErrorKind::OffMesh => Ok(None),
        answer => answer.map(Some),
    };
    let jobs = Vec::from_iter(questions.chunks(JOB));
    let answers = parallel::try_map(&jobs, |job| job.iter().map(one).collect::<Result<Vec<_>>>())?;
    Ok(answers.into_iter().flatten().collect())
}

pub(crate) fn trips(starts: Vec<Point>, goals: Vec<Point>) -> Result<Vec<(Point, Point)>> {
    if starts.len() != goals.len() {
        return Err(invalid_argument(format!(
            "there are {} goals for {} starts; give one for each",
            goals.len(),
            starts.len()
        )));
    }
    Ok(starts.into_iter().zip(goals).collect())
}
