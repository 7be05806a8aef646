//! An instance as its changes.

use walkable::{Bake, Change, Changes, Editor, ErrorKind, Link, Nav, Obstacle, area, flag};

use crate::changes::{dynamic, random_obstacle};
use crate::levels::{Shapes, on_threads};

fn door(x: f32) -> [[f32; 3]; 2] {
    [[x, -1.0, 2.0], [x + 1.0, 1.0, 3.0]]
}

/// A room with two doors in one tile, of which the first is shut, a link and an obstacle.
fn dungeon() -> Nav {
    let level = Shapes::room(40.0).level();
    let bake = [2.0, 6.0].iter().fold(Bake::new(&level, &dynamic(32)).unwrap(), |bake, &x| {
        let outline =
            [[-0.5, 1.0], [2.5, 1.0], [2.5, 4.0], [-0.5, 4.0]].map(|[east, z]| [x + east, 0.0, z]);
        bake.with_volume(outline, -1.0, 1.0, area::DOOR).unwrap()
    });
    let mut nav = bake.with_link(link(0)).unwrap().run().unwrap();
    nav.change(|editor| {
        editor.set_flags(door(2.0), area::DOOR, 0)?;
        editor.add_obstacle(0, Obstacle::cylinder([20.0, 0.0, 20.0], 1.0, 2.0))
    })
    .unwrap();
    Nav::from_bytes(&nav.to_bytes()).unwrap()
}

fn link(id: u32) -> Link {
    Link::new(id, [9.0, 0.0, 9.0], [30.0, 0.0, 9.0 + id as f32], 1.0)
}

#[test]
fn any_instance_is_restored_from_its_changes() {
    let dungeon = dungeon();
    for seed in 0..6 {
        let mut dice = fastrand::Rng::with_seed(seed);
        let mut editor = dungeon.edit();
        for _ in 0..60 {
            let id = dice.u32(..3);
            let [x, y, z] = [10.0 + dice.f32() * 25.0, dice.f32() - 0.5, 10.0 + dice.f32() * 25.0];
            let geometry = Shapes::default().floor([x, z], [x + 6.0, z + 6.0], y).geometry();
            let change = match dice.u8(..10) {
                0 => Change::AddObstacle { id, obstacle: random_obstacle(&mut dice, 40.0) },
                1 => Change::MoveObstacle { id, obstacle: random_obstacle(&mut dice, 40.0) },
                2 => Change::RemoveObstacle { id },
                3 => Change::AddGeometry { id, geometry },
                4 => Change::RemoveGeometry { id },
                5 => Change::ReplaceGeometry {
                    corners: [[x, 0.0, z], [x + 5.0, 0.0, z + 5.0]],
                    geometry,
                },
                6 => Change::AddLink(link(id)),
                7 => Change::RemoveLink { id },
                8 => Change::SetLinkFlags { id, flags: dice.u16(7..9) },
                _ => Change::SetFlags {
                    corners: door([2.0, 6.0, 2.5][id as usize]),
                    area: area::DOOR,
                    flags: [0, 5][dice.usize(..2)],
                },
            };
            let refusal = editor.apply([&change]).err().map(|error| error.kind());
            assert!(matches!(refusal, None | Some(ErrorKind::NotFound | ErrorKind::Occupied)));
        }
        editor.commit().unwrap();
        let changes = Changes::from_bytes(&editor.nav().changes().to_bytes()).unwrap();
        let mut restored = dungeon.clone();
        restored.change(|editor| editor.apply(&changes)).unwrap();
        let links = |nav: &Nav| (0..3).map(|id| nav.mesh().link(id).copied()).collect::<Vec<_>>();
        assert!(restored.mesh().tiles().eq(editor.nav().mesh().tiles()), "seed {seed}");
        assert!(
            restored.obstacles().eq(editor.nav().obstacles())
                && links(&restored) == links(editor.nav())
        );
        assert_eq!(restored.changes(), changes);
    }
}

#[test]
fn what_has_been_undone_is_no_change() {
    let open = flag::WALK | flag::DOOR;
    let count = |change: &dyn Fn(&mut Editor) -> walkable::Result<()>| {
        let mut nav = dungeon();
        nav.change(change).unwrap();
        nav.changes().len()
    };
    let set_in_turn = |x: f32, flags: [u16; 2]| {
        count(&|editor| flags.iter().try_for_each(|&it| editor.set_flags(door(x), area::DOOR, it)))
    };
    assert_eq!([set_in_turn(2.0, [open, 0]), set_in_turn(6.0, [0, open])], [0, 0]);
    assert_eq!([set_in_turn(2.0, [0, open]), set_in_turn(6.0, [open, 0])], [1, 1]);
    assert_eq!(count(&|editor| editor.remove_link(0).and(editor.add_link(link(0)))), 0);
    assert_eq!(count(&|editor| editor.unload([0.0; 3], 99.0).map(drop)), 0);
}

#[test]
fn changes_are_made_all_or_none() {
    let dungeon = dungeon();
    let mut editor = dungeon.edit();
    let changes = [
        Change::RemoveObstacle { id: 0 },
        Change::RemoveLink { id: 0 },
        Change::RemoveLink { id: 0 },
    ];
    assert_eq!(editor.apply(&changes).unwrap_err().kind(), ErrorKind::NotFound);
    assert!(editor.commit() == Ok(0) && editor.nav().to_bytes() == dungeon.to_bytes());
    assert_eq!(
        Changes::from_bytes(&dungeon.to_bytes()).unwrap_err().kind(),
        ErrorKind::InvalidData
    );
}

#[test]
fn an_instance_takes_memory_only_for_what_it_changes() {
    let sizes = [48.0, 480.0].map(|side| {
        let dungeon = Shapes::room(side).bake(&dynamic(32));
        let mut instance = dungeon.clone();
        let post = Obstacle::cylinder([14.0, 0.0, 14.0], 1.0, 2.0);
        let change = || _ = instance.change(|editor| editor.add_obstacle(1, post)).unwrap();
        on_threads(1, || allocation_counter::measure(change).bytes_current)
    });
    assert!(sizes[1] < 2 * sizes[0] && sizes[1] < 40_000, "{sizes:?}");
}
