# deploy/new-env.sh > .env && docker compose up --build --wait
# See docs/deployment.md.
name: replayboard

x-logging: &logging
  driver: json-file
  options: { max-size: 20m, max-file: '5' }

x-image: &image
  build: { context: ., dockerfile: deploy/Dockerfile }
  logging: *logging
  init: true
  read_only: true
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']

x-service: &service
  <<: *image
  restart: unless-stopped
  # So an entry of GAME_MODULES is a path such as games/golf/game.js.
  volumes: [&games '${GAMES_DIR:-./games}:/app/games:ro']
  # A service gives its work in hand 15 s.
  stop_grace_period: 20s
  healthcheck:
    test:
      - CMD
      - node
      - -e
      - "fetch('http://127.0.0.1:' + process.env.METRICS_PORT + '/ready').then((r) => process.exit(r.ok ? 0 : 1))"
    interval: 10s
    timeout: 5s
    retries: 3
    # A leaderboard loads its ranks before it is ready.
    start_period: 5m

x-settings: &settings
  GAME_MODULES: ${GAME_MODULES:-}
  NAME_FILTER: ${NAME_FILTER:-}
  LOG_LEVEL: ${LOG_LEVEL:-}
  LOG_FORMAT: ${LOG_FORMAT:-}
  # The collector must be on the network `broker`, which is the only one that all four share.
  OTEL_EXPORTER_OTLP_ENDPOINT: ${OTEL_EXPORTER_OTLP_ENDPOINT:-}
  OTEL_EXPORTER_OTLP_PROTOCOL: ${OTEL_EXPORTER_OTLP_PROTOCOL:-}
  OTEL_EXPORTER_OTLP_HEADERS: ${OTEL_EXPORTER_OTLP_HEADERS:-}
  OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: ${OTEL_EXPORTER_OTLP_TRACES_ENDPOINT:-}
  OTEL_SDK_DISABLED: ${OTEL_SDK_DISABLED:-}
  OTEL_TRACES_EXPORTER: ${OTEL_TRACES_EXPORTER:-}
  OTEL_TRACES_SAMPLER: ${OTEL_TRACES_SAMPLER:-}
  OTEL_TRACES_SAMPLER_ARG: ${OTEL_TRACES_SAMPLER_ARG:-}

services:
  gateway:
    <<: *service
    command: [serve, gateway]
    ports: ['${PUBLISH_IP:-127.0.0.1}:${PORT:-3000}:3000']
    networks: [public, broker]
    depends_on:
      nats: { condition: service_healthy }
    environment:
      <<: *settings
      NATS_URL: nats://gateway:${NATS_GATEWAY_PASSWORD:?see .env.example}@nats:4222
      PUBLIC_URL: ${PUBLIC_URL:-}
      ADMIN_TOKEN: ${ADMIN_TOKEN:?see .env.example}
      ADMIN_TOKENS: ${ADMIN_TOKENS:-}
      API_KEYS: ${API_KEYS:-}
      RECEIPT_KEYS: ${RECEIPT_KEYS:-}
      AUTH_JWKS_URL: ${AUTH_JWKS_URL:-}
      AUTH_JWT_SECRET: ${AUTH_JWT_SECRET:-}
      AUTH_ISSUER: ${AUTH_ISSUER:-}
      AUTH_AUDIENCE: ${AUTH_AUDIENCE:-}
      AUTH_NAME_CLAIM: ${AUTH_NAME_CLAIM:-}
      AUTH_SUBJECT_CLAIM: ${AUTH_SUBJECT_CLAIM:-}
      AUTH_TEAM_CLAIM: ${AUTH_TEAM_CLAIM:-}
      REQUIRE_SIGN_IN: ${REQUIRE_SIGN_IN:-}
      GUEST_ACCOUNTS: ${GUEST_ACCOUNTS:-}
      # Docker's own networks: a proxy on this machine arrives from one of them, not from loopback.
      TRUSTED_PROXIES: ${TRUSTED_PROXIES:-172.16.0.0/12}
      RATE_LIMIT: ${RATE_LIMIT:-}
      RATE_LIMIT_WRITES: ${RATE_LIMIT_WRITES:-}
      RATE_LIMIT_READS: ${RATE_LIMIT_READS:-}
      RATE_LIMIT_STEPS: ${RATE_LIMIT_STEPS:-}
      RATE_LIMIT_CHECKPOINTS: ${RATE_LIMIT_CHECKPOINTS:-}
      RATE_LIMIT_SIGNED_IN: ${RATE_LIMIT_SIGNED_IN:-}
      RATE_LIMIT_WORK_MS: ${RATE_LIMIT_WORK_MS:-}
      RATE_LIMIT_ACCOUNTS: ${RATE_LIMIT_ACCOUNTS:-}
      RATE_LIMIT_STORED_MIB: ${RATE_LIMIT_STORED_MIB:-}
      MAX_CLIENT_STREAMS: ${MAX_CLIENT_STREAMS:-}
      MAX_CLIENT_MIB: ${MAX_CLIENT_MIB:-}
      BOARD_MAX_AGE_S: ${BOARD_MAX_AGE_S:-}
      MAX_STREAMS: ${MAX_STREAMS:-}

  run-ticket:
    <<: *service
    command: [serve, run-ticket]
    networks: [broker, database]
    volumes: [*games, 'journal:/app/journal']
    depends_on: &after-migration
      nats: { condition: service_healthy }
      migrate: { condition: service_completed_successfully }
    environment:
      <<: *settings
      NATS_URL: nats://run-ticket:${NATS_RUN_TICKET_PASSWORD:?see .env.example}@nats:4222
      DATABASE_URL: postgres://replayboard_run_ticket:${RUN_TICKET_DB_PASSWORD:?see .env.example}@postgres:5432/replayboard
      ERASURE_KEY: ${ERASURE_KEY:-}
      AUTH_NAME_CLAIM: ${AUTH_NAME_CLAIM:-}
      JOURNAL_FILE: journal/journal.ndjson
      # Its disk is measured for the alerts, and Docker keeps every volume on that one.
      DATA_DIR: journal
      DAILY: ${DAILY:-}
      LOG_RETENTION_DAYS: ${LOG_RETENTION_DAYS:-}
      TICKET_TTL_MS: ${TICKET_TTL_MS:-}
      MAX_BACKLOG_TICKETS: ${MAX_BACKLOG_TICKETS:-}
      MAX_BACKLOG_FINISHES: ${MAX_BACKLOG_FINISHES:-}

  replay-verifier:
    <<: *service
    command: [serve, replay-verifier]
    networks: [broker]
    # For games' programs. The rest of the file system is read-only.
    tmpfs: ['/tmp:exec']
    depends_on:
      nats: { condition: service_healthy }
    environment:
      <<: *settings
      NATS_URL: nats://replay-verifier:${NATS_REPLAY_VERIFIER_PASSWORD:?see .env.example}@nats:4222
      REPLAY_TIME_LIMIT_MS: ${REPLAY_TIME_LIMIT_MS:-}

  leaderboard:
    <<: *service
    command: [serve, leaderboard]
    networks: [broker, database, webhooks]
    depends_on: *after-migration
    environment:
      <<: *settings
      NATS_URL: nats://leaderboard:${NATS_LEADERBOARD_PASSWORD:?see .env.example}@nats:4222
      DATABASE_URL: postgres://replayboard_boards:${LEADERBOARD_DB_PASSWORD:?see .env.example}@postgres:5432/replayboard
      WEBHOOK_ALLOW_PRIVATE: ${WEBHOOK_ALLOW_PRIVATE:-}

  # The only client that connects as the owner. It also makes the other roles, and serves deploy/restore.sh.
  migrate:
    <<: *image
    command: [migrate]
    volumes: ['journal:/app/journal']
    networks: [database]
    depends_on:
      postgres: { condition: service_healthy }
    environment:
      DATABASE_URL: postgres://replayboard:${POSTGRES_PASSWORD:?see .env.example}@postgres:5432/replayboard
      RUN_TICKET_DB_PASSWORD: ${RUN_TICKET_DB_PASSWORD:?see .env.example}
      LEADERBOARD_DB_PASSWORD: ${LEADERBOARD_DB_PASSWORD:?see .env.example}
      DASHBOARD_DB_PASSWORD: ${DASHBOARD_DB_PASSWORD:-}
      ERASURE_KEY: ${ERASURE_KEY:-}

  postgres:
    image: postgres:17-alpine
    logging: *logging
    command: postgres -c shared_buffers=512MB -c max_wal_size=2GB -c max_connections=200 -c jit=off
    restart: unless-stopped
    stop_grace_period: 1m
    shm_size: 256mb
    networks: [database]
    volumes: ['postgres:/var/lib/postgresql/data']
    environment:
      POSTGRES_USER: replayboard
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?see .env.example}
      POSTGRES_INITDB_ARGS: --encoding=UTF8 --locale=C
    healthcheck:
      # Over TCP, because the image first runs a set-up server that listens on a socket only.
      test: [CMD, pg_isready, -q, -h, 127.0.0.1, -U, replayboard]
      interval: 5s
      start_period: 10m

  nats:
    image: nats:2.11-alpine
    logging: *logging
    command: [nats-server, --config, /etc/replayboard/single.conf]
    restart: unless-stopped
    networks: [broker]
    volumes: ['nats:/data', './deploy/nats:/etc/replayboard:ro']
    # NATS parses a variable as configuration. The inner quotes keep one like 12e3 a string.
    environment:
      GATEWAY_PASSWORD: '"${NATS_GATEWAY_PASSWORD:?see .env.example}"'
      RUN_TICKET_PASSWORD: '"${NATS_RUN_TICKET_PASSWORD:?see .env.example}"'
      REPLAY_VERIFIER_PASSWORD: '"${NATS_REPLAY_VERIFIER_PASSWORD:?see .env.example}"'
      LEADERBOARD_PASSWORD: '"${NATS_LEADERBOARD_PASSWORD:?see .env.example}"'
      FEED_PASSWORD: '"${NATS_FEED_PASSWORD:?see .env.example}"'
    healthcheck:
      test: [CMD, wget, -q, --spider, 'http://127.0.0.1:8222/healthz']
      interval: 5s
      start_period: 1m

  prometheus:
    profiles: [monitoring]
    image: prom/prometheus:v3.5.0
    logging: *logging
    restart: unless-stopped
    ports: ['127.0.0.1:9090:9090']
    networks: [public, broker]
    volumes: ['prometheus:/prometheus', './deploy/monitoring:/etc/prometheus:ro']

networks:
  public: {}
  # The leaderboard's way out, to webhooks' receivers.
  webhooks: {}
  broker: { internal: true }
  database: { internal: true }

volumes:
  postgres: {}
  journal: {}
  nats: {}
  prometheus: {}
