// A game server: it bakes an Unreal export for three sizes of monster, which chase a player on four
// threads until a door shuts between them. Usage: server fixtures/levels/yard.obj
#include <algorithm>
#include <cmath>
#include <thread>
#include <walkable/walkable.hpp>

using walkable::Vec3;

namespace {

constexpr size_t kThreads = 4;
constexpr size_t kMonsters = 300;
constexpr float kStride = 400.0F / 30;  // centimeters in a tick
constexpr Vec3 kPlayer = {-44, -790, 457};
const std::vector<std::string> kSizes = {"rat", "guard", "ogre"};

struct Monster {
  size_t size;
  walkable::Mover mover;
  walkable::Route route;
  size_t next_point = 0;
};

void chase(Monster& monster, const walkable::Nav& nav) {
  if (!nav.is_open(monster.route).value()) {
    // The player may stand where this size of monster cannot. It then keeps its old route.
    if (!nav.path_from(monster.mover, kPlayer, monster.route)) return;
    monster.next_point = 1;
  }
  if (monster.next_point >= monster.route.points().size()) return;
  const Vec3 here = monster.mover.position();
  const Vec3 goal = monster.route.points()[monster.next_point];
  const float distance = std::hypot(goal.x - here.x, goal.y - here.y);
  const float share = kStride / std::max(distance, kStride);
  nav.slide(monster.mover, {(goal.x - here.x) * share, (goal.y - here.y) * share, 0}).value();
  if (distance <= kStride) ++monster.next_point;
}

// Each thread has its own monsters, and all of them read one state of the world.
void run(std::vector<Monster>& monsters, const walkable::Nav& world, int ticks) {
  std::vector<walkable::Nav> navs;
  navs.reserve(kSizes.size());
  for (const std::string& size : kSizes) navs.push_back(world.for_agent(size).value());
  std::vector<std::thread> threads;
  threads.reserve(kThreads);
  for (size_t first = 0; first < kThreads; ++first) {
    threads.emplace_back([&, first] {
      for (int tick = 0; tick < ticks; ++tick) {
        for (size_t at = first; at < monsters.size(); at += kThreads) chase(monsters[at], navs[monsters[at].size]);
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
}

long with_a_way(const std::vector<Monster>& monsters) {
  return std::count_if(monsters.begin(), monsters.end(), [](const Monster& it) { return it.route.is_complete(); });
}

}  // namespace

int main(int count, char** arguments) {
  auto baked = walkable::Nav::bake(
      count > 1 ? arguments[1] : "yard.obj",
      {"preset=unreal", "agent=rat=30,40,40", "agent=guard=60,180,60", "agent=ogre=90,300,100"});
  if (!baked) {
    std::printf("%s\n", baked.message().c_str());
    return 1;
  }
  const walkable::Nav& world = baked.value();
  std::vector<Monster> monsters;
  for (size_t number = 0; number < kMonsters; ++number) {
    const size_t size = number % kSizes.size();
    const auto nav = world.for_agent(kSizes[size]).value();
    monsters.push_back({size, nav.mover(nav.random_point(number).value()).value(), {}});
  }
  run(monsters, world, 30);
  const long before = with_a_way(monsters);

  // Across the lower stair.
  auto door = walkable::def<WalkableObstacle>();
  door.at = {820, -500, 150};
  door.half_extents = {200, 20, 200};
  auto editor = walkable::Editor::make(world).value();
  editor.set_obstacle(1, door).value();
  editor.update().value();
  run(monsters, editor.nav().value(), 300);
  const long after = with_a_way(monsters);
  std::printf("%ld of %zu monsters had a way to the player, and %ld once the door was shut\n", before, kMonsters,
              after);
  return after < before ? 0 : 1;
}
