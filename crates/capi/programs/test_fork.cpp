// Children that are forked after their parent has used its threads and opened a file. Usage: test_fork yard.obj
#include <sys/wait.h>
#include <unistd.h>

#include <walkable/walkable.hpp>

#include "check.h"

using namespace walkable;

namespace {

constexpr unsigned kPatience = 120;  // seconds

Nav bake(const char* level) { return Nav::bake(level, {"preset=unreal", "tile-size=16"}).value(); }

Bytes walk(const Nav& nav) {
  auto crowd = Crowd::make(nav).value();
  auto runner = def<WalkableAgentDef>();
  runner.speed = 300;
  for (uint64_t seed = 0; seed < 300; ++seed) crowd.add(nav, nav.random_point(seed).value(), runner).value();
  crowd.tick(nav, 0.2F).value();
  return crowd.to_bytes().value();
}

void work(const char* level, const Nav& streamed, const Bytes& baked, const Bytes& walked) {
  alarm(kPatience);
  for (int time = 0; time < 50; ++time) Editor::make(streamed).value().load({0, 0, 0}, 1e6F).value();
  CHECK(bake(level).to_bytes().value() == baked);
  CHECK(walk(Nav::open("forked.nav").value()) == walked);
}

}  // namespace

int main(int count, char** arguments) {
  const char* level = count > 1 ? arguments[1] : "";
  bake(level).save("forked.nav").value();
  const Nav streamed = Nav::stream("forked.nav").value();
  const Bytes baked = streamed.to_bytes().value();
  const Bytes walked = walk(Nav::open("forked.nav").value());
  // With the threads that a process has at first, and with some that it has chosen.
  for (int round = 0; round < 2; ++round) {
    for (int child = 0; child < 3; ++child) {
      if (fork() != 0) continue;
      work(level, streamed, baked, walked);
      _exit(0);
    }
    int status = 0;
    for (int child = 0; child < 3; ++child) CHECK(wait(&status) > 0 && status == 0);
    set_thread_count(3).value();
  }
}
