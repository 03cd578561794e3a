# For the Prometheus Operator, which ignores the pods' annotations. A cluster without the operator
# would refuse it, so it is no part of deploy/kubernetes.
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: replayboard
  namespace: replayboard
spec:
  selector:
    matchExpressions:
      - { key: app, operator: In, values: [gateway, run-ticket, replay-verifier, leaderboard] }
  podMetricsEndpoints:
    - { port: probes, path: /metrics, interval: 15s }
