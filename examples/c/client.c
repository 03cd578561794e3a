// The game that a player runs in a terminal: `client NAME`. With --autoplay after the name, it
// types by itself. It follows "A client in any engine" in docs/client.md, without an account.
#include <curl/curl.h>
#include <openssl/sha.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

#include "json.h"
#include "rules.h"

enum { CHECKPOINT_MS = 5000, LATE_MS = 2000, PATIENCE_MS = 30000, BOT_KEY_MS = 400, ROOM = 16384 };

// Its first line is the finish's path, and the rest its body.
static const char *const KEPT_FINISH = "finish.kept";

static char run_id[64];
// The game only adds to the log, and then to its length, so the checkpoints' thread needs no lock.
static char input_log[ROOM];
static atomic_size_t log_length;
// Each with a comma before it.
static char receipts[ROOM];

static long now_ms(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

// Gives the status, or 0 if no whole reply came. `reply` has ROOM bytes.
static long post(const char *path, const char *body, long timeout_ms, char *reply) {
  const char *server = getenv("REPLAYBOARD_URL");
  char url[1024];
  (void)snprintf(url, sizeof url, "%s%s", server ? server : "http://127.0.0.1:3000", path);
  memset(reply, 0, ROOM);
  FILE *sink = fmemopen(reply, ROOM - 1, "w");
  struct curl_slist *headers = curl_slist_append(NULL, "Content-Type: application/json");
  headers = curl_slist_append(headers, "Prefer: return=minimal");
  CURL *curl = curl_easy_init();
  curl_easy_setopt(curl, CURLOPT_URL, url);
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
  curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body);
  curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, timeout_ms);
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, sink);
  long status = 0;
  if (curl_easy_perform(curl) == CURLE_OK) curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
  curl_easy_cleanup(curl);
  curl_slist_free_all(headers);
  (void)fclose(sink);
  return status;
}

// Tries until Replayboard itself takes the request, or refuses it for good.
static bool post_until_answered(const char *path, const char *body, char *reply) {
  for (int pause_ms = 250;; pause_ms = pause_ms < 4000 ? 2 * pause_ms : pause_ms) {
    long status = post(path, body, PATIENCE_MS, reply);
    if (status / 100 == 2 && *json_member(reply, "runId")) return true;
    if (*json_member(reply, "retryable") == 'f') {
      puts(reply);
      return false;
    }
    poll(NULL, 0, pause_ms + (int)(now_ms() % pause_ms));
  }
}

// One that fails is not sent again, since the next covers it.
static void send_checkpoint(void) {
  size_t length = log_length;
  unsigned char hash[SHA256_DIGEST_LENGTH];
  SHA256((const unsigned char *)input_log, length, hash);
  char hex[2 * sizeof hash + 1], path[128], body[128], reply[ROOM];
  for (size_t at = 0; at < sizeof hash; at++) (void)snprintf(hex + 2 * at, 3, "%02x", hash[at]);
  (void)snprintf(path, sizeof path, "/api/runs/%s/checkpoint", run_id);
  (void)snprintf(body, sizeof body, "{\"length\":%zu,\"sha256\":\"%s\"}", length, hex);
  if (post(path, body, LATE_MS, reply) / 100 != 2) return;
  const char *receipt = json_member(reply, "receipt");
  size_t used = strlen(receipts);
  if (*receipt)
    (void)snprintf(receipts + used, ROOM - used, ",\"%.*s\"", json_length(receipt), receipt);
}

static void *send_checkpoints(void *started) {
  for (long due_ms = CHECKPOINT_MS; due_ms < ROUND_MS + CHECKPOINT_MS; due_ms += CHECKPOINT_MS) {
    long wait_ms = *(long *)started + (due_ms < ROUND_MS ? due_ms : ROUND_MS) - now_ms();
    poll(NULL, 0, wait_ms > 0 ? (int)wait_ms : 0);
    send_checkpoint();
  }
  return NULL;
}

// Gives 0 if there is none for a while.
static char next_key(const Run *run, bool autoplay) {
  struct pollfd keyboard = {.fd = STDIN_FILENO, .events = POLLIN};
  char key = 0;
  if (autoplay) {
    poll(NULL, 0, BOT_KEY_MS);
    return run->shown;
  }
  if (poll(&keyboard, 1, 100) <= 0 || read(STDIN_FILENO, &key, 1) != 1) return 0;
  return key;
}

static int play(uint32_t seed, bool autoplay) {
  struct termios usual = {0};
  tcgetattr(STDIN_FILENO, &usual);
  struct termios by_key = usual;
  by_key.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
  tcsetattr(STDIN_FILENO, TCSANOW, &by_key);

  Run run = run_start(seed);
  long started = now_ms();
  pthread_t checkpoints;
  pthread_create(&checkpoints, NULL, send_checkpoints, &started);
  while (now_ms() - started < ROUND_MS) {
    printf("\rType %c. Score %d ", run.shown, run.score);
    char key = next_key(&run, autoplay);
    long after_ms = now_ms() - started - run.at_ms;
    if (run_press(&run, after_ms, key)) continue;
    log_length +=
        (size_t)snprintf(input_log + log_length, ROOM - log_length, "%ld%c", after_ms, key);
  }
  pthread_join(checkpoints, NULL);
  tcsetattr(STDIN_FILENO, TCSAFLUSH, &usual);
  printf("\nplayed %d\n", run.score);
  return run.score;
}

static bool keep_finish(const char *name, int score) {
  FILE *file = fopen(KEPT_FINISH, "w");
  if (!file) return false;
  (void)fprintf(file, "/api/runs/%s/finish\n", run_id);
  (void)fprintf(file, "{\"name\":\"%s\",\"log\":\"%s\",\"expectedScore\":%d,\"receipts\":[%s]}",
                name, input_log, score, *receipts ? receipts + 1 : "");
  return fclose(file) == 0;
}

// A finish is safe to send again: the server stores it once.
static int send_kept_finish(void) {
  static char path[128], body[3 * ROOM], reply[ROOM];
  FILE *file = fopen(KEPT_FINISH, "r");
  if (!file) return EXIT_FAILURE;
  bool is_whole = fscanf(file, "%127s ", path) == 1 && fgets(body, sizeof body, file);
  (void)fclose(file);
  bool is_ranked = is_whole && post_until_answered(path, body, reply);
  (void)remove(KEPT_FINISH);
  if (!is_ranked) return EXIT_FAILURE;
  const char *score = json_member(reply, "verifiedScore"), *pace = json_member(reply, "pace");
  printf("verified %.*s, %.*s\n", json_length(score), score, json_length(pace), pace);
  return EXIT_SUCCESS;
}

int main(int argc, char **argv) {
  if (argc < 2 || strlen(argv[1]) > 64 || strpbrk(argv[1], "\"\\")) {
    puts("Usage: client NAME [--autoplay]");
    return EXIT_FAILURE;
  }
  (void)setvbuf(stdout, NULL, _IONBF, 0);
  curl_global_init(CURL_GLOBAL_DEFAULT);
  if (access(KEPT_FINISH, F_OK) == 0) return send_kept_finish();

  // Naming the version keeps this build playable after the server has newer rules.
  char ticket[ROOM];
  if (!post_until_answered("/api/runs", "{\"game\":\"letters\",\"rulesVersion\":1}", ticket))
    return EXIT_FAILURE;
  const char *id = json_member(ticket, "runId");
  (void)snprintf(run_id, sizeof run_id, "%.*s", json_length(id), id);
  int score = play((uint32_t)strtoul(json_member(ticket, "seed"), NULL, 10),
                   argc > 2 && strcmp(argv[2], "--autoplay") == 0);
  if (keep_finish(argv[1], score)) return send_kept_finish();
  perror(KEPT_FINISH);
  return EXIT_FAILURE;
}
