// A game server in Unreal's coordinates. Monsters hunt a player, a door shuts them out, one grows, and the zone is
// saved and carries on after a restart. Usage: server fixtures/levels/yard.obj
#include <walkable/walkable.hpp>

using walkable::AgentId;
using walkable::Bytes;
using walkable::Crowd;
using walkable::Editor;
using walkable::Nav;
using walkable::Vec3;

namespace {

constexpr uint64_t kMonsters = 30;
constexpr uint64_t kBoss = 1;  // a tag, such as the id of an entity
constexpr uint32_t kDoor = 1;
constexpr float kTick = 1.0F / 30;
constexpr Vec3 kPlayer = {-44, -790, 457};
constexpr Vec3 kYard = {1300, -200, 0};

struct Zone {
  Editor editor;
  Crowd crowd;

  Nav world() const { return editor.nav().value(); }

  // Returns how many monsters have found that no way leads to the player.
  int run(int ticks) {
    editor.update().value();
    const Nav now = world();
    int shut_out = 0;
    for (int tick = 0; tick < ticks; ++tick) {
      crowd.tick(now, kTick).value();
      for (size_t at = 0; at < crowd.event_count(); ++at) {
        if (crowd.event(at).value().kind == WALKABLE_EVENT_KIND_UNREACHABLE) ++shut_out;
      }
    }
    return shut_out;
  }

  WalkableAgent boss() const { return crowd.agent(crowd.tagged(kBoss).value()).value(); }
};

// One bake for the narrowest body serves every radius. The door lies across the lower stair.
walkable::Result<Nav> bake(const char* path) {
  auto door = walkable::def<WalkableObstacle>();
  door.id = kDoor;
  door.at = {820, -500, 150};
  door.half_extents = {200, 20, 200};
  door.is_door = door.is_open = true;
  auto level = walkable::def<WalkableBake>();
  level.path = path;
  level.obstacles = &door;
  level.obstacle_count = 1;
  return Nav::bake(level, {"preset=unreal", "agent-radius=30", "agent-climb=60"});
}

void spawn(Zone& zone) {
  const Nav world = zone.world();
  auto monster = walkable::def<WalkableAgentDef>();
  monster.speed = 400;
  for (uint64_t tag = 1; tag <= kMonsters; ++tag) {
    monster.tag = tag;
    monster.radius = tag % 2 == 0 ? 30 : 45;
    const Vec3 at = world.for_radius(monster.radius).value().random_point_around(tag, kYard, 0, 400).value();
    zone.crowd.set_target(world, zone.crowd.add(world, at, monster).value(), kPlayer, 150).value();
  }
}

// It keeps its id and its order.
void grow(Crowd& crowd, AgentId monster) {
  WalkableAgentDef settings = crowd.agent_def(monster).value();
  settings.radius = 70;
  settings.priority = 9;
  crowd.set_agent(monster, settings).value();
}

Zone restore(const Nav& baked, const Bytes& changes, const Bytes& crowd) {
  auto editor = Editor::make(baked).value();
  editor.apply(changes).value();
  editor.update().value();
  const Nav world = editor.nav().value();
  return {std::move(editor), Crowd::from_bytes(world, crowd).value()};
}

}  // namespace

int main(int count, char** arguments) {
  const auto baked = bake(count > 1 ? arguments[1] : "yard.obj");
  if (!baked) {
    std::printf("%s\n", baked.message().c_str());
    return 1;
  }
  Zone zone = {Editor::make(baked.value()).value(), Crowd::make(baked.value()).value()};
  spawn(zone);
  const int at_first = zone.run(10);
  zone.editor.shut_door(kDoor).value();
  const int shut_out = zone.run(300);
  std::printf("%d monsters had no way to the player, and %d once the door was shut\n", at_first, shut_out);

  grow(zone.crowd, zone.crowd.tagged(kBoss).value());
  Zone restarted = restore(baked.value(), zone.editor.changes().value(), zone.crowd.to_bytes().value());
  zone.run(100);
  restarted.run(100);
  const Vec3 boss = zone.boss().position;
  const Vec3 again = restarted.boss().position;
  std::printf("the boss is at %.9g %.9g, and after a restart at %.9g %.9g\n", boss.x, boss.y, again.x, again.y);
  return shut_out > at_first && boss.x == again.x && boss.y == again.y ? 0 : 1;
}
