#ifndef CHECK_H
#define CHECK_H

#include <stdio.h>
#include <stdlib.h>
#include <walkable/walkable.h>

// Unlike assert, it is there in every build.
#define CHECK(condition) check((condition) ? 1 : 0, #condition, __LINE__)

static inline void check(int holds, const char* condition, int line) {
  if (holds) return;
  printf("line %d: %s; the last error was: %s\n", line, condition, walkable_error_message());
  exit(1);
}

#endif  // CHECK_H
