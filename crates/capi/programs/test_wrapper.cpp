// Calls everything in walkable.hpp.
#include <cmath>
#include <cstddef>
#include <walkable/walkable.hpp>

#include "check.h"

using namespace walkable;

namespace {

constexpr Vec3 kWest = {2, 0, 10};
constexpr Vec3 kEast = {18, 0, 10};

bool is_near(float a, float b) { return std::abs(a - b) < 0.35F; }

Nav room(Nav::Settings settings = {}) {
  const std::string obj = "v 0 0 0\nv 0 0 20\nv 20 0 20\nv 20 0 0\nf 1 2 3 4\n";
  auto level = def<WalkableBake>();
  level.bytes = reinterpret_cast<const uint8_t*>(obj.data());
  level.byte_count = obj.size();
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
  nav.save("room.nav").value();
  CHECK(Nav::open("room.nav").value().to_bytes().value() == bytes);
  auto editor = Editor::make(Nav::stream("room.nav").value()).value();
  editor.load(kWest, 99).value();
  editor.unload(kEast, 1).value();
  CHECK(editor.nav().value().nearest(kWest).ok());
  CHECK(editor.nav().value().nearest(kEast).code() == WALKABLE_STATUS_NOT_LOADED);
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

}  // namespace

int main() {
  const Nav nav = room();
  files(nav);
  queries(nav);
  doors(nav);
  crowds(changes(nav));
}
