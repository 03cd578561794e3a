apiVersion: apps/v1
kind: Deployment
metadata:
  name: replay-verifier
spec:
  # KEDA sets the number of replicas.
  selector:
    matchLabels: { app: replay-verifier }
  template:
    metadata:
      labels: { app: replay-verifier }
    spec:
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app: replay-verifier }
      containers:
        - name: service
          image: replayboard
          args: [serve, replay-verifier]
          env:
            - name: NATS_REPLAY_VERIFIER_PASSWORD
              valueFrom: { secretKeyRef: { name: replayboard, key: NATS_REPLAY_VERIFIER_PASSWORD } }
            - name: NATS_SCHEME
              valueFrom: { configMapKeyRef: { name: broker, key: scheme } }
            - name: NATS_ADDRESS
              valueFrom: { configMapKeyRef: { name: broker, key: address } }
            - name: NATS_URL
              value: $(NATS_SCHEME)://replay-verifier:$(NATS_REPLAY_VERIFIER_PASSWORD)@$(NATS_ADDRESS)
          resources:
            # A replay that is starved of CPU can pass its time limit, and the run would then fail.
            requests: { cpu: 1, memory: 256Mi }
            limits: { cpu: 2, memory: 768Mi }
          # For games' programs. The rest of the file system is read-only.
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
      volumes:
        - { name: tmp, emptyDir: { sizeLimit: 256Mi } }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: replay-verifier
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: replay-verifier }
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: replay-verifier
spec:
  scaleTargetRef: { name: replay-verifier }
  # Never 0: a finish waits only 5 s for its verdict.
  minReplicaCount: 2
  maxReplicaCount: 20
  # Each game and rules version has a consumer. Add a trigger for each of yours.
  triggers:
    - type: nats-jetstream
      metadata:
        natsServerMonitoringEndpoint: nats.replayboard.svc.cluster.local:8222
        account: REPLAYBOARD
        stream: REPLAYBOARD_JOBS
        consumer: surge-v1
        # Waiting runs for each verifier, since a message of the queue is one run.
        lagThreshold: '50'
    - type: nats-jetstream
      metadata:
        natsServerMonitoringEndpoint: nats.replayboard.svc.cluster.local:8222
        account: REPLAYBOARD
        stream: REPLAYBOARD_JOBS
        consumer: tidehook-v1
        lagThreshold: '50'
