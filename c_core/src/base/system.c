#include "base/system.h"

#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

double sc_seconds() {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* The first or second number in a control group's file; 0 for "max" or no file. */
static long read_setting(const char* mount, const char* group, const char* name, int position) {
  char text[PATH_MAX];
  if (snprintf(text, sizeof text, "%s%s/%s", mount, group, name) >= (int)sizeof text) return 0;
  FILE* file = fopen(text, "re");
  if (!file) return 0;
  char* rest = fgets(text, sizeof text, file);
  (void)fclose(file);
  long value = 0;
  for (int i = 0; rest && i <= position; ++i) value = strtol(rest, &rest, 10);
  return value;
}

/* A container may see its own group as the root, so the walk goes on past absent folders. */
static double tightest_quota(const char* mount, char* group, bool version_2) {
  double cores = INFINITY;
  for (;;) {
    const long quota = read_setting(mount, group, version_2 ? "cpu.max" : "cpu.cfs_quota_us", 0);
    if (quota > 0) {
      const long period = version_2 ? read_setting(mount, group, "cpu.max", 1)
                                    : read_setting(mount, group, "cpu.cfs_period_us", 0);
      if (period > 0) cores = fmin(cores, (double)quota / (double)period);
    }
    char* parent_end = strrchr(group, '/');
    if (!parent_end) return cores;
    *parent_end = '\0';
  }
}

static bool lists_cpu(char* controllers) {
  for (const char* name = nullptr; (name = strsep(&controllers, ","));) {
    if (strcmp(name, "cpu") == 0) return true;
  }
  return false;
}

double sc_cpu_quota(const char* membership, const char* mount) {
  FILE* file = fopen(membership, "re");
  if (!file) return INFINITY;
  char version_1_mount[PATH_MAX];
  (void)snprintf(version_1_mount, sizeof version_1_mount, "%s/cpu", mount);
  double cores = INFINITY;
  /* A line is number:controllers:group, with no controllers in version 2. */
  for (char line[PATH_MAX]; fgets(line, sizeof line, file);) {
    line[strcspn(line, "\n")] = '\0';
    char* group = line;
    strsep(&group, ":");
    char* controllers = strsep(&group, ":");
    if (!group) continue;
    const bool version_2 = *controllers == '\0';
    if (version_2 || lists_cpu(controllers))
      cores = fmin(cores, tightest_quota(version_2 ? mount : version_1_mount, group, version_2));
  }
  (void)fclose(file);
  return cores;
}

int sc_usable_cores() {
  cpu_set_t allowed;
  const long cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                         ? CPU_COUNT(&allowed)
                         : sysconf(_SC_NPROCESSORS_ONLN);
  /* Rounded down: a process that overdraws its quota is stopped for the rest of the period. */
  return (int)fmax(1, fmin((double)cores, sc_cpu_quota("/proc/self/cgroup", "/sys/fs/cgroup")));
}

size_t sc_stack_left() {
  /* Asked once for each thread: for the main one it means reading the memory map. */
  static _Thread_local struct {
    bool asked;
    void* bottom;
    size_t size;
  } stack;
  pthread_attr_t attributes;
  if (!stack.asked && pthread_getattr_np(pthread_self(), &attributes) == 0) {
    pthread_attr_getstack(&attributes, &stack.bottom, &stack.size);
    pthread_attr_destroy(&attributes);
  }
  stack.asked = true;
  const size_t left = (uintptr_t)__builtin_frame_address(0) - (uintptr_t)stack.bottom;
  return left < stack.size ? left : 0;
}
