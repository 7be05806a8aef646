// Writes the same bytes as crates/requests/examples/digest.rs. Usage: digest yard.obj
#include <walkable/walkable.hpp>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

namespace {

void add(walkable::Vec3 point) { (void)std::fwrite(&point, sizeof point, 1, stdout); }

}  // namespace

int main(int count, char** arguments) {
#ifdef _WIN32
  _setmode(_fileno(stdout), _O_BINARY);
#endif
  const auto nav = walkable::Nav::bake(count > 1 ? arguments[1] : "", {"preset=unreal", "jump-down=300"}).value();
  const auto bytes = nav.to_bytes().value();
  (void)std::fwrite(bytes.data(), 1, bytes.size(), stdout);
  auto crowd = walkable::Crowd::make(nav).value();
  auto runner = walkable::def<WalkableAgentDef>();
  runner.speed = 350;
  std::vector<walkable::AgentId> agents;
  for (uint64_t seed = 0; seed < 40; ++seed) {
    const auto from = nav.random_point(seed).value();
    const auto to = nav.random_point(seed + 100).value();
    auto search = walkable::def<WalkableOptionsDef>();
    search.best = seed % 2 == 1 ? WALKABLE_ON : WALKABLE_OFF;
    const auto route = nav.path(from, to, walkable::Options::make(search).value()).value();
    for (const walkable::Vec3 point : route.points()) add(point);
    auto mover = nav.mover(from).value();
    for (int step = 0; step < 10; ++step) {
      nav.slide(mover, {90, -40, 0}).value();
      add(mover.position());
    }
    agents.push_back(crowd.add(nav, from, runner).value());
    crowd.set_target(nav, agents.back(), to).value();
  }
  for (int tick = 0; tick < 100; ++tick) {
    crowd.tick(nav, 0.0625F).value();
    for (const walkable::AgentId agent : agents) add(crowd.agent(agent).value().position);
  }
}
