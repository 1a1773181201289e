// Preloaded on a machine with no GPU, this answers in place of gpusetup's probe. Other programs run as usual.
#define _GNU_SOURCE
#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>

__attribute__((constructor)) static void answer(void) {
  if (fnmatch("*-probe", program_invocation_short_name, 0) != 0) return;
  const char* error = getenv("FAKE_PROBE_ERROR");
  const int fails = error && *error;
  puts(fails ? error : "probe passed");
  exit(fails);
}
