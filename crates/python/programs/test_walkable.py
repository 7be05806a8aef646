import importlib.metadata
import multiprocessing
import pickle
import threading
from xml.etree import ElementTree

import numpy as np
import pytest
import walkable

CORNERS = np.array([[0, 0, 0], [0, 0, 20], [20, 0, 20], [20, 0, 0]], dtype=float)
TRIANGLES = [[0, 1, 2], [0, 2, 3]]
OBJ = b"v 0 0 0\nv 0 0 20\nv 20 0 20\nv 20 0 0\nf 1 2 3 4\n"
SETTINGS = {"dynamic": True, "ledges": True, "tile_size": 32}
WEST, EAST = (2, 0, 10), (18, 0, 10)


@pytest.fixture
def nav():
    return walkable.bake((CORNERS, TRIANGLES), **SETTINGS)


def test_every_kind_of_source_and_a_merge_give_one_navmesh(nav, tmp_path):
    path = tmp_path / "räum.obj"
    path.write_bytes(OBJ)
    for level in (OBJ, path, str(path), [path], (np.asfortranarray(CORNERS), np.uint8(TRIANGLES))):
        assert walkable.bake(level, **SETTINGS).to_bytes() == nav.to_bytes()
    parts = [walkable.bake(OBJ, tiles=tiles, **SETTINGS) for tiles in ((0, 0, 0, 9), (1, 0, 9, 9))]
    assert walkable.merge(parts).to_bytes() == nav.to_bytes()


def test_settings_take_lists_and_dicts_and_a_pickle_keeps_the_agent():
    agents = {"rat": (0.3, 0.5, 0.4), "ogre": np.array([2.4, 3, 1])}
    nav = walkable.bake((CORNERS, TRIANGLES, [2, 2]), agent=agents, keep_reachable=[(9, 0, 9)], cell_size=None)
    assert (nav.agent_names, nav.warnings) == (["rat", "ogre"], [])
    ogre = pickle.loads(pickle.dumps(nav.for_agent("ogre")))
    assert ogre.nearest((1, 0, 10))[0] > 2.4
    assert nav.path((5, 0, 5), (9, 0, 5), costs={2: 3}).cost == pytest.approx(12)


def test_progress_comes_on_the_calling_thread_and_an_exception_stops_the_bake():
    seen = []
    walkable.bake(OBJ, progress=lambda share: seen.append((share, threading.current_thread())))
    assert (seen[0][0], seen[-1][0]) == (0, 1) and {thread for _, thread in seen} == {threading.current_thread()}
    with pytest.raises(ZeroDivisionError):
        walkable.bake(OBJ, progress=lambda share: 1 / share)


@pytest.mark.parametrize(
    ("error", "call"),
    [
        (walkable.OffMeshError, lambda nav: nav.path(WEST, (99, 0, 0))),
        (walkable.InvalidArgumentError, lambda nav: nav.nearest((np.nan, 0, 0))),
        (walkable.InvalidArgumentError, lambda nav: nav.nearest_many(np.zeros((3, 2)))),
        (walkable.InvalidArgumentError, lambda nav: nav.path_many([WEST], [])),
        (walkable.InvalidArgumentError, lambda _: walkable.bake((CORNERS, [[0, 1, 2 + 2**32]]))),
        (walkable.InvalidSettingError, lambda _: walkable.bake(OBJ, cell_sise=1)),
        (walkable.InvalidDataError, lambda _: walkable.Nav.from_bytes(OBJ)),
        (walkable.BadRequestError, lambda nav: nav.edit().request({"op": "fly"})),
        (OSError, lambda _: walkable.Nav.open("no such file.nav")),
        (LookupError, lambda nav: nav.for_agent("ogre")),
        (TypeError, lambda nav: nav.path(WEST, EAST, bset=True)),
    ],
)
def test_errors_have_kinds(nav, error, call):
    with pytest.raises(error) as raised:
        call(nav)
    assert type(pickle.loads(pickle.dumps(raised.value))) is type(raised.value)


def test_queries(nav):
    route = nav.path(np.float32(WEST), EAST, best=True)
    assert (route.status, route.points.shape, route.points.dtype, route.length) == ("complete", (2, 3), "f4", 16)
    assert nav.path(WEST, EAST, max_length=9).status == "too_far"
    assert nav.path_to_any(WEST, [EAST, (6, 0, 10)]).goal == 1
    assert nav.ground(WEST) == nav.ground_below((2, 90, 10)) == WEST and nav.reachable(WEST, EAST)
    assert 3 <= np.linalg.norm(np.subtract(nav.random_point_around(1, WEST, 3, 4), WEST)) <= 4.1
    assert nav.random_point(5) == pytest.approx(nav.edit().request({"op": "random", "seed": 5})["point"])
    assert nav.flee((10, 0, 10), WEST, 5)[0] > 12 and nav.move_along_surface(WEST, (-5, 0, 10))[0] < 1
    assert nav.raycast(WEST, (-5, 0, 10)).normal == (1, 0, 0) and nav.sight((2, 1, 2), (9, 1, 9)) is None
    assert nav.sight((2, 1, 2), (2, -1, 2)).t == 0.5 and nav.nearest_wall(WEST, 3).ledge
    mover = nav.mover(WEST)
    slide = nav.slide(mover, (-5, 0, 2))
    assert (slide.outcome, slide.clip((-1, 0, 1)), slide.contacts[0].drop) == ("slid", (0, 0, 1), None)
    assert pickle.loads(pickle.dumps(mover)).position == mover.position
    assert len(ElementTree.fromstring(nav._repr_svg_())) > 2


def test_batches_answer_as_single_calls_do(nav):
    points = np.array([WEST, (99, 0, 0), EAST])
    found = nav.nearest_many(points)
    assert tuple(found[0]) == nav.nearest(WEST) and np.isnan(found[1]).all()
    assert [route and route.length for route in nav.path_many(points, points[::-1])] == [16, None, 16]
    movers, alone = [nav.mover(WEST), nav.mover(EAST)], nav.mover(EAST)
    nav.slide(alone, (5, 0, 1))
    assert tuple(nav.slide_many(movers, [(1, 0, 0), (5, 0, 1)])[1]) == alone.position == movers[1].position
    with pytest.raises(walkable.InvalidArgumentError):
        nav.slide_many(movers, [(1, 0, 0), (np.inf, 0, 0)])
    assert movers[0].position[0] == 3 and nav.nearest_many([]).shape == (0, 3)


def test_changes_and_a_crowd(nav):
    editor = nav.edit()
    editor.set_cylinder(1, (10, 0, 10), 2, 2)
    editor.set_prism(1, CORNERS / 4, -1, 2)
    editor.set_box(1, (10, 0, 10), (0.5, 2, 12))
    assert editor.update(1) > 0 and editor.update() == 0 and editor.nav.path(WEST, EAST).status == "partial"
    editor.add_link(7, (7, 0, 10), (13, 0, 10))
    world = editor.nav
    assert [(point, link.id, link.kind) for point, link in world.path(WEST, EAST).links] == [(1, 7, "placed")]
    restored = nav.edit()
    restored.apply(editor.changes())
    assert restored.update() == 0 and restored.nav.to_bytes() == world.to_bytes()

    crowd = world.crowd()
    hunter, prey = crowd.add(world, WEST, 4, manual_links=True), crowd.add(world, EAST, 4, pushable=False)
    crowd.set_link_capacity(7, 1)
    crowd.follow(world, hunter, prey, 2)
    assert crowd.tick(world, 3) == [(hunter, "entered_link")] and crowd.agent(hunter).link.id == 7
    crowd.finish_link(world, hunter)
    assert crowd.tick(world, 3)[-1] == (hunter, "arrived")
    crowd.remove(hunter)
    crowd.teleport(world, prey, WEST)
    crowd.set_velocity(prey, (1, 0, 0))
    crowd.stop(prey)
    crowd.push(prey, (0, 0, 3), 0.1)
    crowd.tick(world, 1)
    assert crowd.ids == [prey] and crowd.positions[0] == pytest.approx((2, 0, 13))

    editor.set_link_flags(7, 0)
    assert editor.nav.path(WEST, EAST).status == "partial"
    editor.add_geometry(1, [[(20, 0, 0), (20, 0, 9), (29, 1, 0)]])
    for remove, number in ((editor.remove_geometry, 1), (editor.remove_obstacle, 1), (editor.remove_link, 7)):
        remove(number)
    assert editor.update() == 0 and editor.nav.to_bytes() == nav.to_bytes()
    editor.set_flags((0, -1, 0), (20, 1, 20), 0, 2)
    assert np.isnan(editor.nav.nearest_many([WEST], exclude=2)).all()


def test_a_door_and_a_wider_body(nav):
    editor = nav.edit()
    editor.set_door(1, (10, 1, 10), (0.05, 1, 12), key=3)
    editor.update()
    assert [editor.nav.path(WEST, EAST, keys=keys).status for keys in ([], [3])] == ["partial", "complete"]
    ogre = pickle.loads(pickle.dumps(editor.nav.for_radius(1.5)))
    assert ogre.path(WEST, EAST).points[-1][0] == pytest.approx(8.43, abs=0.03)
    for change, status in ((editor.open_door, "complete"), (editor.shut_door, "partial")):
        change(1)
        editor.update()
        assert editor.nav.path(WEST, EAST).status == status


def test_streaming(nav, tmp_path):
    nav.save(tmp_path / "room.nav")
    editor = walkable.Nav.stream(tmp_path / "room.nav").edit()
    assert editor.load(WEST, 99) == 9 and editor.unload(EAST, 0) == 1
    with pytest.raises(walkable.NotLoadedError):
        editor.nav.nearest(EAST)


def test_nothing_is_dropped_in_silence(nav):
    with pytest.raises(walkable.InvalidArgumentError):
        walkable.bake((CORNERS, [(0, 1, 2.9)]))
    editor = nav.edit()
    assert editor.request({"op": "reachable", "from": np.float32(WEST), "to": EAST})["reachable"]
    editor.set_cylinder(1, WEST, 1, 2)
    with pytest.raises(walkable.InvalidArgumentError, match="update"):
        editor.changes()


def test_a_settings_file_decides_how_bytes_are_read(tmp_path):
    notched = b"v 20 0 0\nv 0 0 0\nv 0 0 20\nv 8 0 20\nv 8 0 8\nv 20 0 8\nf 1 2 3 4 5 6\n"
    (tmp_path / "bake.toml").write_text("fan-faces = true")
    by_file = walkable.bake(notched, config=tmp_path / "bake.toml")
    assert by_file.to_bytes() == walkable.bake(notched, fan_faces=True).to_bytes()


APART = OBJ + b"v 23 0 0\nv 23 0 20\nv 33 0 20\nv 33 0 0\nf 5 6 7 8\n"
ISLE = (27, 0, 10)


def test_a_packed_array_is_read_as_its_copy_is(nav):
    stl = np.zeros(2, np.dtype([("normal", "<f4", 3), ("vectors", "<f4", (3, 3)), ("attribute", "<u2")]))
    stl["vectors"] = CORNERS[TRIANGLES]
    assert stl["vectors"].strides[0] == 50
    for given in (stl["vectors"], stl["vectors"].astype(">f4")):
        assert walkable.bake((given, [[0, 1, 2], [3, 4, 5]]), **SETTINGS).to_bytes() == nav.to_bytes()
        np.testing.assert_array_equal(nav.nearest_many(given), nav.nearest_many(CORNERS[TRIANGLES]))


def test_distances_are_infinite_where_no_route_is_complete():
    nav = walkable.bake(APART)
    goals = [EAST, ISLE, (99, 0, 0)] * 40
    assert nav.distance_many([WEST] * 120, goals).tolist() == [16, np.inf, np.inf] * 40
    assert nav.distances(WEST, goals[:3]) == pytest.approx([16, np.inf, np.inf], rel=0.03)
    assert nav.island_count == 2 and nav.island(WEST) != nav.island(ISLE) and nav.random_point_from(1, ISLE)[0] > 23
    assert nav.check_move(WEST, (3, 0, 10), 1.5) and not nav.check_move(EAST, ISLE, 99)
    found = walkable.check(APART, trip=(WEST, ISLE)).findings[0]
    assert (found.kind, found.is_on_trip) == ("nearest_approach", True)


def test_a_bake_takes_links_volumes_obstacles_and_an_earlier_bake():
    extras = {
        "links": [{"id": 2, "from": (7, 0, 10), "to": np.array([13, 0, 10])}],
        "volumes": [{"points": CORNERS / 4, "bottom": -1, "top": 1, "area": 7}],
        "obstacles": [{"id": 4, "box": {"center": (10, 0, 10), "half_extents": (0.5, 2, 12)}}],
        "tile_size": 32,
    }
    nav = walkable.bake(OBJ, **extras)
    assert pickle.loads(pickle.dumps(nav.path(WEST, EAST))).links[0][1].id == 2 and 7 in nav.polygons().areas
    again = walkable.bake(OBJ, reuse=nav, **extras)
    assert again.tiles_baked < nav.tiles_baked and again.to_bytes() == nav.to_bytes()


def test_the_navmesh_as_arrays(nav, tmp_path):
    polygons, drawing = nav.polygons(), nav.draw()
    assert polygons.vertices.shape == (polygons.starts[-1], 3) and drawing.triangles.shape == polygons.triangles.shape
    assert (tuple(polygons.vertices.min(0)), tuple(polygons.vertices.max(0))) == nav.bounds
    assert nav.draw("tiles").lines.shape[1:] == (2, 3) and len(nav.polygons(include=0).areas) == 0
    assert nav.top_down(1).heights[3, 3] == 0 and np.isnan(nav.top_down(1, (2, 3)).heights).all()
    assert nav.agent_name == "default" and nav.agent_size.height == 2 and ("ledges", "true") in nav.settings
    nav.export(tmp_path / "room.bin")
    foreign = walkable.Nav.open(tmp_path / "room.bin").in_frame("z-up").with_index()
    assert foreign.file_format == "Detour navmesh" and foreign.nearest((5, -5, 0))[1] == -5


def test_a_search_in_steps_and_a_route_that_closes(nav):
    search = nav.search((2, 0, 2), (18, 0, 18))
    assert search.route(nav).status == "out_of_budget" and search.advance(nav, 999)
    route = search.route(nav)
    editor = nav.edit()
    editor.set_cylinder(1, (10, 0, 10), 2, 2)
    editor.update()
    assert nav.is_open(route) and not editor.nav.is_open(route)
    assert nav.path_from(nav.mover(WEST), EAST).length == 16


def test_requests_and_methods_drive_one_crowd_that_can_be_pickled(nav):
    editor = nav.edit()
    crowd = editor.crowd
    editor.request({"op": "add_agent", "id": 5, "at": EAST})
    archer, prey = crowd.add(nav, WEST, 4), crowd.tagged(5)
    crowd.keep_range(archer, prey, 4, 6)
    crowd.set_agent(archer, radius=1.5)
    crowd.search_budget = 500
    crowd.replan(archer)
    assert [it["id"] for it in editor.request({"op": "tick", "dt": 0.5})["agents"]] == [5, archer]
    assert crowd.agent_order(archer) == walkable.Order("keep_range", None, prey, None, (4, 6), None)
    assert crowd.agent_settings(archer).speed == 4 and crowd.agent_nav(archer).agent_size.radius >= 1.5
    assert crowd.agent_corners(archer, 4).shape == (1, 3)
    (their_nav, theirs), copy = pickle.loads(pickle.dumps((nav, crowd))), crowd.clone()
    editor.crowd = copy
    editor.request({"op": "tick", "dt": 5})
    theirs.tick(their_nav, 5)
    assert theirs.positions.tolist() == copy.positions.tolist() != crowd.positions.tolist()
    assert 12 <= copy.agent(archer).position[0] <= 14 and walkable.Event(archer, "arrived", None) in copy.events


def in_a_child(_):
    editor = STREAMED.edit()
    editor.load_fetched(STREAMED.fetch(WEST, 99))
    crowd = editor.nav.crowd()
    for seed in range(300):
        crowd.add(editor.nav, editor.nav.random_point(seed), 3)
    crowd.tick(editor.nav, 0.1)
    return walkable.bake(OBJ, **SETTINGS).to_bytes(), crowd.to_bytes(), editor.nav.is_loaded(EAST)


@pytest.mark.parametrize("threads", [None, 3])
def test_forked_workers_do_as_their_parent_does(nav, tmp_path, threads):
    global STREAMED
    if threads:
        walkable.set_thread_count(threads)
        assert walkable.thread_count() == threads
    nav.save(tmp_path / "room.nav")
    STREAMED = walkable.Nav.stream(tmp_path / "room.nav")
    expected = in_a_child(0)
    with multiprocessing.get_context("fork").Pool(3) as pool:
        assert pool.map_async(in_a_child, range(12)).get(120) == [expected] * 12


def test_the_package_has_its_version_and_its_licenses():
    assert walkable.__version__ == importlib.metadata.version("walkable")
    assert {"LICENSE-MIT", "LICENSE-APACHE", "NOTICES.md"} <= {it.name for it in importlib.metadata.files("walkable")}


def test_colliders_are_baked_and_are_solid():
    ground = {"shape": "heightmap", "heights": np.zeros((3, 3)), "spacing": (10, 10), "holes": [[1, 0], [0, 0]]}
    hut = {"shape": "box", "half_extents": (3, 3, 3), "position": (10, 2, 10)}
    baked = walkable.bake(colliders=[ground, hut])
    assert baked.nearest((12.5, 0, 10))[0] == pytest.approx(13.6, abs=0.02)
    with pytest.raises(walkable.OffMeshError):
        baked.nearest((3, 0, 3))
