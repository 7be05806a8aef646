//! Leaves out the points of a line that matter little, by Douglas and Peucker's method.

use glam::DVec2;

/// How far a point that is left out may be from the simpler line, on each side of that.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "they are the sides")]
pub struct Slack {
    pub left: f64,
    pub right: f64,
}

/// The numbers of the points to keep, in order. The first and the last are among them. If those
/// are the same point, the line is closed.
pub fn simplify(points: &[DVec2], slack: Slack) -> Vec<usize> {
    if points.len() < 2 {
        return (0..points.len()).collect();
    }
    let (mut kept, mut ends) = (vec![0], vec![points.len() - 1]);
    while let (Some(&start), Some(&end)) = (kept.last(), ends.last()) {
        if let Some(worst) = worst_point(&points[start..=end], slack) {
            ends.push(start + worst);
            continue;
        }
        // The farthest point from a parallel chord is any point of a straight stretch.
        if let [.., before, _] = kept[..]
            && worst_point(&points[before..=end], slack).is_none()
        {
            kept.pop();
        }
        kept.extend(ends.pop());
    }
    kept
}

/// The point that strays most from the chord, if any strays too far. To go back along it is to stray.
fn worst_point(points: &[DVec2], slack: Slack) -> Option<usize> {
    let start = points[0];
    let (along, length) = (points[points.len() - 1] - start).normalize_and_length();
    let weights = [slack.left.recip(), slack.right.recip()];
    let mut worst = (1.0, None);
    let mut farthest = (0.0, 0);
    for (number, &point) in points.iter().enumerate().take(points.len() - 1).skip(1) {
        let offset = point - start;
        let (ahead, aside) = (along.dot(offset), along.perp_dot(offset));
        let beyond = (-ahead).max(ahead - length).max(0.0);
        let error = (aside * weights[0]).max(-aside * weights[1]) + beyond * weights[0];
        if error > worst.0 {
            worst = (error, Some(number));
        }
        if ahead > farthest.0 {
            farthest = (ahead, number);
        } else if worst.1.is_none()
            && farthest.0 - ahead > 4.0 * slack.left.max(slack.right)
            && farthest.1 > 0
        {
            worst.1 = Some(farthest.1);
        }
    }
    worst.1
}
