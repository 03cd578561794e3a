// The rules, which the client and the verifier share. Type each letter that is shown: a hit gains
// a point, and a miss loses one. A log such as "412f230k" has, for each key, the milliseconds since
// the one before and its letter.
#ifndef RULES_H
#define RULES_H

#include <stdint.h>

enum { ROUND_MS = 24000, FASTEST_KEY_MS = 30 };

typedef struct {
  uint32_t random;
  char shown;
  long at_ms;
  int score;
} Run;

Run run_start(uint32_t seed);

// Gives NULL, or else why the key is illegal.
const char *run_press(Run *run, long after_ms, char key);

#endif
