//! The `.nav` format: old files, damaged files, and writing whole or not at all.

use walkable::{
    AgentState, Changes, Crowd, ErrorKind, Frame, LinkKind, Mover, Nav, Obstacle, RefWidth,
    Settings, StandardFilter, WarningKind,
};

use crate::levels::{Shapes, assert_arrives, fixture, open, tiled};

/// These files are never made again: they stand for what users have stored.
fn frozen(name: &str) -> Vec<u8> {
    std::fs::read(fixture("formats/1").join(name)).unwrap()
}

fn frozen_2(name: &str) -> Vec<u8> {
    std::fs::read(fixture("formats/2").join(name)).unwrap()
}

fn frozen_3(name: &str) -> Vec<u8> {
    std::fs::read(fixture("formats/3").join(name)).unwrap()
}

fn with_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    let (length, end) = (bytes.len() as u64, bytes.len() - 4);
    bytes[12..20].copy_from_slice(&length.to_le_bytes());
    let checksum = crc32fast::hash(&bytes[..end]);
    bytes[end..].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

/// Those that versions 1 and 2 leave out of a file.
fn with_first_defaults(settings: Settings) -> Settings {
    settings
        .with_exact_radius(false)
        .with_keep_ground(false)
        .with_exact_heights(false)
        .with_level_settings(false)
        .with_index(false)
}

#[test]
fn every_setting_is_written_out() {
    let nav = Shapes::room(9.0).bake(&Settings::default());
    let bytes = nav.to_bytes();
    for (name, _) in nav.settings().named() {
        assert!(bytes.windows(name.len()).any(|word| word == name.as_bytes()), "{name}");
    }
}

#[test]
fn a_plain_file_of_version_1_opens() {
    let nav = Nav::from_bytes(&frozen("yard.nav")).unwrap();
    assert_eq!(
        (nav.settings(), nav.mesh().polygon_count()),
        (&with_first_defaults(Settings::unreal()), 43)
    );
    assert_arrives(nav.path([-44.0, -790.0, 457.0], [0.0; 3]), 2000.0, 2300.0);
}

#[test]
fn a_file_with_every_change_opens_and_changes_on() {
    let saved_again = Nav::from_bytes(&frozen("changed.nav")).unwrap().to_bytes();
    for bytes in [frozen("changed.nav"), frozen_2("changed.nav"), saved_again] {
        changes_on(Nav::from_bytes(&bytes).unwrap().for_agent("guard").unwrap());
    }
}

#[test]
fn a_grown_world_a_part_and_stored_changes_of_version_2_open() {
    let grown = Nav::from_bytes(&frozen_2("grown.nav")).unwrap();
    assert_arrives(grown.path([5.0, 0.0, 5.0], [-18.0, -3.6, 5.0]), 23.0, 24.0);
    assert_eq!(grown.ground([25.0, 0.0, 5.0]).unwrap(), [25.0, -0.5, 5.0]);
    assert_eq!(grown.geometry().map(|(id, _)| id).collect::<Vec<_>>(), [4]);

    let settings = grown.settings();
    let mut restored = Shapes::room(20.0).bake(settings);
    let changes = Changes::from_bytes(&frozen_2("grown.changes")).unwrap();
    restored.change(|editor| editor.apply(&changes)).unwrap();
    assert!(restored.obstacles().eq(grown.obstacles()) && restored.links().eq(grown.links()));
    // That version cut an obstacle from the voxels, so the tiles are the same once it is cut anew.
    let (id, obstacle) = restored.obstacles().next().unwrap();
    let mut grown = grown.clone();
    grown.change(|editor| editor.move_obstacle(id, obstacle.clone())).unwrap();
    assert!(restored.mesh().tiles().eq(grown.mesh().tiles()));

    let rest =
        Shapes::room(20.0).bake(&tiled(40).with_like_recast(true).with_tiles([1, 0], [1, 1]));
    let whole = walkable::merge([Nav::from_bytes(&frozen_2("part.nav")).unwrap(), rest]).unwrap();
    assert!(whole.mesh().tiles().eq(Shapes::room(20.0).bake(whole.settings()).mesh().tiles()));
}

/// A floor of 12 by 9 in two rows of tiles, for a radius of 0.42, with a post across their border.
#[test]
fn an_exact_radius_of_version_2_opens_with_its_finer_cells_and_changes_on() {
    let mut nav =
        Nav::from_bytes(&Nav::from_bytes(&frozen_2("exact.nav")).unwrap().to_bytes()).unwrap();
    let across = |nav: &Nav| nav.path([2.0, 0.0, 4.5], [11.0, 0.0, 4.5]);
    assert!(!nav.settings().exact_radius() && nav.settings().cell_size() < 0.051);
    assert_arrives(across(&nav), 9.3, 9.7);
    nav.change(|editor| editor.remove_obstacle(1)).unwrap();
    assert_arrives(across(&nav), 8.99, 9.01);
    assert!((0.42..0.55).contains(&nav.bounds().unwrap()[0][0]), "{:?}", nav.bounds());
}

/// A deck 3 above a floor of 20 by 12, with a post on that and a pier at its end.
#[test]
fn jumps_of_version_2_open_and_change_on() {
    let first = Nav::from_bytes(&frozen_2("jumps.nav")).unwrap();
    for mut nav in [Nav::from_bytes(&first.to_bytes()).unwrap(), first.with_index()] {
        let down = |nav: &Nav| nav.path([2.0, 3.0, 6.0], [26.0, 0.0, 6.0]).unwrap();
        assert!(nav.links().map(|link| link.kind()).eq([LinkKind::Drop; 6]));
        assert_arrives(Ok(down(&nav)), 26.0, 27.1);
        nav.change(|editor| editor.remove_obstacle(1)).unwrap();
        assert!(down(&nav).is_complete() && down(&nav).crossings().count() == 1);
        nav.change(|editor| editor.remove_geometry(2)).unwrap();
        assert!(nav.nearest([26.0, 0.0, 6.0]).is_err());
    }
}

#[cfg(feature = "toml")]
#[test]
fn a_settings_file_with_every_key_of_the_second_release_opens() {
    let path = fixture("formats/2/every-key.toml");
    let named = Vec::from_iter(Settings::default().with_toml_file(&path).unwrap().named());
    let text = std::fs::read_to_string(path).unwrap();
    let plain = text.split("tiles =").next().unwrap().lines().filter_map(|it| it.split_once(" = "));
    let plain = Vec::from_iter(
        plain.filter(|it| it.0 != "preset" && !it.0.trim_start_matches("max-").ends_with("-cells")),
    );
    // These are given again, in cells.
    let is_overridden = |key: &str| ["region-min", "region-merge"].contains(&key);
    for (key, value) in plain.iter().filter(|it| !is_overridden(it.0)) {
        assert!(named.contains(&(key, value.replace('"', ""))), "{key} in {named:?}");
    }
    let repeated =
        ["agent", "agent-jumps", "area", "area-flags", "exclude", "tiles", "keep-reachable"];
    assert!(plain.len() == 37 && repeated.iter().all(|key| named.iter().any(|it| it.0 == *key)));
}

/// A heightmap of 64 by 64 that rises along X, with pillars, a deck, a gate and a pier.
#[test]
fn a_zone_of_version_3_opens_with_its_changes_its_mover_and_its_crowd() {
    let mut nav = Nav::from_bytes(&frozen_3("zone.nav")).unwrap();
    assert!(nav.mesh().has_index() && nav.mesh().polygon_count() > 1000);
    assert!(nav.links().any(|it| it.kind() == LinkKind::Drop) && nav.is_link_attached(7));
    assert_eq!(nav.ground([32.0, 2.0, 2.0]).unwrap(), [32.0, 2.0, 2.0]);
    assert_eq!(nav.ground([-6.0, 0.0, 2.0]).unwrap(), [-6.0, 0.0, 2.0]);
    let (pier, far) = ([-6.0, 0.0, 2.0], [62.0, 3.875, 62.0]);
    let warden = StandardFilter::new().with_key(3).unwrap();
    assert!(!nav.query().reachable(pier, far).unwrap());
    assert_arrives(nav.query().with_filter(&warden).path(pier, far), 91.0, 100.0);

    nav.change(|editor| editor.apply(&Changes::from_bytes(&frozen_3("zone.changes"))?)).unwrap();
    assert!(nav.query().reachable(pier, far).unwrap() && nav.obstacle(3).is_some());
    let mut mover = Mover::from_bytes(&frozen_3("zone.mover")).unwrap();
    nav.slide(&mut mover, [16.0, 0.0, 0.0]).unwrap();
    assert_eq!(mover.position(), [32.0, 2.0, 2.0]);

    let mut crowd = Crowd::from_bytes(&nav, &frozen_3("zone.crowd")).unwrap();
    let [scout, ogre] = [1, 2].map(|tag| crowd.tagged(tag).unwrap());
    assert_eq!(crowd.agent(ogre).unwrap().followed(), Some(scout));
    assert_eq!(crowd.agent(ogre).unwrap().settings().radius(), 0.8);
    (0..600).for_each(|_| crowd.tick(&nav, 0.1).unwrap());
    for agent in crowd.agents() {
        assert!(agent.state() == AgentState::Arrived && agent.position()[2] > 58.0);
    }
}

/// Half of a room of 20, with its voxels; and a room with flags that were set by hand.
#[test]
fn a_part_of_version_3_opens() {
    let part = Nav::from_bytes(&frozen_3("part.nav")).unwrap();
    let rest = Shapes::room(20.0).bake(&part.settings().clone().with_tiles([1, 0], [1, 1]));
    let mut whole = walkable::merge([part, rest]).unwrap();
    assert_arrives(whole.path([2.0, 0.0, 2.0], [18.0, 0.0, 2.0]), 15.9, 16.1);
    let step = walkable::Geometry::new([[[4.0, 0.6, 4.0], [4.0, 0.6, 9.0], [9.0, 0.6, 4.0]]]);
    whole.change(|editor| editor.add_geometry(1, step)).unwrap();
    assert!(whole.nearest([5.0, 0.6, 5.0]).unwrap()[1] > 0.5);

    let by_hand = Nav::from_bytes(&frozen_3("by-hand.nav")).unwrap();
    assert!(by_hand.mesh().polygons().any(|it| it.flags() == 17));
}

#[test]
fn a_mover_stored_by_the_first_release_keeps_its_polygon() {
    let nav = Nav::from_bytes(&frozen("changed.nav")).unwrap();
    let mut mover = Mover::from_bytes(&frozen("changed.mover")).unwrap();
    assert!(!nav.slide(&mut mover, [0.0; 3]).unwrap().placed_again());
    assert_eq!(mover.position(), [16.0, 16.0, 0.45]);
}

fn changes_on(mut nav: Nav) {
    assert_eq!(
        (nav.frame(), nav.agent_names().collect::<Vec<_>>()),
        (Frame::Unreal, vec!["rat", "guard"])
    );
    let shapes = [
        Obstacle::cuboid([4.0, 4.0, 1.0], [1.0, 0.5, 1.0], 30.0),
        Obstacle::cylinder([4.0, 16.0, 0.0], 1.0, 2.0),
        Obstacle::prism([[14.0, 2.0, 0.0], [18.0, 2.0, 0.0], [18.0, 6.0, 0.0]], -1.0, 1.0)
            .with_area(1),
    ];
    assert!(nav.obstacles().eq((1..).zip(&shapes)));
    assert_eq!(nav.ground([16.0, 16.0, 0.0]).unwrap(), [16.0, 16.0, 0.45]);
    assert_eq!(nav.ground([7.0, 10.0, 0.0]).unwrap(), [7.0, 10.0, 0.0]);

    // The door between the two halves is shut, and a one-way link leads across.
    let filter = StandardFilter::new().with_exclude(8);
    let across = |nav: &Nav, from: f32, to: f32| {
        nav.query().with_filter(&filter).path([from, 10.0, 0.0], [to, 10.0, 0.0]).unwrap()
    };
    assert!(
        across(&nav, 3.0, 17.0).crossings().map(|(_, link)| link.id).eq([7])
            && !across(&nav, 17.0, 3.0).is_complete()
    );
    assert!(nav.query().with_extents([0.2; 3]).nearest([4.0, 16.0, 0.2]).is_err());
    nav.change(|editor| editor.move_obstacle(2, Obstacle::cylinder([9.0, 7.0, 0.0], 0.5, 2.0)))
        .unwrap();
    assert!(
        nav.query().with_extents([0.2; 3]).nearest([4.0, 16.0, 0.2]).is_ok()
            && !across(&nav, 17.0, 3.0).is_complete()
    );
    assert_arrives(nav.path([17.0, 10.0, 0.0], [3.0, 10.0, 0.0]), 14.0, 15.0);
}

#[test]
fn a_part_and_an_import_of_version_1_open() {
    let rest =
        Shapes::room(20.0).bake(&tiled(40).with_like_recast(true).with_tiles([1, 0], [1, 1]));
    let whole = walkable::merge([Nav::from_bytes(&frozen("part.nav")).unwrap(), rest]).unwrap();
    let baked = Shapes::room(20.0).bake(&with_first_defaults(tiled(40)));
    assert!(whole.settings() == baked.settings() && whole.mesh().tiles().eq(baked.mesh().tiles()));

    let imported = Nav::from_bytes(&frozen("imported.nav")).unwrap();
    assert!(
        imported.mesh().tiles().eq(Nav::open(fixture("golden/yard.bin")).unwrap().mesh().tiles())
    );
}

#[test]
fn any_cut_or_flipped_bit_is_refused() {
    for whole in [frozen("part.nav"), frozen_2("part.nav")] {
        for place in 0..whole.len() {
            let mut hurt = whole.clone();
            hurt[place] ^= 1 << (place % 8);
            for bytes in [&whole[..place], &hurt] {
                assert_eq!(Nav::from_bytes(bytes).unwrap_err().kind(), ErrorKind::InvalidData);
            }
        }
    }
}

#[test]
fn damage_behind_a_valid_checksum_never_panics() {
    let (whole, mut dice, mut opened) = (frozen("changed.nav"), fastrand::Rng::with_seed(1), 0);
    for _ in 0..3000 {
        let mut hurt = whole.clone();
        for _ in 0..dice.u8(1..3) {
            hurt[dice.usize(20..whole.len())] = [0, 0xff, 0x7f, b'9', dice.u8(..)][dice.usize(..5)];
        }
        let Ok(mut nav) = Nav::from_bytes(&with_checksum(hurt)) else { continue };
        opened += 1;
        _ = (
            nav.path([3.0, 10.0, 0.0], [17.0, 10.0, 0.0]),
            nav.ground([16.0, 16.0, 0.0]),
            nav.sight([0.0; 3], [20.0, 20.0, 1.0]),
        );
        _ = nav.change(|editor| editor.remove_obstacle(1));
        _ = walkable::merge([nav.clone(), nav]);
    }
    assert!((100..2900).contains(&opened), "{opened} opened");
}

#[test]
fn damage_in_a_head_of_version_2_behind_a_valid_checksum_never_panics() {
    let whole = frozen_2("grown.nav");
    let end = u64::from_le_bytes(whole[20..28].try_into().unwrap()) as usize - 8;
    let mut dice = fastrand::Rng::with_seed(1);
    let mut opened = 0;
    for _ in 0..2000 {
        let mut hurt = whole.clone();
        hurt[dice.usize(28..end)] = [0, 0xff, 0x7f, b'9', dice.u8(..)][dice.usize(..5)];
        let checksum = twox_hash::XxHash3_64::oneshot(&hurt[..end]);
        hurt[end..end + 8].copy_from_slice(&checksum.to_le_bytes());
        let Ok(mut nav) = Nav::from_bytes(&hurt) else { continue };
        opened += 1;
        _ = nav.path([5.0, 0.0, 5.0], [-18.0, -3.6, 5.0]);
        _ = nav.sight([-30.0, 1.0, 0.0], [30.0, 1.0, 20.0]);
        _ = nav.change(|editor| editor.remove_geometry(4));
        _ = nav.change(|editor| editor.unload([0.0; 3], 9.0).map(drop));
        _ = nav.to_bytes();
    }
    assert!((100..1900).contains(&opened), "{opened} opened");
}

#[test]
fn an_unknown_section_is_skipped_only_if_it_says_so() {
    let with_section = |tag: &[u8; 4]| {
        let mut bytes = frozen("yard.nav");
        bytes.splice(20..20, [&tag[..], &2u64.to_le_bytes(), b"hi"].concat());
        Nav::from_bytes(&with_checksum(bytes))
    };
    assert_eq!(with_section(b"note").unwrap().mesh().polygon_count(), 43);
    assert!(with_section(b"NEWS").unwrap_err().to_string().contains("upgrade"));
}

#[test]
fn saving_replaces_a_file_whole_and_leaves_nothing_else() {
    let (folder, nav) = (
        tempfile::tempdir().unwrap(),
        walkable::bake(&open("faults/long_offmesh_link.gset"), &tiled(32)).unwrap(),
    );
    let path = folder.path().join("level.nav");
    std::fs::write(&path, "an earlier bake").unwrap();
    nav.save(&path).unwrap();
    assert!(Nav::open(&path).unwrap().to_bytes() == nav.to_bytes());
    for place in [folder.path().into(), folder.path().join("missing/level.nav")] {
        assert_eq!(nav.save(place).unwrap_err().kind(), ErrorKind::Io);
    }
    // C++ Detour links only neighboring tiles.
    let warnings = nav.export(&path, RefWidth::Bits64).unwrap();
    assert_eq!(
        warnings.iter().map(|warning| warning.kind()).collect::<Vec<_>>(),
        [WarningKind::Export]
    );
    assert!(Nav::open(&path).unwrap().mesh().tiles().eq(nav.mesh().tiles()));
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}
