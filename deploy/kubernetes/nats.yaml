apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: nats
spec:
  serviceName: nats
  replicas: 3
  # No node is ready until two have elected a leader.
  podManagementPolicy: Parallel
  selector:
    matchLabels: { app: nats }
  template:
    metadata:
      labels: { app: nats }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app: nats }
      containers:
        - name: nats
          image: nats:2.11-alpine
          args: [nats-server, --config, /etc/replayboard/cluster.conf]
          ports:
            - { name: clients, containerPort: 4222 }
            - { name: routes, containerPort: 6222 }
            - { name: monitor, containerPort: 8222 }
          env:
            - name: SERVER_NAME
              valueFrom: { fieldRef: { fieldPath: metadata.name } }
            - name: NATS_GATEWAY_PASSWORD
              valueFrom: { secretKeyRef: { name: replayboard, key: NATS_GATEWAY_PASSWORD } }
            - name: NATS_RUN_TICKET_PASSWORD
              valueFrom: { secretKeyRef: { name: replayboard, key: NATS_RUN_TICKET_PASSWORD } }
            - name: NATS_REPLAY_VERIFIER_PASSWORD
              valueFrom: { secretKeyRef: { name: replayboard, key: NATS_REPLAY_VERIFIER_PASSWORD } }
            - name: NATS_LEADERBOARD_PASSWORD
              valueFrom: { secretKeyRef: { name: replayboard, key: NATS_LEADERBOARD_PASSWORD } }
            - name: NATS_FEED_PASSWORD
              valueFrom: { secretKeyRef: { name: replayboard, key: NATS_FEED_PASSWORD } }
            - name: NATS_ROUTE_PASSWORD
              valueFrom: { secretKeyRef: { name: replayboard, key: NATS_ROUTE_PASSWORD } }
            # NATS parses a variable as configuration. The inner quotes keep one like 12e3 a string.
            - { name: GATEWAY_PASSWORD, value: '"$(NATS_GATEWAY_PASSWORD)"' }
            - { name: RUN_TICKET_PASSWORD, value: '"$(NATS_RUN_TICKET_PASSWORD)"' }
            - { name: REPLAY_VERIFIER_PASSWORD, value: '"$(NATS_REPLAY_VERIFIER_PASSWORD)"' }
            - { name: LEADERBOARD_PASSWORD, value: '"$(NATS_LEADERBOARD_PASSWORD)"' }
            - { name: FEED_PASSWORD, value: '"$(NATS_FEED_PASSWORD)"' }
            - { name: ROUTE_PASSWORD, value: '"$(NATS_ROUTE_PASSWORD)"' }
            - name: ROUTES
              value: >-
                ["nats://route:$(NATS_ROUTE_PASSWORD)@nats-0.nats:6222",
                "nats://route:$(NATS_ROUTE_PASSWORD)@nats-1.nats:6222",
                "nats://route:$(NATS_ROUTE_PASSWORD)@nats-2.nats:6222"]
          volumeMounts:
            - { name: config, mountPath: /etc/replayboard, readOnly: true }
            - { name: store, mountPath: /data }
          startupProbe:
            httpGet: { path: /healthz, port: monitor }
            periodSeconds: 5
            failureThreshold: 120
          livenessProbe:
            httpGet: { path: '/healthz?js-enabled-only=true', port: monitor }
            timeoutSeconds: 5
          readinessProbe:
            httpGet: { path: '/healthz?js-server-only=true', port: monitor }
            timeoutSeconds: 5
          resources:
            requests: { cpu: 250m, memory: 256Mi }
            limits: { cpu: 2, memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
      volumes:
        - name: config
          configMap: { name: nats }
  volumeClaimTemplates:
    - metadata:
        name: store
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: { storage: 10Gi }
---
apiVersion: v1
kind: Service
metadata:
  name: nats
spec:
  clusterIP: None
  # The nodes must find each other in order to become ready.
  publishNotReadyAddresses: true
  selector: { app: nats }
  ports:
    - { name: clients, port: 4222 }
    - { name: routes, port: 6222 }
    - { name: monitor, port: 8222 }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: nats
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: nats }
