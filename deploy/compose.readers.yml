# Publishes NATS for readers of the feed, and Postgres for SQL dashboards, on loopback:
#   docker compose -f docker-compose.yml -f deploy/compose.readers.yml up --wait
services:
  nats:
    ports: ['127.0.0.1:4222:4222']
    networks: [broker, feed]
  postgres:
    ports: ['127.0.0.1:5432:5432']
    networks: [database, dashboards]

# A port cannot be published from an internal network.
networks:
  feed: {}
  dashboards: {}
