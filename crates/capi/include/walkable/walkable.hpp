// Walkable for C++17: classes that own the handles of walkable.h, which describes each call.
// It needs neither exceptions nor RTTI. A `const` method may be called from many threads at once.
#ifndef WALKABLE_HPP
#define WALKABLE_HPP

#include <cmath>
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

// A struct of arrays to read, such as `polygons->count`.
template <class Raw, void (*Free)(Raw*)>
class Arrays : public Handle<Raw, Free> {
 public:
  using Handle<Raw, Free>::Handle;
  const Raw* operator->() const { return this->get(); }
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

// Adds the texts' pointers to those that there are.
inline std::vector<const char*> pointers(const std::vector<std::string>& texts, const char* const* first = nullptr,
                                         size_t count = 0) {
  std::vector<const char*> all(first, first + (first ? count : 0));
  all.reserve(all.size() + texts.size());
  for (const std::string& text : texts) all.push_back(text.c_str());
  return all;
}

}  // namespace detail

using Bytes = std::vector<uint8_t>;
using Polygons = detail::Arrays<WalkablePolygons, walkable_polygons_free>;
using Drawing = detail::Arrays<WalkableDrawing, walkable_drawing_free>;
using TopDown = detail::Arrays<WalkableTopDown, walkable_top_down_free>;
using Findings = detail::Arrays<WalkableFindings, walkable_findings_free>;
using Fetched = detail::Handle<WalkableFetched, walkable_fetched_free>;

inline const char* version() { return walkable_version(); }
inline Status set_thread_count(size_t count) { return walkable_set_thread_count(count); }
inline size_t thread_count() { return detail::fetch<size_t>(walkable_thread_count).value(); }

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
  bool placed_again() const { return walkable_mover_placed_again(get()); }
};

class Nav;

class Search : public detail::Handle<WalkableSearch, walkable_search_free> {
 public:
  using Handle::Handle;
  Result<bool> advance(const Nav& nav, size_t steps);
  Result<Route> route(const Nav& nav);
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
    const auto texts = detail::pointers(settings, level.settings, level.setting_count);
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
  static Result<Nav> bake(Span<WalkableCollider> colliders, const Settings& settings = {}, Progress progress = {}) {
    auto level = def<WalkableBake>();
    level.colliders = colliders.begin();
    level.collider_count = colliders.size();
    return bake(level, settings, std::move(progress));
  }
  // `trip` is null, or two points that a route should join.
  static Result<Findings> check(WalkableBake level, const Settings& settings = {}, const Vec3* trip = nullptr) {
    const auto texts = detail::pointers(settings, level.settings, level.setting_count);
    level.settings = texts.data();
    level.setting_count = texts.size();
    return detail::make<Findings>(walkable_check, &level, trip);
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
  Result<std::string> agent_name() const { return detail::fill<std::string>(walkable_nav_agent_name, get()); }
  Result<std::string> settings() const { return detail::fill<std::string>(walkable_nav_settings, get()); }
  Result<std::string> file_format() const { return detail::fill<std::string>(walkable_nav_file_format, get()); }
  Result<WalkableNavInfo> info() const { return detail::fetch<WalkableNavInfo>(walkable_nav_info, get()); }
  Result<Nav> in_frame(const std::string& frame) const {
    return detail::make<Nav>(walkable_nav_in_frame, get(), frame.c_str());
  }
  Result<Nav> with_index() const { return detail::make<Nav>(walkable_nav_with_index, get()); }
  // walkable_nav_export, since `export` is a keyword.
  Result<std::string> export_to(const std::string& path, uint32_t reference_bits = 32) const {
    return detail::fill<std::string>(walkable_nav_export, get(), path.c_str(), reference_bits);
  }
  Result<bool> is_loaded(Vec3 at) const { return detail::fetch<bool>(walkable_nav_is_loaded, get(), at); }
  Result<Fetched> fetch(Vec3 at, float radius) const {
    return detail::make<Fetched>(walkable_nav_fetch, get(), at, radius);
  }

  Result<Polygons> polygons(const Options& options = {}) const {
    return detail::make<Polygons>(walkable_polygons, get(), options.get());
  }
  Result<size_t> island(Vec3 at, const Options& options = {}) const {
    return detail::fetch<size_t>(walkable_island, get(), options.get(), at);
  }
  Result<Drawing> draw(const std::vector<std::string>& layers = {}) const {
    const auto names = detail::pointers(layers);
    return detail::make<Drawing>(walkable_draw, get(), names.data(), names.size());
  }
  Result<TopDown> top_down(float cell_size, float lowest = -INFINITY, float highest = INFINITY,
                           const Options& options = {}) const {
    return detail::make<TopDown>(walkable_top_down, get(), options.get(), cell_size, lowest, highest);
  }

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
  Result<Vec3> random_point_from(uint64_t seed, Vec3 from, const Options& options = {}) const {
    return detail::fetch<Vec3>(walkable_random_point_from, get(), options.get(), seed, from);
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
  Result<std::vector<float>> distances(Vec3 from, Span<Vec3> goals, const Options& options = {}) const {
    std::vector<float> out(goals.size());
    const WalkableStatus code = walkable_distances(get(), options.get(), from, goals.begin(), goals.size(), out.data());
    return {code, std::move(out)};
  }
  Result<WalkableCheckedMove> check_move(Vec3 from, Vec3 to, float max_length, const Options& options = {}) const {
    return detail::fetch<WalkableCheckedMove>(walkable_check_move, get(), options.get(), from, to, max_length);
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
  Result<Search> search(Vec3 from, Vec3 to, const Options& options = {}) const {
    return detail::make<Search>(walkable_search_new, get(), options.get(), from, to);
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
  // `by` has a vector for each mover.
  Status slide_all(std::vector<Mover>& movers, const Vec3* by, const Options& options = {}) const {
    std::vector<WalkableMover*> raw;
    raw.reserve(movers.size());
    for (Mover& mover : movers) raw.push_back(mover.get());
    return walkable_slide_all(get(), options.get(), raw.data(), by, raw.size());
  }
  Result<WalkableEdge> contact(const Mover& mover, size_t index, const Options& options = {}) const {
    return detail::fetch<WalkableEdge>(walkable_mover_contact, get(), options.get(), mover.get(), index);
  }
};

inline Result<bool> Search::advance(const Nav& nav, size_t steps) {
  return detail::fetch<bool>(walkable_search_advance, get(), nav.get(), steps);
}

inline Result<Route> Search::route(const Nav& nav) {
  Route route;
  const WalkableStatus code = walkable_search_route(get(), nav.get(), route.get());
  return {code, std::move(route)};
}

class Crowd : public detail::Handle<WalkableCrowd, walkable_crowd_free> {
 public:
  using Handle::Handle;
  static Result<Crowd> make(const Nav& nav) { return detail::make<Crowd>(walkable_crowd_new, nav.get()); }
  static Result<Crowd> from_bytes(const Nav& nav, Span<uint8_t> bytes) {
    return detail::make<Crowd>(walkable_crowd_from_bytes, nav.get(), bytes.begin(), bytes.size());
  }
  Result<Bytes> to_bytes() const { return detail::fill<Bytes>(walkable_crowd_to_bytes, get()); }
  Result<Crowd> clone() const { return detail::make<Crowd>(walkable_crowd_clone, get()); }
  Result<AgentId> add(const Nav& nav, Vec3 at, const WalkableAgentDef& agent, const Options& options = {}) {
    return detail::fetch<AgentId>(walkable_crowd_add, get(), nav.get(), options.get(), at, &agent);
  }
  // Empty options leave its filter as it is, and an empty `nav` its navmesh.
  Status set_agent(AgentId agent, const WalkableAgentDef& settings, const Options& options = {}, const Nav& nav = {}) {
    return walkable_crowd_set_agent(get(), nav.get(), options.get(), agent, &settings);
  }
  Status remove(AgentId agent) { return walkable_crowd_remove(get(), agent); }
  Status set_target(const Nav& nav, AgentId agent, Vec3 to, float stop_distance = 0) {
    return walkable_crowd_set_target(get(), nav.get(), agent, to, stop_distance);
  }
  Status follow(const Nav& nav, AgentId agent, AgentId other, float stop_distance = 0) {
    return walkable_crowd_follow(get(), nav.get(), agent, other, stop_distance);
  }
  Status keep_range(AgentId agent, AgentId other, float least, float most) {
    return walkable_crowd_keep_range(get(), agent, other, {NAN, NAN, NAN}, least, most);
  }
  Status keep_range(AgentId agent, Vec3 at, float least, float most) {
    return walkable_crowd_keep_range(get(), agent, 0, at, least, most);
  }
  Status replan(AgentId agent) { return walkable_crowd_replan(get(), agent); }
  Status set_velocity(AgentId agent, Vec3 velocity) { return walkable_crowd_set_velocity(get(), agent, velocity); }
  Status stop(AgentId agent) { return walkable_crowd_stop(get(), agent); }
  Status shift(const Nav& nav, AgentId agent, Vec3 by) { return walkable_crowd_shift(get(), nav.get(), agent, by); }
  Status teleport(const Nav& nav, AgentId agent, Vec3 to) {
    return walkable_crowd_teleport(get(), nav.get(), agent, to);
  }
  Status push(AgentId agent, Vec3 by, float seconds) { return walkable_crowd_push(get(), agent, by, seconds); }
  Status finish_link(const Nav& nav, AgentId agent) { return walkable_crowd_finish_link(get(), nav.get(), agent); }
  Status set_link_capacity(uint32_t link, size_t capacity) {
    return walkable_crowd_set_link_capacity(get(), link, capacity);
  }
  Status set_search_budget(size_t steps) { return walkable_crowd_set_search_budget(get(), steps); }
  size_t search_budget() const { return walkable_crowd_search_budget(get()); }
  Status set_extents(Vec3 extents) { return walkable_crowd_set_extents(get(), extents); }
  Status catch_up(const Nav& nav) { return walkable_crowd_catch_up(get(), nav.get()); }
  Status tick(const Nav& nav, float dt) { return walkable_crowd_tick(get(), nav.get(), dt); }
  size_t agent_count() const { return walkable_crowd_agent_count(get()); }
  Result<std::vector<AgentId>> ids() const {
    std::vector<AgentId> out(agent_count());
    const WalkableStatus code = walkable_crowd_ids(get(), out.data(), out.size());
    return {code, std::move(out)};
  }
  Result<AgentId> tagged(uint64_t tag) const { return detail::fetch<AgentId>(walkable_crowd_tagged, get(), tag); }
  Result<WalkableAgentDef> agent_def(AgentId agent) const {
    return detail::fetch<WalkableAgentDef>(walkable_crowd_agent_def, get(), agent);
  }
  Result<WalkableOrder> agent_order(AgentId agent) const {
    return detail::fetch<WalkableOrder>(walkable_crowd_agent_order, get(), agent);
  }
  Result<Nav> agent_nav(AgentId agent) const { return detail::make<Nav>(walkable_crowd_agent_nav, get(), agent); }
  Result<std::vector<Vec3>> agent_corners(AgentId agent, size_t most) const {
    std::vector<Vec3> out(most);
    size_t count = 0;
    const WalkableStatus code = walkable_crowd_agent_corners(get(), agent, out.data(), most, &count);
    out.resize(count);
    return {code, std::move(out)};
  }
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
  Status load_fetched(const Fetched& fetched) { return walkable_editor_load_fetched(get(), fetched.get()); }
  Status unload(Vec3 at, float radius) { return walkable_editor_unload(get(), at, radius); }
  Result<Bytes> changes() const { return detail::fill<Bytes>(walkable_editor_changes, get()); }
  Status apply(Span<uint8_t> changes) { return walkable_editor_apply(get(), changes.begin(), changes.size()); }
  Result<Crowd> crowd() const { return detail::make<Crowd>(walkable_editor_crowd, get()); }
  Status set_crowd(const Crowd& crowd) { return walkable_editor_set_crowd(get(), crowd.get()); }
  Result<std::string> request(const std::string& json) {
    return detail::fill<std::string>(walkable_editor_request, get(), json.c_str());
  }
};

}  // namespace walkable

#endif  // WALKABLE_HPP
