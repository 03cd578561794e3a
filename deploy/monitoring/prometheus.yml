# For Compose, whose DNS gives every replica's address under its service's name.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: replayboard
    dns_sd_configs:
      - names: [gateway, run-ticket, replay-verifier, leaderboard]
        type: A
        port: 9464
