apiVersion: v1
kind: Namespace
metadata:
  name: replayboard
  labels:
    pod-security.kubernetes.io/enforce: restricted
