// Calls everything in walkable.hpp.
#include <cmath>
#include <cstddef>
#include <cstring>
#include <walkable/walkable.hpp>

#include "check.h"

using namespace walkable;

namespace {

constexpr Vec3 kWest = {2, 0, 10};
constexpr Vec3 kEast = {18, 0, 10};

bool is_near(float a, float b) { return std::abs(a - b) < 0.35F; }

WalkableBake level_of(const char* obj = "v 0 0 0\nv 0 0 20\nv 20 0 20\nv 20 0 0\nf 1 2 3 4\n") {
  auto level = def<WalkableBake>();
  level.bytes = reinterpret_cast<const uint8_t*>(obj);
  level.byte_count = std::strlen(obj);
  return level;
}

Nav room(Nav::Settings settings = {}) {
  auto level = level_of();
  const char* const own = "dynamic";
  level.settings = &own;
  level.setting_count = 1;
  settings.insert(settings.end(), {"ledges", "tile-size=32"});
  float done = 0;
  auto nav = Nav::bake(level, settings, [&](float fraction) { return done = fraction, true; }).value();
  CHECK(done == 1);
  return nav;
}

void files(const Nav& nav) {
  const Bytes bytes = nav.to_bytes().value();
  std::vector<Nav> parts;
  for (const char* tiles : {"tiles=0,0,0,9", "tiles=1,0,9,9"}) parts.push_back(room({tiles}));
  CHECK(Nav::merge(parts).value().to_bytes().value() == bytes);
  CHECK(Nav::from_bytes(bytes).value().clone().value().agent_names().value() == "default\n");
  CHECK(nav.warnings().value().empty() && nav.for_agent("ogre").code() == WALKABLE_STATUS_NOT_FOUND);
  const std::string path = "r\xc3\xb6\xe9\x83\xa8.nav";
  nav.save(path).value();
  CHECK(Nav::open(path).value().to_bytes().value() == bytes);
  auto editor = Editor::make(Nav::stream(path).value()).value();
  // The file that is being streamed may be replaced, also more than once.
  for (int time = 0; time < 2; ++time) CHECK(parts[0].save(path).ok());
  CHECK(Nav::open(path).value().to_bytes().value() == parts[0].to_bytes().value());
  CHECK(!editor.nav().value().is_loaded(kWest).value() && editor.nav().value().info().value().unloaded_tile_count > 0);
  editor.load_fetched(editor.nav().value().fetch(kWest, 1).value()).value();
  CHECK(editor.nav().value().is_loaded(kWest).value());
  editor.load(kWest, 99).value();
  editor.unload(kEast, 1).value();
  CHECK(editor.nav().value().nearest(kWest).ok());
  CHECK(editor.nav().value().nearest(kEast).code() == WALKABLE_STATUS_NOT_LOADED);
}

void other_formats(const Nav& nav) {
  CHECK(nav.export_to("room.bin").ok() && !nav.export_to("room.bin", 16) && nav.file_format().value().empty());
  const Nav foreign = Nav::open("room.bin").value().in_frame("z-up").value().with_index().value();
  CHECK(foreign.file_format().value() == "Detour navmesh");
  CHECK(foreign.nearest({5, -5, 0}).value().y == -5 &&
        foreign.settings().value().find("frame=z-up\n") != std::string::npos);
}

void bakes() {
  const Vec3 outline[] = {{0, 0, 0}, {0, 0, 20}, {5, 0, 20}, {5, 0, 0}};
  const WalkableVolume mud = {sizeof mud, 7, -1, 1, outline, 4};
  auto wall = def<WalkableObstacle>();
  wall.id = 4;
  wall.at = {10, 0, 10};
  wall.half_extents = {0.5F, 2, 12};
  const WalkableLink links[] = {{sizeof(WalkableLink), 1, {7, 0, 3}, {13, 0, 3}, 0, true, 0, 0},
                                {sizeof(WalkableLink), 2, {7, 0, 10}, {13, 0, 10}, 0, false, 0, 0}};
  auto level = level_of();
  level.volumes = &mud;
  level.obstacles = &wall;
  level.volume_count = level.obstacle_count = 1;
  level.links = links;
  level.link_count = 2;
  const Nav nav = Nav::bake(level, {"tile-size=32"}).value();
  CHECK(nav.path(kWest, kEast).value().link(0).value().id == 2 && nav.polygons().value()->areas[0] == 7);
  level.reuse = nav.get();
  CHECK(Nav::bake(level, {"tile-size=32"}).value().info().value().tiles_baked < nav.info().value().tiles_baked);

  const Vec3 trip[] = {kWest, {27, 0, 10}};
  const auto apart = level_of(
      "v 0 0 0\nv 0 0 20\nv 20 0 20\nv 20 0 0\nv 23 0 0\nv 23 0 20\nv 33 0 20\nv 33 0 0\nf 1 2 3 4\nf 5 6 7 8\n");
  const Findings findings = Nav::check(apart, {}, trip).value();
  CHECK(findings->count > 0 && findings->is_on_trip[0] && std::string(findings->kinds[0]) == "nearest_approach");
  CHECK(Nav::check(level_of()).value()->count == 0);
  const Nav islands = Nav::bake(apart).value();
  CHECK(islands.info().value().island_count == 2 && islands.island(trip[0]).value() != islands.island(trip[1]).value());
  CHECK(islands.random_point_from(1, trip[1]).value().x > 23);
  const auto distances = islands.distances(kWest, std::vector<Vec3>{kEast, trip[1]}).value();
  CHECK(is_near(distances[0], 16) && std::isinf(distances[1]));
}

void shapes(const Nav& nav) {
  const WalkableNavInfo info = nav.info().value();
  CHECK(is_near(info.bounds[1].x, 20 - info.agent_radius) && nav.agent_name().value() == "default");
  const Polygons polygons = nav.polygons().value();
  CHECK(polygons->count == info.polygon_count && polygons->starts[polygons->count] >= 3 * polygons->count);
  CHECK(nav.draw().value()->triangle_count == polygons->triangle_count && !nav.draw({"walls"}));
  CHECK(nav.draw({"tiles"}).value()->line_count > 0);
  const TopDown map = nav.top_down(1).value();
  CHECK(map->columns == 19 && map->heights[20] == 0 && std::isnan(nav.top_down(1, 2, 3).value()->heights[20]));
}

void queries(const Nav& nav) {
  CHECK(nav.ground(kWest).value().y == 0 && nav.ground_below({2, 90, 10}).value().y == 0);
  CHECK(nav.random_point(1).value().x != nav.random_point(2).value().x);
  const Vec3 around = nav.random_point_around(1, kWest, 3, 4).value();
  CHECK(std::abs(std::hypot(around.x - 2, around.z - 10) - 3.5F) <= 0.5F);
  CHECK(nav.flee({10, 0, 10}, kWest, 5).value().x > 12 && nav.reachable(kWest, kEast).value());
  CHECK(is_near(nav.move_along_surface(kWest, {-5, 0, 10}).value().x, 0.9F));
  CHECK(nav.raycast(kWest, {-5, 0, 10}).value().normal.x == 1 && !nav.sight({2, 1, 2}, {9, 1, 9}).value().hit);
  CHECK(nav.sight({2, 1, 2}, {2, -1, 2}).value().t == 0.5F);
  const WalkableEdge edge = nav.nearest_wall(kWest, 3).value();
  CHECK(edge.found && edge.is_ledge && !edge.has_landing && is_near(edge.distance, 1.1F));

  const WalkableCost dear = {0, 3};
  auto wanted = def<WalkableOptionsDef>();
  wanted.costs = &dear;
  wanted.cost_count = 1;
  Route route;
  nav.path_to_any(kWest, std::vector<Vec3>{kEast, {6, 0, 10}}, route).value();
  CHECK(route.info().goal == 1 && is_near(nav.cost(route, Options::make(wanted).value()).value(), 12));

  Search search = nav.search({2, 0, 2}, {18, 0, 18}).value();
  CHECK(search.route(nav).value().info().status == WALKABLE_PATH_STATUS_OUT_OF_BUDGET);
  CHECK(search.advance(nav, 999).value() && search.route(nav).value().is_complete());
  CHECK(nav.check_move(kWest, {3, 0, 10}, 1.5F).value().allowed && !nav.check_move(kWest, kEast, 2).value().allowed);

  std::vector<Mover> movers;
  for (const Vec3 at : {kWest, kEast}) movers.push_back(nav.mover(at).value());
  const Vec3 by[] = {{1, 0, 0}, {0, 0, 1}};
  CHECK(nav.slide_all(movers, by) && movers[0].position().x == 3 && movers[1].position().z == 11);
  CHECK(!movers[0].placed_again());

  auto mover = nav.mover(kWest).value();
  CHECK(nav.slide(mover, {-5, 0, 2}).value() == WALKABLE_OUTCOME_SLID && mover.clip({-1, 0, 1}).x == 0);
  CHECK(nav.contact(mover, 0).value().is_ledge && !nav.contact(mover, 1).value().found);
  nav.path_from(Mover::from_bytes(mover.to_bytes().value()).value(), kEast, route).value();
  CHECK(route.points()[0].z == mover.position().z);
}

// Returns the room with a wall across it, and link 7 over that.
Nav changes(const Nav& nav) {
  auto editor = Editor::make(nav).value();
  Route route = nav.path(kWest, kEast).value();
  auto wall = def<WalkableObstacle>();
  wall.at = {10, 0, 10};
  wall.radius = wall.height = 2;
  editor.set_obstacle(1, wall).value();
  wall.half_extents = {0.5F, 2, 12};
  CHECK(!editor.set_obstacle(1, wall));
  wall.radius = 0;
  editor.set_obstacle(1, wall).value();
  CHECK(editor.update(1).value() > 0 && editor.update().value() == 0);
  CHECK(nav.is_open(route).value() && !editor.nav().value().is_open(route).value());

  auto link = def<WalkableLink>();
  link.id = 7;
  link.from = {7, 0, 10};
  link.to = {13, 0, 10};
  editor.add_link(link).value();
  Nav linked = editor.nav().value();
  linked.path_into(kWest, kEast, route).value();
  CHECK(route.link(0).value().id == 7 && route.link(0).value().arc[1].x == 13 && !route.link(1));
  auto restored = Editor::make(nav).value();
  restored.apply(editor.changes().value()).value();
  restored.update().value();
  CHECK(restored.nav().value().to_bytes().value() == linked.to_bytes().value());

  editor.set_link_flags(7, 0).value();
  CHECK(editor.request(R"({"op": "path", "from": [2, 0, 10], "to": [18, 0, 10]})").value().find("partial") < 99);
  const Vec3 ramp[] = {{20, 0, 0}, {20, 0, 9}, {29, 1, 0}};
  CHECK(editor.add_geometry(1, ramp, 1) && editor.remove_geometry(1) && editor.remove_link(7) &&
        editor.remove_obstacle(1));
  editor.set_flags({0, -1, 0}, {20, 1, 20}, 0, 0).value();
  CHECK(editor.nav().value().nearest(kWest).code() == WALKABLE_STATUS_OFF_MESH);
  return linked;
}

void doors(const Nav& nav) {
  auto editor = Editor::make(nav).value();
  auto gate = def<WalkableObstacle>();
  gate.at = {10, 1, 10};
  gate.half_extents = {0.05F, 1, 12};
  gate.is_door = true;
  gate.key = 3;
  CHECK(editor.set_obstacle(1, gate) && editor.update());
  auto guard = def<WalkableOptionsDef>();
  guard.keys = &gate.key;
  guard.key_count = 1;
  const Nav ogre = editor.nav().value().for_radius(1.5F).value();
  CHECK(!ogre.reachable(kWest, kEast).value() && ogre.reachable(kWest, kEast, Options::make(guard).value()).value());
  CHECK(ogre.nearest({9, 0, 10}).value().x < 8.46F);
  CHECK(editor.open_door(1) && editor.update() && editor.nav().value().reachable(kWest, kEast).value());
  CHECK(editor.shut_door(1) && editor.update() && !editor.nav().value().reachable(kWest, kEast).value());

  // A program that was built before there were doors gives a shorter struct.
  gate.size = offsetof(WalkableObstacle, is_door);
  CHECK(editor.set_obstacle(1, gate) && !editor.open_door(1));
}

void crowds(const Nav& nav) {
  auto crowd = Crowd::make(nav).value();
  auto runner = def<WalkableAgentDef>();
  runner.speed = 4;
  runner.manual_links = true;
  const AgentId hunter = crowd.add(nav, kWest, runner).value();
  const AgentId prey = crowd.add(nav, kEast, runner).value();
  CHECK(crowd.set_link_capacity(7, 1) && crowd.follow(nav, hunter, prey, 2) && crowd.tick(nav, 3));
  CHECK(crowd.event_count() == 1 && crowd.event(0).value().kind == WALKABLE_EVENT_KIND_ENTERED_LINK);
  CHECK(crowd.agent_link(hunter).value().id == 7 && crowd.finish_link(nav, hunter) && crowd.tick(nav, 3));
  CHECK(crowd.agent(hunter).value().state == WALKABLE_AGENT_STATE_ARRIVED && crowd.remove(hunter));
  CHECK(crowd.teleport(nav, prey, kWest) && crowd.push(prey, {0, 0, 3}, 0.1F) && crowd.tick(nav, 1));
  CHECK(is_near(crowd.agent(prey).value().position.z, 13));
  CHECK(crowd.set_velocity(prey, {1, 0, 0}) && crowd.tick(nav, 1) && crowd.agent(prey).value().velocity.x == 1);
  CHECK(crowd.stop(prey) && crowd.agent(hunter).code() == WALKABLE_STATUS_NOT_FOUND);
}

void a_zone(const Nav& nav) {
  auto editor = Editor::make(nav).value();
  auto crowd = editor.crowd().value();
  CHECK(editor.request(R"({"op": "add_agent", "id": 5, "at": [18, 0, 10]})").value() == "{}");
  auto settings = def<WalkableAgentDef>();
  settings.speed = 4;
  settings.tag = 6;
  const AgentId archer = crowd.add(nav, kWest, settings).value();
  const AgentId prey = crowd.tagged(5).value();
  CHECK(crowd.ids().value() == (std::vector<AgentId>{prey, archer}) && crowd.keep_range(archer, prey, 4, 6));
  CHECK(crowd.agent_order(archer).value().other == prey && crowd.agent_order(archer).value().range[1] == 6);
  settings = crowd.agent_def(archer).value();
  settings.radius = 1.5F;
  CHECK(crowd.set_agent(archer, settings) && crowd.agent_nav(archer).value().info().value().agent_radius >= 1.5F);
  CHECK(crowd.set_search_budget(500) && crowd.search_budget() == 500 && crowd.set_extents({1, 1, 1}));
  CHECK(crowd.catch_up(nav) && crowd.replan(archer) && crowd.tick(nav, 0.5F));
  CHECK(crowd.agent_corners(archer, 4).value().size() == 1);

  auto restored = Crowd::from_bytes(nav, crowd.to_bytes().value()).value();
  auto copy = crowd.clone().value();
  CHECK(editor.set_crowd(restored) && editor.request(R"({"op": "tick", "dt": 5})") && copy.tick(nav, 5));
  const float reached = restored.agent(archer).value().position.x;
  CHECK(reached >= 12 && reached <= 14 && reached == copy.agent(archer).value().position.x);
  CHECK(crowd.agent(archer).value().position.x < 5 && !Crowd::from_bytes(nav, Bytes(9)));
}

void colliders() {
  const std::vector<float> heights(9);
  std::vector<WalkableCollider> level(2, def<WalkableCollider>());
  level[0].shape = WALKABLE_SHAPE_HEIGHTMAP;
  level[0].heights = heights.data();
  level[0].columns = level[0].rows = 3;
  level[0].spacing[0] = level[0].spacing[1] = 10;
  level[1].half_extents = {3, 3, 3};
  level[1].position = {10, 2, 10};
  CHECK(std::abs(Nav::bake(level).value().nearest({12.5F, 0, 10}).value().x - 13.6F) < 0.02F);
  level[1].shape = 99;
  CHECK(Nav::bake(level).code() == WALKABLE_STATUS_INVALID_ARGUMENT);
}

}  // namespace

int main() {
  CHECK(std::strchr(version(), '.') && set_thread_count(3) && thread_count() == 3 && !set_thread_count(SIZE_MAX));
  const Nav nav = room();
  files(nav);
  other_formats(nav);
  bakes();
  colliders();
  shapes(nav);
  queries(nav);
  a_zone(nav);
  doors(nav);
  crowds(changes(nav));
}
