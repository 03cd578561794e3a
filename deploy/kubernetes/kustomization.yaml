# Needs KEDA, a Postgres, and the Secret `replayboard`. See docs/deployment.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: replayboard

images:
  - name: replayboard
    newName: registry.example.com/replayboard
    newTag: 0.3.0

configMapGenerator:
  # Every service reads these. docs/settings.md lists the others.
  - name: settings
    literals:
      - NATS_REPLICAS=3
      - LOG_LEVEL=info
      - DAILY=on
      # Where users reach the gateway, if that has a path, such as https://example.com/boards.
      - PUBLIC_URL=
      - RATE_LIMIT_CHECKPOINTS=6000
      # The ranges in which clusters put their pods. Narrow them to your ingress's.
      - TRUSTED_PROXIES=10.0.0.0/8,172.16.0.0/12,192.168.0.0/16,100.64.0.0/10,fc00::/7
      # With on, a webhook may aim at any address inside the cluster.
      - WEBHOOK_ALLOW_PRIVATE=off
      # Paths in the image, such as games/golf/game.js.
      - GAME_MODULES=
      # A collector of traces, such as http://otel-collector.monitoring:4318.
      - OTEL_EXPORTER_OTLP_ENDPOINT=
      # For a NATS with a private CA: /etc/replayboard/authority/ca.pem.
      - NODE_EXTRA_CA_CERTS=
  - name: database
    literals:
      # What follows the @ of a Postgres URL, with any options, such as
      # ?sslmode=verify-full&sslrootcert=/etc/replayboard/authority/ca.pem.
      - address=postgres:5432/replayboard
      # Starts the names of the services' roles. Each installation on one server needs its own.
      - rolePrefix=replayboard
    options:
      # An upgrade applies the Job first, by this label, and the Job needs this map.
      labels: { app: migrate }
  - name: broker
    literals:
      # tls for a NATS of your own that has it.
      - scheme=nats
      - address=nats-0.nats:4222,nats-1.nats:4222,nats-2.nats:4222

resources:
  - ../nats
  - namespace.yaml
  - nats.yaml
  - migrate.yaml
  - gateway.yaml
  - run-ticket.yaml
  - replay-verifier.yaml
  - leaderboard.yaml
  - network-policies.yaml

patches:
  - path: every-service.yaml
    target: { kind: Deployment }
