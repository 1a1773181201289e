// Preloaded, this kills the real program $FAULT_IN with signal $FAULT_SIGNAL, the first $FAULT_TIMES times that one
// starts in a build step. Its driver then reports the death as it would a real crash or the kernel's OOM killer.
// Each such start adds a byte to the file $FAULT_COUNT. With $FAULT_ANYWHERE, starts outside build steps count too.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int in_build_step(void) {
  char dir[4096];
  return getcwd(dir, sizeof dir) && strcmp(strrchr(dir, '/'), "/build") == 0 && access("CMakeCache.txt", F_OK) == 0;
}

__attribute__((constructor)) static void strike(void) {
  const char* victim = getenv("FAULT_IN");
  if (!victim || strcmp(victim, program_invocation_short_name) != 0) return;
  if (!getenv("FAULT_ANYWHERE") && !in_build_step()) return;
  const int count = open(getenv("FAULT_COUNT"), O_WRONLY | O_CREAT | O_APPEND, 0666);
  if (write(count, "x", 1) == 1 && lseek(count, 0, SEEK_CUR) <= atoi(getenv("FAULT_TIMES"))) raise(atoi(getenv("FAULT_SIGNAL")));
  close(count);
}
