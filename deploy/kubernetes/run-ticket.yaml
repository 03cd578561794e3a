apiVersion: apps/v1
kind: Deployment
metadata:
  name: run-ticket
spec:
  replicas: 2
  selector:
    matchLabels: { app: run-ticket }
  template:
    metadata:
      labels: { app: run-ticket }
    spec:
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app: run-ticket }
      containers:
        - name: service
          image: replayboard
          args: [serve, run-ticket]
          env:
            - name: NATS_RUN_TICKET_PASSWORD
              valueFrom: { secretKeyRef: { name: replayboard, key: NATS_RUN_TICKET_PASSWORD } }
            - name: NATS_URL
              value: nats://run-ticket:$(NATS_RUN_TICKET_PASSWORD)@nats-0.nats:4222,nats-1.nats:4222,nats-2.nats:4222
            - name: RUN_TICKET_DB_PASSWORD
              valueFrom: { secretKeyRef: { name: replayboard, key: RUN_TICKET_DB_PASSWORD } }
            - name: DATABASE_ADDRESS
              valueFrom: { configMapKeyRef: { name: database, key: address } }
            - name: DATABASE_URL
              value: postgres://replayboard_run_ticket:$(RUN_TICKET_DB_PASSWORD)@$(DATABASE_ADDRESS)
            - name: ERASURE_KEY
              valueFrom: { secretKeyRef: { name: replayboard, key: ERASURE_KEY, optional: true } }
          resources:
            requests: { cpu: 500m, memory: 256Mi }
            limits: { cpu: 2, memory: 1Gi }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: run-ticket
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: run-ticket }
