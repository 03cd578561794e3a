// What Replayboard runs: one job a line in, one answer a line out. It is the same program whether
// it is compiled for WASI or for this machine.
#include <stdio.h>
#include <stdlib.h>

#include "json.h"
#include "rules.h"

// Prints the members of the answer. The timeline has each key's end in the log, and its time.
static void replay(uint32_t seed, const char *log) {
  Run run = run_start(seed);
  const char *illegal = NULL;
  printf("\"timeline\":[[0,0]");
  for (const char *next = log; *next != '"';) {
    char *key = NULL;
    // strtol would also take a space, a sign or a leading 0, and equal play has one log.
    long after_ms = *next >= '1' && *next <= '9' ? strtol(next, &key, 10) : 0;
    illegal = key ? run_press(&run, after_ms, *key) : "A key has no time.";
    if (illegal) break;
    next = key + 1;
    printf(",[%td,%ld]", next - log, run.at_ms);
  }
  if (illegal) {
    printf("],\"error\":\"%s\"", illegal);
  } else {
    printf("],\"score\":%d,\"durationMs\":%d", run.score, ROUND_MS);
  }
}

int main(void) {
  char *job = NULL;
  size_t room = 0;
  while (getline(&job, &room, stdin) > 0) {
    const char *id = json_member(job, "id");
    printf("{\"id\":\"%.*s\",", json_length(id), id);
    replay((uint32_t)strtoul(json_member(job, "seed"), NULL, 10), json_member(job, "log"));
    printf("}\n");
    (void)fflush(stdout);
  }
  free(job);
  return 0;
}
