//! Prints the digest of each kind of work.

fn main() {
    (0..walkable_digest::WORK.len() as u32)
        .for_each(|work| println!("{}", walkable_digest::digest(work)));
}
