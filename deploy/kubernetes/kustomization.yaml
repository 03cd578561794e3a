# Needs KEDA, a Postgres, and the Secret `replayboard`. See docs/deployment.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: replayboard

images:
  - name: replayboard
    newName: registry.example.com/replayboard
    newTag: 0.1.0

configMapGenerator:
  # Every service reads these. docs/settings.md lists the others.
  - name: settings
    literals:
      - NATS_REPLICAS=3
      - LOG_LEVEL=info
      - DAILY=on
      - RATE_LIMIT_CHECKPOINTS=6000
      # With on, a webhook may aim at any address inside the cluster.
      - WEBHOOK_ALLOW_PRIVATE=off
      # Paths in the image, such as games/golf/game.js.
      - GAME_MODULES=
      # A collector of traces, such as http://otel-collector.monitoring:4318.
      - OTEL_EXPORTER_OTLP_ENDPOINT=
  - name: database
    literals:
      # What follows the @ of a Postgres URL, options such as ?sslmode=verify-full included.
      - address=postgres:5432/replayboard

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
