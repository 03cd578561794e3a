# docs/operations.md says what each alert means and what to do.
groups:
  - name: replayboard
    rules:
      - alert: ReplayboardServiceDown
        expr: |
          absent(process_start_time_seconds{service="gateway"})
          or absent(process_start_time_seconds{service="run-ticket"})
          or absent(process_start_time_seconds{service="replay-verifier"})
          or absent(process_start_time_seconds{service="leaderboard"})
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: 'No replica of {{ $labels.service }} is running.'

      - alert: ReplayboardDependencyDown
        # Each scrape asks, so this needs no traffic.
        expr: min by (service, dependency) (replayboard_dependency_up) == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: 'A replica of {{ $labels.service }} cannot reach {{ $labels.dependency }}.'

      - alert: ReplayboardRunsStuck
        expr: max(replayboard_oldest_pending_age_seconds) > 60
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: 'A run has waited over a minute for its verdict.'

      - alert: ReplayboardUnknownEvent
        expr: max by (service, instance) (replayboard_projection_stopped) > 0
        labels: { severity: critical }
        annotations:
          summary: 'The {{ $labels.service }} at {{ $labels.instance }} has stopped at an event that it cannot read.'

      - alert: ReplayboardHttpErrors
        expr: |
          sum(rate(replayboard_http_request_duration_seconds_count{status=~"5.."}[5m]))
          / sum(rate(replayboard_http_request_duration_seconds_count[5m])) > 0.02
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: 'Over 2% of requests get a 5xx answer.'

      - alert: ReplayboardBoardsDiffer
        # A replica repeats a sample that differs, so only a lasting fault holds this up.
        expr: replayboard_check_differences > 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: 'The boards at {{ $labels.instance }} are not what the log says.'

      - alert: ReplayboardBacklogHigh
        # Half of the default MAX_BACKLOG_TICKETS.
        expr: max(replayboard_backlog_runs) > 25000
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: 'The backlog is nearing the point where tickets are refused.'

      - alert: ReplayboardSlowFinishes
        expr: |
          histogram_quantile(0.95, sum by (le) (
            rate(replayboard_http_request_duration_seconds_bucket{route=~".*/finish"}[5m])
          )) > 1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: 'Over 5% of finishes take more than a second.'

      - alert: ReplayboardProjectionLag
        expr: max by (instance) (replayboard_projection_lag_events) > 5000
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: 'The leaderboard at {{ $labels.instance }} is behind the log.'

      - alert: ReplayboardFeedLag
        # A stream that is being filled again is far behind too, but gains.
        expr: max(replayboard_feed_lag_events > 5000 and delta(replayboard_feed_lag_events[5m]) >= 0)
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The feed's stream is behind the log, and not catching up.

      - alert: ReplayboardServiceErrors
        expr: sum by (service) (rate(replayboard_nats_request_duration_seconds_count{outcome="error"}[2m])) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.service }} keeps failing to answer requests.'

      - alert: ReplayboardRestarting
        expr: max by (service) (changes(process_start_time_seconds{service=~"gateway|run-ticket|replay-verifier|leaderboard"}[15m])) > 2
        labels: { severity: warning }
        annotations:
          summary: 'A replica of {{ $labels.service }} keeps restarting.'

      - alert: ReplayboardEngineFailed
        # The series begins at 1 with the first failure, which increase() does not see.
        expr: |
          sum by (game) (
            increase(replayboard_jobs_total{outcome="failed"}[15m]) > 0
            or replayboard_jobs_total{outcome="failed"} unless replayboard_jobs_total{outcome="failed"} offset 15m
          )
        labels: { severity: warning }
        annotations:
          summary: 'The {{ $labels.game }} engine failed on a run.'

      - alert: ReplayboardDesyncs
        # As above, a new series counts as an increase.
        expr: |
          sum by (game, rules_version) (
            increase(replayboard_desyncs_total[15m]) > 0
            or (replayboard_desyncs_total > 0) unless replayboard_desyncs_total offset 15m
          ) >= 3
        labels: { severity: warning }
        annotations:
          summary: 'Clients of {{ $labels.game }} version {{ $labels.rules_version }} expect other scores than the server gives.'

      - alert: ReplayboardJobsLost
        expr: sum(rate(replayboard_jobs_reoffered_total[5m])) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: 'Jobs keep having to be offered again.'

      - alert: ReplayboardDiskFilling
        expr: |
          replayboard_disk_bytes{kind="free"} < ignoring (kind) 0.1 * replayboard_disk_bytes{kind="size"}
          or min without (kind) (predict_linear(replayboard_disk_bytes{kind="free"}[1h], 24 * 3600)) < 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: 'The disk at {{ $labels.instance }} is nearly full, or will be within a day.'
