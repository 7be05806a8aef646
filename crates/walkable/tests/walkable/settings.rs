//! Settings by name, and from TOML.

use walkable::{ErrorKind, Frame, Settings, TileSize, recast};

use crate::levels::Shapes;

#[test]
fn names_and_texts_make_the_same_settings_again() {
    let full = Settings::unreal()
        .with_scale(0.1)
        .with_agent("a=b", 0.1, 0.7, 0.3)
        .with_area("wet sand", 4)
        .with_exclude("Sky*")
        .with_area_flags(4, 9);
    let full = full
        .with_tiles([1, 2], [3, 4])
        .with_keep_reachable([-1.5, 1e-7, 3.0])
        .with_tile_size(TileSize::Cells(48))
        .with_ledge_filter(false);
    let again = |settings: &Settings| {
        settings
            .named()
            .try_fold(Settings::default(), |again, (name, text)| again.with_named(name, &text))
            .unwrap()
    };
    assert_eq!(again(&full), full);
    for cells in 0..200 {
        let given = recast::Settings::default()
            .with_agent_radius_cells(cells)
            .with_agent_climb_cells(cells)
            .with_region_min_cells(cells);
        let (_, read) =
            again(&given.into()).agents().next().map(|(name, read)| (name.len(), read)).unwrap();
        assert_eq!(
            [read.agent_radius_cells(), read.agent_climb_cells(), read.region_min_cells()],
            [cells; 3]
        );
    }
}

#[test]
fn a_bad_setting_is_refused_by_name() {
    for (name, text) in [
        ("cell-size", "0"),
        ("cell-height", "nan"),
        ("agent-radius", "-1"),
        ("agent-slope", "91"),
        ("verts-per-poly", "7"),
        ("detail-error", "inf"),
        ("tile-size", "99999"),
    ] {
        let error = walkable::bake(
            &Shapes::room(10.0).level(),
            &Settings::default().with_named(name, text).unwrap(),
        )
        .unwrap_err();
        assert!(
            error.kind() == ErrorKind::InvalidSetting
                && error.to_string().contains(&name.replace('-', " ")),
            "{error}"
        );
    }
}

#[cfg(feature = "toml")]
#[test]
fn toml_takes_every_kind_of_value_in_any_encoding() {
    let text = "cell_size = 2_0 # fine\r\npreset = 'unreal'\r\ntile-size = 'auto'\r\ndynamic = true\r\nframe = 'z-up'\r\ntiles = [0, 1, 2, 0x3]\r\n\
        keep-reachable = [[1, 2.5, 3]]\r\nexclude = ['Sky*', 'Fog']\r\n[area]\r\n'wet sand' = 4\r\n[agent.rat]\r\nclimb = 3\r\nradius = 1\r\nheight = 2e0\r\n";
    let wanted = Settings::unreal()
        .with_cell_size(20.0)
        .with_dynamic(true)
        .with_frame(Frame::ZUp)
        .with_tiles([0, 1], [2, 3])
        .with_keep_reachable([1.0, 2.5, 3.0]);
    let wanted = wanted
        .with_exclude("Sky*")
        .with_exclude("Fog")
        .with_area("wet sand", 4)
        .with_agent("rat", 1.0, 2.0, 3.0);
    let (file, marked) = (tempfile::NamedTempFile::new().unwrap(), format!("\u{feff}{text}"));
    for bytes in [
        text.into(),
        marked.clone().into_bytes(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ] {
        std::fs::write(&file, bytes).unwrap();
        assert_eq!(Settings::default().with_toml_file(&file).unwrap(), wanted);
    }
    std::fs::write(&file, Vec::from_iter(text.encode_utf16().flat_map(u16::to_be_bytes))).unwrap();
    let error = Settings::default().with_toml_file(&file).unwrap_err();
    assert!(error.to_string().contains("byte order mark"), "{error}");
}

#[cfg(feature = "toml")]
#[test]
fn a_mistake_in_toml_gets_its_line_and_a_suggestion() {
    let mistakes = [
        ("agent-raduis = 1", "`agent-radius`"),
        ("radius = 1", "`agent-radius`"),
        ("cell-size = 0,3", "TOML"),
        ("partition = 'best'", "watershed"),
        ("[mesh]\ncell-size = 1", "top of the file"),
        ("agent.rat = { radius = 1 }", "a climb"),
    ];
    for (text, words) in mistakes {
        let message =
            Settings::default().with_toml(&format!("# settings\n{text}")).unwrap_err().to_string();
        assert!(message.starts_with("line 2: ") && message.contains(words), "{message}");
    }
}

#[test]
fn each_source_of_settings_overrides_the_ones_before_it() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("settings.toml");
    std::fs::write(&file, "agent-height = 150\nagent-radius = 20").unwrap();
    let level = folder.path().join("level.gset");
    std::fs::write(folder.path().join("a.obj"), "v 0 0 0\nv 0 0 9\nv 9 0 9\nf 1 2 3\n").unwrap();
    let recorded = "s 0.25 0.2 2 0.6 0.9 30 8 20 12 1.3 6 6 1 0 0 0 0 9 1 9 0";
    std::fs::write(&level, format!("f a.obj\n{recorded}\n")).unwrap();
    let overrides = walkable::Overrides::new().with_named("agent-radius", "10").with_file(file);
    let (_, settings) = overrides.with_preset("unreal").open_levels([level]).unwrap();
    let got = [
        settings.agent_slope(),
        settings.cell_height(),
        settings.agent_height(),
        settings.agent_radius(),
    ];
    assert_eq!(got, [30.0, 20.0, 150.0, 10.0]);
}

#[test]
fn like_recast_changes_only_what_is_not_given() {
    let switches = |settings: Settings| [settings.keep_ground(), settings.exact_heights()];
    let usual = Settings::default;
    assert_eq!(switches(usual()), [true, true]);
    assert_eq!(switches(Settings::unreal().with_like_recast(true)), [false, false]);
    assert_eq!(switches(usual().with_keep_ground(true).with_like_recast(true)), [true, false]);
    assert_eq!(switches(usual().with_like_recast(true).with_keep_ground(true)), [true, false]);
    assert_eq!(usual().with_like_recast(true).with_like_recast(false), usual());
}
