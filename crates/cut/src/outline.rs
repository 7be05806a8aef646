//! Closed outlines in floats, before they are rounded.

use glam::DVec2;

/// The part of an outline that is within a box. Where a concave one leaves that and comes back, it runs along the side.
pub fn clip_to_box(mut outline: Vec<DVec2>, [low, high]: [DVec2; 2]) -> Vec<DVec2> {
    for (axis, limit, sign) in
        [(0, low.x, 1.0), (0, high.x, -1.0), (1, low.y, 1.0), (1, high.y, -1.0)]
    {
        let depth = |point: DVec2| sign * (point[axis] - limit);
        if outline.iter().all(|&point| depth(point) >= 0.0) {
            continue;
        }
        let whole = std::mem::take(&mut outline);
        for (&from, &to) in whole.iter().zip(whole.iter().cycle().skip(1)) {
            if depth(from) >= 0.0 {
                outline.push(from);
            }
            if (depth(from) < 0.0) != (depth(to) < 0.0) {
                // From the nearer end, as the other may be too far off for its digits to count.
                let [near, far] =
                    if depth(from).abs() < depth(to).abs() { [from, to] } else { [to, from] };
                let mut crossing = near + (far - near) * (depth(near) / (depth(near) - depth(far)));
                crossing[axis] = limit;
                outline.push(crossing);
            }
        }
    }
    outline
}

/// If an outline is convex, whether it turns left.
pub fn is_convex(outline: &[DVec2]) -> Option<bool> {
    let steps = outline.iter().zip(outline.iter().cycle().skip(1)).map(|(from, to)| to - from);
    let steps = steps.filter(|&step| step != DVec2::ZERO);
    let turns = steps.clone().zip(steps.cycle().skip(1));
    let is_onward = |step: DVec2| (step.x, step.y) > (0.0, 0.0);
    // A star also turns only one way, but goes round more than once.
    let reversals = turns.clone().filter(|&(a, b)| is_onward(a) != is_onward(b)).count();
    let turns = turns.map(|(a, b)| a.perp_dot(b));
    let [left, right] = [turns.clone().any(|it| it > 0.0), turns.clone().any(|it| it < 0.0)];
    (reversals <= 2 && left != right).then_some(left)
}
