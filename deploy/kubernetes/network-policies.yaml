# From outside the namespace: anyone reaches the gateway, `monitoring` the metrics, `keda` the broker's
# monitoring port, and a namespace with the label replayboard/feed=reader the broker itself.
# Inside it, only NATS takes connections.
# Nothing limits the way out. A policy that does must let the leaderboard reach webhooks' receivers.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: services
spec:
  podSelector:
    matchExpressions:
      - { key: app, operator: In, values: [gateway, run-ticket, replay-verifier, leaderboard] }
  ingress:
    - ports: [{ port: 3000 }]
    - ports: [{ port: 9464 }]
      from:
        - namespaceSelector:
            matchLabels: { kubernetes.io/metadata.name: monitoring }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: nats
spec:
  podSelector:
    matchLabels: { app: nats }
  ingress:
    - ports: [{ port: 4222 }]
      from:
        - podSelector: {}
        - namespaceSelector:
            matchLabels: { replayboard/feed: reader }
    - ports: [{ port: 6222 }]
      from:
        - podSelector:
            matchLabels: { app: nats }
    - ports: [{ port: 8222 }]
      from:
        - namespaceSelector:
            matchLabels: { kubernetes.io/metadata.name: keda }
