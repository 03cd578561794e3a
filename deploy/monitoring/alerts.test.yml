# promtool test rules deploy/monitoring/alerts.test.yml
rule_files: [alerts.yml]

tests:
  - name: one verifier of two stops, then the other
    interval: 1m
    input_series:
      - series: process_start_time_seconds{service="gateway"}
        values: 1x20
      - series: process_start_time_seconds{service="run-ticket"}
        values: 1x20
      - series: process_start_time_seconds{service="leaderboard"}
        values: 1x20
      - series: process_start_time_seconds{service="replay-verifier",instance="a"}
        values: 1 stale
      - series: process_start_time_seconds{service="replay-verifier",instance="b"}
        values: 1x9 stale
    alert_rule_test:
      - { alertname: ReplayboardServiceDown, eval_time: 9m }
      - alertname: ReplayboardServiceDown
        eval_time: 12m
        exp_alerts:
          - exp_labels: { severity: critical, service: replay-verifier }
            exp_annotations:
              summary: No replica of replay-verifier is running.

  - name: nobody plays, and Postgres misses one scrape and then stops answering
    interval: 1m
    input_series:
      - series: replayboard_dependency_up{service="run-ticket",dependency="postgres"}
        values: 1 0 1 1 0x5
      - series: replayboard_dependency_up{service="run-ticket",dependency="nats"}
        values: 1x9
    alert_rule_test:
      - { alertname: ReplayboardDependencyDown, eval_time: 2m }
      - alertname: ReplayboardDependencyDown
        eval_time: 5m
        exp_alerts:
          - exp_labels: { severity: critical, service: run-ticket, dependency: postgres }
            exp_annotations:
              summary: A replica of run-ticket cannot reach postgres.

  - name: the feed is filled again, and then sticks
    interval: 1m
    input_series:
      - series: replayboard_feed_lag_events
        values: 900000-50000x15 150000x15
    alert_rule_test:
      - { alertname: ReplayboardFeedLag, eval_time: 14m }
      - alertname: ReplayboardFeedLag
        eval_time: 28m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: The feed's stream is behind the log, and not catching up.

  - name: a spike passes, then a run stays pending
    interval: 1m
    input_series:
      - series: replayboard_oldest_pending_age_seconds
        values: 0 90 0 0 0+60x10
    alert_rule_test:
      - { alertname: ReplayboardRunsStuck, eval_time: 1m }
      - { alertname: ReplayboardRunsStuck, eval_time: 7m }
      - alertname: ReplayboardRunsStuck
        eval_time: 8m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: A run has waited over a minute for its verdict.

  - name: refusals do not count, and 503s do
    interval: 1m
    input_series:
      - series: replayboard_http_request_duration_seconds_count{status="200"}
        values: 0+900x30
      - series: replayboard_http_request_duration_seconds_count{status="429"}
        values: 0+900x30
      - series: replayboard_http_request_duration_seconds_count{status="503"}
        values: 0+1x14 100+100x15
    alert_rule_test:
      - { alertname: ReplayboardHttpErrors, eval_time: 14m }
      - alertname: ReplayboardHttpErrors
        eval_time: 25m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: Over 2% of requests get a 5xx answer.

  - name: replicas report the same backlog, which is not added up
    interval: 1m
    input_series:
      - series: replayboard_backlog_runs{instance="a"}
        values: 20000x5 30000x5
      - series: replayboard_backlog_runs{instance="b"}
        values: 20000x5 30000x5
    alert_rule_test:
      - { alertname: ReplayboardBacklogHigh, eval_time: 5m }
      - alertname: ReplayboardBacklogHigh
        eval_time: 9m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: The backlog is nearing the point where tickets are refused.

  - name: slow exports do not count, and slow finishes do
    interval: 1m
    input_series:
      - series: replayboard_http_request_duration_seconds_bucket{route="/api/runs/:id/finish",le="1"}
        values: 0+100x14 1450+50x25
      - series: replayboard_http_request_duration_seconds_bucket{route="/api/runs/:id/finish",le="6"}
        values: 0+100x40
      - series: replayboard_http_request_duration_seconds_bucket{route="/api/runs/:id/finish",le="+Inf"}
        values: 0+100x40
      - series: replayboard_http_request_duration_seconds_bucket{route="/api/admin/export/board.csv",le="1"}
        values: 0x40
      - series: replayboard_http_request_duration_seconds_bucket{route="/api/admin/export/board.csv",le="6"}
        values: 0+100x40
      - series: replayboard_http_request_duration_seconds_bucket{route="/api/admin/export/board.csv",le="+Inf"}
        values: 0+100x40
    alert_rule_test:
      - { alertname: ReplayboardSlowFinishes, eval_time: 14m }
      - alertname: ReplayboardSlowFinishes
        eval_time: 30m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: Over 5% of finishes take more than a second.

  - name: one replica catches up, and one does not
    interval: 1m
    input_series:
      - series: replayboard_projection_lag_events{instance="a"}
        values: 9000 0x10
      - series: replayboard_projection_lag_events{instance="b"}
        values: 0x4 9000x6
    alert_rule_test:
      - { alertname: ReplayboardProjectionLag, eval_time: 4m }
      - alertname: ReplayboardProjectionLag
        eval_time: 8m
        exp_alerts:
          - exp_labels: { severity: warning, instance: b }
            exp_annotations:
              summary: The leaderboard at b is behind the log.

  - name: one error passes, then errors go on
    interval: 1m
    input_series:
      - series: replayboard_nats_request_duration_seconds_count{service="run-ticket",outcome="ok"}
        values: 0+100x25
      - series: replayboard_nats_request_duration_seconds_count{service="run-ticket",outcome="error"}
        values: 0 1x9 10+10x14
    alert_rule_test:
      - { alertname: ReplayboardServiceErrors, eval_time: 6m }
      - { alertname: ReplayboardServiceErrors, eval_time: 10m }
      - alertname: ReplayboardServiceErrors
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: warning, service: run-ticket }
            exp_annotations:
              summary: run-ticket keeps failing to answer requests.

  - name: one restart, then a crash loop
    interval: 1m
    input_series:
      - series: process_start_time_seconds{service="leaderboard"}
        values: 1 1 2x5 3 4 5 6
      - series: process_start_time_seconds{service="other"}
        values: 1+1x11
    alert_rule_test:
      - { alertname: ReplayboardRestarting, eval_time: 6m }
      - alertname: ReplayboardRestarting
        eval_time: 11m
        exp_alerts:
          - exp_labels: { severity: warning, service: leaderboard }
            exp_annotations:
              summary: A replica of leaderboard keeps restarting.

  - name: a verifier's first failure fires, and clears by itself
    interval: 1m
    input_series:
      - series: replayboard_jobs_total{game="surge",outcome="verified"}
        values: 0+100x40
      - series: replayboard_jobs_total{game="surge",outcome="failed"}
        values: _x5 1x35
    alert_rule_test:
      - { alertname: ReplayboardEngineFailed, eval_time: 4m }
      - { alertname: ReplayboardEngineFailed, eval_time: 25m }
      - alertname: ReplayboardEngineFailed
        eval_time: 6m
        exp_alerts:
          - exp_labels: { severity: warning, game: surge }
            exp_annotations:
              summary: The surge engine failed on a run.

  - name: one odd client passes, then a patch desyncs
    interval: 1m
    input_series:
      - series: replayboard_desyncs_total{game="golf",rules_version="1"}
        values: _x5 1x40
      - series: replayboard_desyncs_total{game="golf",rules_version="2"}
        values: _x20 1+2x5 11x20
    alert_rule_test:
      - { alertname: ReplayboardDesyncs, eval_time: 10m }
      - { alertname: ReplayboardDesyncs, eval_time: 45m }
      - alertname: ReplayboardDesyncs
        eval_time: 24m
        exp_alerts:
          - exp_labels: { severity: warning, game: golf, rules_version: '2' }
            exp_annotations:
              summary: Clients of golf version 2 expect other scores than the server gives.

  - name: an old replica meets a newer one's event
    interval: 1m
    input_series:
      - series: replayboard_projection_stopped{service="leaderboard",instance="old"}
        values: 0x4 1x5
      - series: replayboard_projection_stopped{service="leaderboard",instance="new"}
        values: 0x10
    alert_rule_test:
      - { alertname: ReplayboardUnknownEvent, eval_time: 3m }
      - alertname: ReplayboardUnknownEvent
        eval_time: 6m
        exp_alerts:
          - exp_labels: { severity: critical, service: leaderboard, instance: old }
            exp_annotations:
              summary: The leaderboard at old has stopped at an event that it cannot read.

  - name: one broker restart passes, then losses go on
    interval: 1m
    input_series:
      - series: replayboard_jobs_reoffered_total
        values: 0 500x19 510+10x20
    alert_rule_test:
      - { alertname: ReplayboardJobsLost, eval_time: 17m }
      - alertname: ReplayboardJobsLost
        eval_time: 40m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: Jobs keep having to be offered again.

  - name: one replica's podium trails for a moment, and another's boards stay wrong
    interval: 1m
    input_series:
      - series: replayboard_check_differences{instance="late"}
        values: 0 1 0x10
      - series: replayboard_check_differences{instance="wrong"}
        values: 0x3 2x8
    alert_rule_test:
      - { alertname: ReplayboardBoardsDiffer, eval_time: 3m }
      - alertname: ReplayboardBoardsDiffer
        eval_time: 7m
        exp_alerts:
          - exp_labels: { severity: critical, instance: wrong }
            exp_annotations:
              summary: The boards at wrong are not what the log says.

  - name: one disk fills slowly, one quickly, and one is nearly full
    interval: 1m
    input_series:
      - series: replayboard_disk_bytes{instance="slow",kind="size"}
        values: 100000x60
      - series: replayboard_disk_bytes{instance="slow",kind="free"}
        values: 80000-1x60
      - series: replayboard_disk_bytes{instance="quick",kind="size"}
        values: 100000x60
      - series: replayboard_disk_bytes{instance="quick",kind="free"}
        values: 80000-100x60
      - series: replayboard_disk_bytes{instance="full",kind="size"}
        values: 100000x60
      - series: replayboard_disk_bytes{instance="full",kind="free"}
        values: 9000x60
    alert_rule_test:
      - { alertname: ReplayboardDiskFilling, eval_time: 20m }
      - alertname: ReplayboardDiskFilling
        eval_time: 50m
        exp_alerts:
          - exp_labels: { severity: warning, instance: full }
            exp_annotations:
              summary: The disk at full is nearly full, or will be within a day.
          - exp_labels: { severity: warning, instance: quick }
            exp_annotations:
              summary: The disk at quick is nearly full, or will be within a day.
