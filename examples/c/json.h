// As much JSON as this example reads. A game with modeData or params wants a real parser.
#ifndef JSON_H
#define JSON_H

#include <stdio.h>
#include <string.h>

// Where the value of the first member of this name begins, past any quote. "" if there is none.
static inline const char *json_member(const char *json, const char *name) {
  char key[64];
  (void)snprintf(key, sizeof key, "\"%s\":", name);
  const char *found = strstr(json, key);
  if (!found) return "";
  found += strlen(key);
  return *found == '"' ? found + 1 : found;
}

// Of a number, or of a text without escapes. For printf's "%.*s".
static inline int json_length(const char *value) { return (int)strcspn(value, "\",}"); }

#endif
