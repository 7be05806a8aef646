// What C must get right for itself: null pointers, sizes, callbacks and ownership.
#include <math.h>
#include <string.h>

#include "check.h"

#define REFUSED(...) CHECK((__VA_ARGS__) == WALKABLE_STATUS_INVALID_ARGUMENT)
#define OK(call) CHECK((call) == WALKABLE_STATUS_OK)

static const WalkableVec3 kCorners[] = {{0, 0, 0}, {0, 0, 20}, {20, 0, 20}, {20, 0, 0}};
static const uint32_t kTriangles[] = {0, 1, 2, 0, 2, 3};
static const WalkableVec3 kWest = {2, 0, 10};
static const WalkableVec3 kEast = {18, 0, 10};

static WalkableBake room(void) {
  WalkableBake bake = {.size = sizeof bake, .vertices = kCorners, .vertex_count = 4};
  bake.triangles = kTriangles;
  bake.triangle_count = 2;
  return bake;
}

static bool count_and_cancel(float fraction, void* calls) {
  ++*(int*)calls;
  return fraction < 1;
}

static void bad_bakes_are_errors(void) {
  WalkableNav* nav = NULL;
  WalkableBake bake = room();
  REFUSED(walkable_bake(NULL, &nav));
  REFUSED(walkable_bake(&bake, NULL));
  bake.size = 0;
  REFUSED(walkable_bake(&bake, &nav));
  CHECK(strstr(walkable_error_message(), "sizeof"));

  bake = room();
  bake.vertex_count = 3;
  CHECK(walkable_bake(&bake, &nav) != WALKABLE_STATUS_OK);
  bake = room();
  bake.triangle_count = SIZE_MAX;
  REFUSED(walkable_bake(&bake, &nav));

  const char* settings[] = {"cell-sise=1"};
  bake = room();
  bake.settings = settings;
  bake.setting_count = 1;
  CHECK(walkable_bake(&bake, &nav) == WALKABLE_STATUS_INVALID_SETTING);
  CHECK(strstr(walkable_error_message(), "cell-size"));

  int calls = 0;
  bake = room();
  bake.progress = count_and_cancel;
  bake.user = &calls;
  CHECK(walkable_bake(&bake, &nav) == WALKABLE_STATUS_CANCELLED && calls >= 2);
  CHECK(walkable_nav_open("no such file.nav", &nav) == WALKABLE_STATUS_IO);
  REFUSED(walkable_nav_open("\xff", &nav));
  CHECK(walkable_nav_from_bytes((const uint8_t*)"text", 4, &nav) == WALKABLE_STATUS_INVALID_DATA);
  CHECK(nav == NULL);
}

static void bad_queries_are_errors(const WalkableNav* nav) {
  WalkableVec3 point = kEast;
  WalkableOutcome outcome;
  WalkableHit hit = {.size = 1};
  REFUSED(walkable_nearest(NULL, NULL, kWest, &point));
  REFUSED(walkable_nearest(nav, NULL, (WalkableVec3){NAN, 0, 0}, &point));
  CHECK(walkable_nearest(nav, NULL, (WalkableVec3){99, 0, 0}, &point) == WALKABLE_STATUS_OFF_MESH);
  CHECK(point.x == kEast.x);
  REFUSED(walkable_path(nav, NULL, kWest, kEast, NULL));
  REFUSED(walkable_slide(nav, NULL, NULL, kWest, &outcome));
  REFUSED(walkable_raycast(nav, NULL, kWest, kEast, &hit));
  REFUSED(walkable_crowd_tick(NULL, nav, 1));
  REFUSED(walkable_editor_remove_link(NULL, 1));
  CHECK(walkable_route_point_count(NULL) == 0 && isnan(walkable_mover_position(NULL).x));
  walkable_nav_free(NULL);
}

static void a_route_outlives_its_navmesh(WalkableNav* nav) {
  WalkableRoute* route = walkable_route_new();
  OK(walkable_path(nav, NULL, kWest, kEast, route));
  walkable_nav_free(nav);
  WalkableRouteInfo info = {.size = sizeof info};
  OK(walkable_route_info(route, &info));
  CHECK(info.size == sizeof info && info.status == WALKABLE_PATH_STATUS_COMPLETE && info.length == 16);
  CHECK(walkable_route_point_count(route) == 2 && walkable_route_points(route)[1].x == 18);
  walkable_route_free(route);
}

int main(void) {
  bad_bakes_are_errors();
  WalkableNav* nav = NULL;
  const WalkableBake bake = room();
  OK(walkable_bake(&bake, &nav));
  bad_queries_are_errors(nav);
  a_route_outlives_its_navmesh(nav);
  return 0;
}
