#include "rules.h"

#include <stddef.h>

// mulberry32, as in docs/vectors.json.
static uint32_t next_random(uint32_t *state) {
  *state += 0x6d2b79f5U;
  uint32_t mixed = (*state ^ (*state >> 15)) * (*state | 1U);
  mixed ^= mixed + (mixed ^ (mixed >> 7)) * (mixed | 61U);
  return mixed ^ (mixed >> 14);
}

static void show_next(Run *run) {
  run->shown = (char)('a' + (((uint64_t)next_random(&run->random) * 26) >> 32));
}

Run run_start(uint32_t seed) {
  Run run = {.random = seed};
  show_next(&run);
  return run;
}

const char *run_press(Run *run, long after_ms, char key) {
  if (key < 'a' || key > 'z') return "A key is not a letter.";
  if (after_ms < FASTEST_KEY_MS) return "A key comes too soon.";
  if (after_ms > ROUND_MS - run->at_ms) return "A key comes after the end.";
  run->at_ms += after_ms;
  run->score += key == run->shown ? 1 : -1;
  show_next(run);
  return NULL;
}
