//! Whole apps, with no window.

use std::time::{Duration, Instant};

use bevy_app::{TaskPoolPlugin, prelude::*};
use bevy_asset::{AssetPlugin, AssetServer, Assets};
use bevy_ecs::prelude::*;
use bevy_ecs::system::RunSystemOnce;
use bevy_math::{Quat, Vec3};
use bevy_mesh::{Mesh, Mesh3d, MeshPlugin};
use bevy_shape::Cuboid;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::prelude::*;
use bevy_walkable::prelude::*;
use bevy_walkable::walkable::{self, Collider, ErrorKind, Level, Settings};

const FRAME: f32 = 1.0 / 30.0;

#[derive(Default, Resource)]
struct Log {
    bakes: Vec<usize>,
    failures: usize,
    events: Vec<(Entity, EventKind)>,
}

struct Game(App);

impl Game {
    fn in_folder(folder: &str) -> Self {
        let mut app = App::new();
        let assets = AssetPlugin { file_path: folder.into(), ..Default::default() };
        app.add_plugins((
            TaskPoolPlugin::default(),
            TimePlugin,
            TransformPlugin,
            assets,
            MeshPlugin,
        ))
        .add_plugins(WalkablePlugin::default())
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(FRAME)))
        .init_resource::<Log>()
        .add_observer(|it: On<NavReady>, mut log: ResMut<Log>| log.bakes.push(it.tiles_baked))
        .add_observer(|_: On<NavFailed>, mut log: ResMut<Log>| log.failures += 1)
        .add_observer(|it: On<AgentEvent>, mut log: ResMut<Log>| {
            log.events.push((it.entity, it.kind))
        });
        Self(app)
    }

    /// A floor of 40 by 40, and across it a wall with a doorway 2 wide in its middle.
    fn with_wall() -> Self {
        let mut game = Self::in_folder("assets");
        game.spawn(NavCollider::cuboid(40.0, 1.0, 40.0), [0.0, -0.5, 0.0]);
        for x in [-10.5, 10.5] {
            game.spawn(NavCollider::cuboid(19.0, 3.0, 0.4), [x, 1.5, 0.0]);
        }
        game.wait_for_bake();
        game
    }

    fn spawn(&mut self, bundle: impl Bundle, at: [f32; 3]) -> Entity {
        self.0.world_mut().spawn((bundle, Transform::from_translation(at.into()))).id()
    }

    fn log(&self) -> &Log {
        self.0.world().resource()
    }

    fn get<C: Component<Mutability = bevy_ecs::component::Mutable>>(
        &mut self,
        entity: Entity,
    ) -> Mut<'_, C> {
        self.0.world_mut().get_mut(entity).unwrap()
    }

    fn place(&self, entity: Entity) -> Vec3 {
        self.0.world().get::<GlobalTransform>(entity).unwrap().translation()
    }

    fn state(&self, entity: Entity) -> AgentState {
        self.0.world().get::<NavAgentState>(entity).unwrap().0
    }

    fn run(&mut self, seconds: f32, mut each_frame: impl FnMut(&mut Self)) {
        for _ in 0..(seconds / FRAME).ceil() as usize {
            self.0.update();
            each_frame(self);
        }
    }

    /// Returns how many tiles it baked, unless it failed.
    fn wait_for_bake(&mut self) -> Option<usize> {
        let ended = |game: &Self| game.log().bakes.len() + game.log().failures;
        let (before, baked, start) = (ended(self), self.log().bakes.len(), Instant::now());
        while ended(self) == before {
            assert!(start.elapsed() < Duration::from_secs(120), "no bake ends");
            self.0.update();
            std::thread::sleep(Duration::from_millis(2));
        }
        self.log().bakes.get(baked).copied()
    }

    fn nearest(&mut self, point: [f32; 3]) -> walkable::Result<Vec3> {
        self.0.world_mut().run_system_once(move |it: NavQuery| it.nearest(point.into())).unwrap()
    }
}

#[test]
fn a_wolf_chases_a_player_through_the_doorway() {
    let mut game = Game::with_wall();
    let player =
        game.spawn((NavAgent::new(2.0), NavTarget::Velocity(Vec3::X * 2.0)), [-8.0, 0.0, 8.0]);
    let wolf = NavAgent {
        stop_distance: 2.0,
        base_offset: 0.5,
        steering: Steering::MoveAndTurn(8.0),
        ..NavAgent::new(5.0)
    };
    let wolf = game.spawn((wolf, NavTarget::Entity(player)), [-12.0, 0.5, -8.0]);
    game.run(9.0, |game| {
        let at = game.place(wolf);
        assert!((at.y - 0.5).abs() < 1e-3 && (at.z.abs() > 0.3 || at.x.abs() < 0.5), "{at}");
    });
    assert!(game.get::<Transform>(wolf).forward().x > 0.5);
    *game.get(player) = NavTarget::None;
    game.run(2.0, |_| {});
    assert!(game.place(player).x > 9.0 && game.place(player).distance(game.place(wolf)) < 2.3);
    assert!(game.log().events.contains(&(wolf, EventKind::Arrived)));

    game.0.world_mut().despawn(player);
    game.run(0.2, |_| {});
    assert_eq!(game.state(wolf), AgentState::Idle);
    assert!(game.0.world().resource::<Navigation>().agent(player).is_none());
}

#[test]
fn a_door_holds_an_agent_until_it_opens_but_not_one_with_its_key() {
    let mut game = Game::with_wall();
    let door =
        game.spawn(NavDoor { key: Some(3), ..NavDoor::shut(2.0, 2.5, 0.1) }, [0.0, 1.25, 0.0]);
    game.0.update();
    let guest = game
        .spawn((NavAgent::new(4.0), NavTarget::Point(Vec3::new(5.0, 0.0, 6.0))), [5.0, 0.0, -6.0]);
    let mut warden = NavAgent::new(4.0);
    warden.filter = warden.filter.with_key(3).unwrap();
    let warden =
        game.spawn((warden, NavTarget::Point(Vec3::new(-5.0, 0.0, 6.0))), [-2.0, 0.0, -2.0]);
    game.run(5.0, |game| assert!(game.place(guest).z < 0.0));
    assert_eq!(
        [guest, warden].map(|it| game.state(it)),
        [AgentState::Unreachable, AgentState::Arrived]
    );

    game.get::<NavDoor>(door).is_open = true;
    game.run(6.0, |_| {});
    assert!(
        game.place(guest).distance(Vec3::new(5.0, 0.0, 6.0)) < 0.1 && game.log().bakes.len() == 1
    );
}

#[test]
fn an_agent_keeps_clear_of_a_cart_that_moves_and_turns() {
    let mut game = Game::with_wall();
    let cart = game.spawn(NavObstacle::cuboid(6.0, 2.0, 1.0), [-2.0, 1.0, 9.0]);
    let agent = game.spawn((NavAgent::new(3.0), NavTarget::Point(Vec3::Z * 17.0)), [0.0, 0.0, 2.0]);
    game.run(10.0, |game| {
        let at = game.place(agent);
        let mut transform = game.get::<Transform>(cart);
        let local = transform.rotation.inverse() * (at - transform.translation);
        assert!(local.x.abs() > 3.3 || local.z.abs() > 0.8, "{local}");
        transform.translation.x += 0.8 * FRAME;
        transform.rotate_y(0.1 * FRAME);
    });
    assert_eq!(game.state(agent), AgentState::Arrived);
    let under = game.place(cart).with_y(0.0);
    assert!(game.nearest(under.into()).unwrap().distance(under) > 1.0);
    game.0.world_mut().despawn(cart);
    game.0.update();
    assert!(game.nearest(under.into()).unwrap().distance(under) < 1e-3);
}

#[test]
fn only_the_tiles_near_what_has_moved_are_baked_again_and_all_else_carries_on() {
    let mut game = Game::in_folder("assets");
    assert_eq!(game.nearest([0.0; 3]).unwrap_err().kind(), ErrorKind::NotLoaded);
    let [floor, block] = [Cuboid::new(120.0, 1.0, 120.0), Cuboid::new(4.0, 4.0, 4.0)]
        .map(|it| Mesh3d(game.0.world_mut().resource_mut::<Assets<Mesh>>().add(it)));
    let scene = game.spawn(NavSource::default(), [100.0, 0.0, 0.0]);
    game.spawn((floor, ChildOf(scene)), [0.0, -0.5, 0.0]);
    let house = game.spawn((block.clone(), ChildOf(scene)), [0.0, 2.0, 0.0]);
    // Its mesh is no part of the level, and its place is its parent's.
    let agent = game.spawn((NavAgent::new(6.0), block, ChildOf(scene)), [-30.0, 0.0, 30.0]);
    game.spawn(NavObstacle::cylinder(1.0, 2.0), [70.0, 1.0, 0.0]);
    let all = game.wait_for_bake().unwrap();
    assert!(game.nearest([100.0, 0.0, 1.5]).unwrap().z > 2.5);

    *game.get(agent) = NavTarget::Point(Vec3::new(100.0, 0.0, 30.0));
    game.run(1.0, |_| {});
    game.get::<Transform>(house).translation += Vec3::new(5.0, 1.0, 0.0);
    let again = game.wait_for_bake().unwrap();
    assert!(all >= 25 && again <= 4, "{again} of {all}");
    assert!(game.nearest([100.0, 0.0, 1.5]).unwrap().z < 1.51);
    assert!(game.nearest([70.0, 0.0, 0.5]).unwrap().z > 1.5);
    game.run(6.0, |_| {});
    assert!(
        game.place(agent).distance(Vec3::new(100.0, 0.0, 30.0)) < 0.1
            && game.log().bakes.len() == 2
    );

    game.0.world_mut().entity_mut(scene).remove::<NavSource>();
    game.run(0.1, |_| {});
    assert!(game.nearest([0.0; 3]).is_err() && game.state(agent) == AgentState::OffMesh);
}

#[test]
fn a_mesh_that_comes_late_or_changes_is_baked_and_so_are_new_settings() {
    let mut game = Game::in_folder("assets");
    let handle = game.0.world().resource::<Assets<Mesh>>().reserve_handle();
    game.spawn((NavSource::default(), Mesh3d(handle.clone())), [0.0; 3]);
    game.run(0.2, |_| {});
    for height in [2.0, 4.0] {
        let mesh = Cuboid::new(20.0, height, 20.0).into();
        game.0.world_mut().resource_mut::<Assets<Mesh>>().insert(&handle, mesh).unwrap();
        game.wait_for_bake();
        assert_eq!(game.nearest([10.0, 2.0, 0.0]).unwrap().y, height / 2.0);
    }
    game.0.insert_resource(NavSettings(Settings::default().with_agent_radius(1.5)));
    game.wait_for_bake();
    assert!((game.nearest([10.0, 2.0, 0.0]).unwrap().x - 8.5).abs() < 0.02);

    game.spawn(NavCollider(Collider::sphere(f32::NAN)), [0.0; 3]);
    assert!(game.wait_for_bake().is_none() && game.nearest([0.0, 2.0, 0.0]).is_ok());
}

#[test]
fn a_game_moves_its_own_body_by_the_desired_velocity_and_can_teleport_an_agent() {
    let mut game = Game::with_wall();
    let goal = Vec3::new(6.0, 0.0, 6.0);
    let agent = NavAgent { steering: Steering::DesiredVelocity, ..NavAgent::new(4.0) };
    let agent = game.spawn((agent, NavTarget::Point(goal)), [6.0, 0.0, -6.0]);
    game.run(1.0, |game| assert_eq!(game.place(agent).z, -6.0));
    game.run(12.0, |game| {
        let velocity = game.get::<NavDesiredVelocity>(agent).0;
        game.get::<Transform>(agent).translation += 0.6 * velocity * FRAME;
    });
    assert!(game.place(agent).distance(goal) < 0.15, "{}", game.place(agent));

    let other = game.spawn(NavAgent::new(4.0), [-6.0, 0.0, 6.0]);
    game.run(0.1, |_| {});
    game.get::<Transform>(other).translation = Vec3::new(-6.0, 0.5, -6.0);
    *game.get(other) = NavTarget::Point(Vec3::splat(500.0));
    game.run(0.2, |_| {});
    assert!(game.place(other).distance(Vec3::new(-6.0, 0.0, -6.0)) < 1e-3);
    assert_eq!(game.state(other), AgentState::Unreachable);
}

#[test]
fn a_navmesh_is_loaded_as_an_asset_and_takes_obstacles_and_links() {
    let folder = tempfile::tempdir().unwrap();
    let banks =
        [-6.0, 6.0].map(|x| Collider::cuboid([4.0, 0.5, 4.0]).with_position([x, -0.5, 0.0]));
    let nav = walkable::bake(&Level::from_colliders(banks).unwrap(), &Settings::default()).unwrap();
    nav.save(folder.path().join("banks.nav")).unwrap();

    let mut game = Game::in_folder(folder.path().to_str().unwrap());
    let handle = game.0.world().resource::<AssetServer>().load("banks.nav");
    game.0.insert_resource(NavFile(handle));
    game.spawn(NavLink::to(Vec3::X * 6.0), [-3.0, 0.0, 0.0]);
    let pole = game.spawn(NavObstacle::cylinder(0.2, 3.0), [-6.0, 0.2, 2.0]);
    game.get::<Transform>(pole).rotation = Quat::from_rotation_z(90_f32.to_radians());
    let agent = game.spawn((NavAgent::new(4.0), NavTarget::Point(Vec3::X * 8.0)), [-8.0, 0.0, 0.0]);
    assert_eq!(game.wait_for_bake(), Some(0));
    game.run(6.0, |_| {});
    assert!((game.nearest([-7.2, 0.0, 1.9]).unwrap().z - 1.2).abs() < 0.02);
    let kinds = Vec::from_iter(game.log().events.iter().map(|it| it.1));
    assert_eq!(kinds, [EventKind::EnteredLink, EventKind::LeftLink, EventKind::Arrived]);
    assert!(game.place(agent).x > 7.9);
}

#[cfg(feature = "debug")]
#[test]
fn the_debug_plugin_draws_lines_until_it_is_turned_off() {
    use bevy_asset::AssetApp;
    use bevy_gizmos::{GizmoAsset, config::GizmoConfigStore};

    let mut game = Game::with_wall();
    game.0.init_asset::<GizmoAsset>().add_plugins(WalkableDebugPlugin);
    let drawn = |game: &mut Game| {
        game.run(0.2, |_| {});
        let assets = game.0.world().resource::<Assets<GizmoAsset>>();
        assets.iter().map(|(_, it)| it.buffer().list_positions.len()).sum::<usize>()
    };
    assert!(drawn(&mut game) > 40);
    let mut store = game.0.world_mut().resource_mut::<GizmoConfigStore>();
    store.config_mut::<bevy_walkable::NavGizmos>().0.enabled = false;
    assert_eq!(drawn(&mut game), 0);
}
