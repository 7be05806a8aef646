// Walkable for C++17: classes that own the handles of walkable.h, which describes each call.
// It needs neither exceptions nor RTTI. A `const` method may be called from many threads at once.
#ifndef WALKABLE_HPP
#define WALKABLE_HPP

#include <cstdio>
#include <cstdlib>
#include <functional>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "walkable.h"

namespace walkable {

using Vec3 = WalkableVec3;
using AgentId = uint64_t;

// A struct that can grow, zeroed and with its size set: `auto link = walkable::def<WalkableLink>();`.
template <class T>
T def() {
  T value{};
  value.size = sizeof value;
  return value;
}

// How a call ended.
class [[nodiscard]] Status {
 public:
  // Takes the thread's message at once, before another call can replace it.
  Status(WalkableStatus code) : code_(code), message_(ok() ? "" : walkable_error_message()) {}
  bool ok() const { return code_ == WALKABLE_STATUS_OK; }
  explicit operator bool() const { return ok(); }
  WalkableStatus code() const { return code_; }
  const std::string& message() const { return message_; }
  // Ends the program with the message, unless the call succeeded.
  void value() const {
    if (ok()) return;
    (void)std::fprintf(stderr, "walkable: %s\n", message_.c_str());
    std::abort();
  }

 private:
  WalkableStatus code_;
  std::string message_;
};

// How a call ended, and its result if it succeeded.
template <class T>
class [[nodiscard]] Result : public Status {
 public:
  Result(WalkableStatus code, T result) : Status(code), result_(std::move(result)) {}
  // `if (nav.reachable(a, b))` would read as a test of the answer, so it does not compile. Use ok() and value().
  explicit operator bool() const {
    static_assert(!std::is_same_v<T, bool>, "say ok() for whether the call succeeded, or value() for its answer");
    return ok();
  }
  // The result. If there is none, this ends the program with the message.
  const T& value() const& { return Status::value(), result_; }
  T& value() & { return Status::value(), result_; }
  T value() && { return Status::value(), std::move(result_); }

 private:
  T result_;
};

// Items that lie side by side, and belong to another.
template <class T>
class Span {
 public:
  Span(const T* first, size_t count) : first_(first), count_(count) {}
  Span(const std::vector<T>& items) : Span(items.data(), items.size()) {}
  const T* begin() const { return first_; }
  const T* end() const { return first_ + count_; }
  size_t size() const { return count_; }
  const T& operator[](size_t index) const { return first_[index]; }

 private:
  const T* first_;
  size_t count_;
};

namespace detail {

template <class Raw, void (*Free)(Raw*)>
class Handle {
 public:
  using RawType = Raw;
  Handle() = default;
  // Takes over a handle of the C API.
  explicit Handle(Raw* raw) : raw_(raw) {}
  const Raw* get() const { return raw_.get(); }
  Raw* get() { return raw_.get(); }

 private:
  struct Deleter {
    void operator()(Raw* raw) const { Free(raw); }
  };
  std::unique_ptr<Raw, Deleter> raw_;
};

template <class T, class = void>
inline constexpr bool has_size = false;
template <class T>
inline constexpr bool has_size<T, std::void_t<decltype(T::size)>> = true;

// Calls a function whose last argument takes its result.
template <class T, class Function, class... Arguments>
Result<T> fetch(Function function, Arguments... arguments) {
  T out{};
  if constexpr (has_size<T>) out.size = sizeof out;
  const WalkableStatus code = function(arguments..., &out);
  return {code, out};
}

template <class T, class Function, class... Arguments>
Result<T> make(Function function, Arguments... arguments) {
  typename T::RawType* out = nullptr;
  const WalkableStatus code = function(arguments..., &out);
  return {code, T(out)};
}

template <class T, class Function, class... Arguments>
Result<T> fill(Function function, Arguments... arguments) {
  Handle<WalkableBuffer, walkable_buffer_free> out(walkable_buffer_new());
  const WalkableStatus code = function(arguments..., out.get());
  const char* data = walkable_buffer_data(out.get());
  return {code, T(data, data + walkable_buffer_size(out.get()))};
}

}  // namespace detail

using Bytes = std::vector<uint8_t>;

// A filter and other options for queries. Empty ones are the defaults.
class Options : public detail::Handle<WalkableOptions, walkable_options_free> {
 public:
  using Handle::Handle;
  static Result<Options> make(const WalkableOptionsDef& given) {
    return detail::make<Options>(walkable_options_new, &given);
  }
};

class Route : public detail::Handle<WalkableRoute, walkable_route_free> {
 public:
  Route() : Handle(walkable_route_new()) {}
  // They belong to the route, so it must be kept in a variable.
  Span<Vec3> points() const&& = delete;
  Span<Vec3> points() const& { return {walkable_route_points(get()), walkable_route_point_count(get())}; }
  WalkableRouteInfo info() const { return detail::fetch<WalkableRouteInfo>(walkable_route_info, get()).value(); }
  bool is_complete() const { return info().status == WALKABLE_PATH_STATUS_COMPLETE; }
  Result<WalkableCrossing> link(size_t index) const {
    return detail::fetch<WalkableCrossing>(walkable_route_link, get(), index);
  }
};

class Mover : public detail::Handle<WalkableMover, walkable_mover_free> {
 public:
  using Handle::Handle;
  static Result<Mover> from_bytes(Span<uint8_t> bytes) {
    return detail::make<Mover>(walkable_mover_from_bytes, bytes.begin(), bytes.size());
  }
  Result<Bytes> to_bytes() const { return detail::fill<Bytes>(walkable_mover_to_bytes, get()); }
  Vec3 position() const { return walkable_mover_position(get()); }
  Vec3 clip(Vec3 velocity) const { return walkable_mover_clip(get(), velocity); }
};

class Nav : public detail::Handle<WalkableNav, walkable_nav_free> {
 public:
  using Handle::Handle;
  using Settings = std::vector<std::string>;
  using Progress = std::function<bool(float)>;

  static Result<Nav> open(const std::string& path) { return detail::make<Nav>(walkable_nav_open, path.c_str()); }
  static Result<Nav> stream(const std::string& path) { return detail::make<Nav>(walkable_nav_stream, path.c_str()); }
  static Result<Nav> from_bytes(Span<uint8_t> bytes) {
    return detail::make<Nav>(walkable_nav_from_bytes, bytes.begin(), bytes.size());
  }
  // Bakes the level that `level` names, with its own settings and then these, such as "preset=unreal".
  static Result<Nav> bake(WalkableBake level, const Settings& settings = {}, Progress progress = {}) {
    std::vector<const char*> texts(level.settings, level.settings + (level.settings ? level.setting_count : 0));
    texts.reserve(texts.size() + settings.size());
    for (const std::string& setting : settings) texts.push_back(setting.c_str());
    level.settings = texts.data();
    level.setting_count = texts.size();
    if (progress) {
      level.user = &progress;
      level.progress = [](float fraction, void* user) noexcept { return (*static_cast<Progress*>(user))(fraction); };
    }
    return detail::make<Nav>(walkable_bake, &level);
  }
  static Result<Nav> bake(const std::string& path, const Settings& settings = {}, Progress progress = {}) {
    auto level = def<WalkableBake>();
    level.path = path.c_str();
    return bake(level, settings, std::move(progress));
  }
  static Result<Nav> merge(Span<Nav> parts) {
    std::vector<const WalkableNav*> raw;
    raw.reserve(parts.size());
    for (const Nav& part : parts) raw.push_back(part.get());
    return detail::make<Nav>(walkable_merge, raw.data(), raw.size());
  }

  Result<Nav> clone() const { return detail::make<Nav>(walkable_nav_for_agent, get(), nullptr); }
  Result<Nav> for_agent(const std::string& name) const {
    return detail::make<Nav>(walkable_nav_for_agent, get(), name.c_str());
  }
  Result<Nav> for_radius(float radius) const { return detail::make<Nav>(walkable_nav_for_radius, get(), radius); }
  Status save(const std::string& path) const { return walkable_nav_save(get(), path.c_str()); }
  Result<Bytes> to_bytes() const { return detail::fill<Bytes>(walkable_nav_to_bytes, get()); }
  Result<std::string> agent_names() const { return detail::fill<std::string>(walkable_nav_agent_names, get()); }
  Result<std::string> warnings() const { return detail::fill<std::string>(walkable_nav_warnings, get()); }

  Result<Vec3> nearest(Vec3 at, const Options& options = {}) const {
    return detail::fetch<Vec3>(walkable_nearest, get(), options.get(), at);
  }
  Result<Vec3> ground(Vec3 at, const Options& options = {}) const {
    return detail::fetch<Vec3>(walkable_ground, get(), options.get(), at);
  }
  Result<Vec3> ground_below(Vec3 at, const Options& options = {}) const {
    return detail::fetch<Vec3>(walkable_ground_below, get(), options.get(), at);
  }
  Result<Vec3> random_point(uint64_t seed, const Options& options = {}) const {
    return detail::fetch<Vec3>(walkable_random_point, get(), options.get(), seed);
  }
  Result<Vec3> random_point_around(uint64_t seed, Vec3 center, float min_radius, float radius,
                                   const Options& options = {}) const {
    return detail::fetch<Vec3>(walkable_random_point_around, get(), options.get(), seed, center, min_radius, radius);
  }
  Result<Vec3> flee(Vec3 from, Vec3 threat, float distance, const Options& options = {}) const {
    return detail::fetch<Vec3>(walkable_flee, get(), options.get(), from, threat, distance);
  }
  Result<Vec3> move_along_surface(Vec3 from, Vec3 to, const Options& options = {}) const {
    return detail::fetch<Vec3>(walkable_move_along_surface, get(), options.get(), from, to);
  }
  Result<bool> reachable(Vec3 from, Vec3 to, const Options& options = {}) const {
    return detail::fetch<bool>(walkable_reachable, get(), options.get(), from, to);
  }
  Result<WalkableHit> raycast(Vec3 from, Vec3 to, const Options& options = {}) const {
    return detail::fetch<WalkableHit>(walkable_raycast, get(), options.get(), from, to);
  }
  Result<WalkableHit> sight(Vec3 from, Vec3 to) const {
    return detail::fetch<WalkableHit>(walkable_sight, get(), from, to);
  }
  Result<WalkableEdge> nearest_wall(Vec3 at, float radius, const Options& options = {}) const {
    return detail::fetch<WalkableEdge>(walkable_nearest_wall, get(), options.get(), at, radius);
  }

  Result<Route> path(Vec3 from, Vec3 to, const Options& options = {}) const {
    Route route;
    const WalkableStatus code = walkable_path(get(), options.get(), from, to, route.get());
    return {code, std::move(route)};
  }
  // These fill a route that you reuse.
  Status path_into(Vec3 from, Vec3 to, Route& route, const Options& options = {}) const {
    return walkable_path(get(), options.get(), from, to, route.get());
  }
  Status path_from(const Mover& mover, Vec3 to, Route& route, const Options& options = {}) const {
    return walkable_path_from(get(), options.get(), mover.get(), to, route.get());
  }
  Status path_to_any(Vec3 from, Span<Vec3> goals, Route& route, const Options& options = {}) const {
    return walkable_path_to_any(get(), options.get(), from, goals.begin(), goals.size(), route.get());
  }
  Result<float> cost(const Route& route, const Options& options = {}) const {
    return detail::fetch<float>(walkable_route_cost, get(), options.get(), route.get());
  }
  Result<bool> is_open(const Route& route, const Options& options = {}) const {
    return detail::fetch<bool>(walkable_route_is_open, get(), options.get(), route.get());
  }

  Result<Mover> mover(Vec3 at, const Options& options = {}) const {
    return detail::make<Mover>(walkable_mover_new, get(), options.get(), at);
  }
  Result<WalkableOutcome> slide(Mover& mover, Vec3 by, const Options& options = {}) const {
    return detail::fetch<WalkableOutcome>(walkable_slide, get(), options.get(), mover.get(), by);
  }
  Result<WalkableEdge> contact(const Mover& mover, size_t index, const Options& options = {}) const {
    return detail::fetch<WalkableEdge>(walkable_mover_contact, get(), options.get(), mover.get(), index);
  }
};

class Editor : public detail::Handle<WalkableEditor, walkable_editor_free> {
 public:
  using Handle::Handle;
  static Result<Editor> make(const Nav& nav) { return detail::make<Editor>(walkable_editor_new, nav.get()); }
  Result<Nav> nav() const { return detail::make<Nav>(walkable_editor_nav, get()); }
  Result<size_t> update(size_t max_tiles = SIZE_MAX) {
    return detail::fetch<size_t>(walkable_editor_update, get(), max_tiles);
  }
  Status set_obstacle(uint32_t id, const WalkableObstacle& obstacle) {
    return walkable_editor_set_obstacle(get(), id, &obstacle);
  }
  Status remove_obstacle(uint32_t id) { return walkable_editor_remove_obstacle(get(), id); }
  Status open_door(uint32_t id) { return walkable_editor_open_door(get(), id); }
  Status shut_door(uint32_t id) { return walkable_editor_shut_door(get(), id); }
  Status add_geometry(uint32_t id, const Vec3* corners, size_t triangle_count, uint8_t area = 63) {
    return walkable_editor_add_geometry(get(), id, corners, triangle_count, area);
  }
  Status remove_geometry(uint32_t id) { return walkable_editor_remove_geometry(get(), id); }
  Status add_link(const WalkableLink& link) { return walkable_editor_add_link(get(), &link); }
  Status remove_link(uint32_t id) { return walkable_editor_remove_link(get(), id); }
  Status set_link_flags(uint32_t id, uint16_t flags) { return walkable_editor_set_link_flags(get(), id, flags); }
  Status set_flags(Vec3 from, Vec3 to, uint8_t area, uint16_t flags) {
    return walkable_editor_set_flags(get(), from, to, area, flags);
  }
  Status load(Vec3 at, float radius) { return walkable_editor_load(get(), at, radius); }
  Status unload(Vec3 at, float radius) { return walkable_editor_unload(get(), at, radius); }
  Result<Bytes> changes() const { return detail::fill<Bytes>(walkable_editor_changes, get()); }
  Status apply(Span<uint8_t> changes) { return walkable_editor_apply(get(), changes.begin(), changes.size()); }
  Result<std::string> request(const std::string& json) {
    return detail::fill<std::string>(walkable_editor_request, get(), json.c_str());
  }
};

class Crowd : public detail::Handle<WalkableCrowd, walkable_crowd_free> {
 public:
  using Handle::Handle;
  static Result<Crowd> make(const Nav& nav) { return detail::make<Crowd>(walkable_crowd_new, nav.get()); }
  Result<AgentId> add(const Nav& nav, Vec3 at, const WalkableAgentDef& agent, const Options& options = {}) {
    return detail::fetch<AgentId>(walkable_crowd_add, get(), nav.get(), options.get(), at, &agent);
  }
  Status remove(AgentId agent) { return walkable_crowd_remove(get(), agent); }
  Status set_target(const Nav& nav, AgentId agent, Vec3 to, float stop_distance = 0) {
    return walkable_crowd_set_target(get(), nav.get(), agent, to, stop_distance);
  }
  Status follow(const Nav& nav, AgentId agent, AgentId other, float stop_distance = 0) {
    return walkable_crowd_follow(get(), nav.get(), agent, other, stop_distance);
  }
  Status set_velocity(AgentId agent, Vec3 velocity) { return walkable_crowd_set_velocity(get(), agent, velocity); }
  Status stop(AgentId agent) { return walkable_crowd_stop(get(), agent); }
  Status teleport(const Nav& nav, AgentId agent, Vec3 to) {
    return walkable_crowd_teleport(get(), nav.get(), agent, to);
  }
  Status push(AgentId agent, Vec3 by, float seconds) { return walkable_crowd_push(get(), agent, by, seconds); }
  Status finish_link(const Nav& nav, AgentId agent) { return walkable_crowd_finish_link(get(), nav.get(), agent); }
  Status set_link_capacity(uint32_t link, size_t capacity) {
    return walkable_crowd_set_link_capacity(get(), link, capacity);
  }
  Status tick(const Nav& nav, float dt) { return walkable_crowd_tick(get(), nav.get(), dt); }
  Result<WalkableAgent> agent(AgentId agent) const {
    return detail::fetch<WalkableAgent>(walkable_crowd_agent, get(), agent);
  }
  Result<WalkableCrossing> agent_link(AgentId agent) const {
    return detail::fetch<WalkableCrossing>(walkable_crowd_agent_link, get(), agent);
  }
  size_t event_count() const { return walkable_crowd_event_count(get()); }
  Result<WalkableEvent> event(size_t index) const {
    return detail::fetch<WalkableEvent>(walkable_crowd_event, get(), index);
  }
};

}  // namespace walkable

#endif  // WALKABLE_HPP
