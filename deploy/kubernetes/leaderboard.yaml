apiVersion: apps/v1
kind: Deployment
metadata:
  name: leaderboard
spec:
  replicas: 2
  selector:
    matchLabels: { app: leaderboard }
  template:
    metadata:
      labels: { app: leaderboard }
    spec:
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app: leaderboard }
      containers:
        - name: service
          image: replayboard
          args: [serve, leaderboard]
          env:
            - name: NATS_LEADERBOARD_PASSWORD
              valueFrom: { secretKeyRef: { name: replayboard, key: NATS_LEADERBOARD_PASSWORD } }
            - name: NATS_SCHEME
              valueFrom: { configMapKeyRef: { name: broker, key: scheme } }
            - name: NATS_ADDRESS
              valueFrom: { configMapKeyRef: { name: broker, key: address } }
            - name: NATS_URL
              value: $(NATS_SCHEME)://leaderboard:$(NATS_LEADERBOARD_PASSWORD)@$(NATS_ADDRESS)
            - name: LEADERBOARD_DB_PASSWORD
              valueFrom: { secretKeyRef: { name: replayboard, key: LEADERBOARD_DB_PASSWORD } }
            - name: DATABASE_ADDRESS
              valueFrom: { configMapKeyRef: { name: database, key: address } }
            - name: DB_ROLE_PREFIX
              valueFrom: { configMapKeyRef: { name: database, key: rolePrefix } }
            - name: DATABASE_URL
              value: postgres://$(DB_ROLE_PREFIX)_boards:$(LEADERBOARD_DB_PASSWORD)@$(DATABASE_ADDRESS)
          resources:
            # Each replica holds the ranks of every run in memory.
            requests: { cpu: 500m, memory: 512Mi }
            limits: { cpu: 2, memory: 2Gi }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: leaderboard
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: leaderboard }
