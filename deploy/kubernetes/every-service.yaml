# A patch: what the four Deployments have in common.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: every-service
spec:
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  template:
    metadata:
      annotations:
        prometheus.io/scrape: 'true'
        prometheus.io/port: '9464'
    spec:
      # DRAIN_DELAY_MS, then up to 15 s for the work in hand.
      terminationGracePeriodSeconds: 30
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: service
          envFrom:
            - configMapRef: { name: settings }
          ports:
            - { name: probes, containerPort: 9464 }
          # A leaderboard can be too busy to answer while it loads its ranks.
          startupProbe:
            httpGet: { path: /live, port: probes }
            periodSeconds: 2
            failureThreshold: 150
          # Depends on nothing else, so an outage of Postgres or NATS restarts no pod.
          livenessProbe:
            httpGet: { path: /live, port: probes }
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /ready, port: probes }
            periodSeconds: 2
            timeoutSeconds: 2
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          # A private CA for Postgres or NATS, if you make that ConfigMap.
          volumeMounts:
            - { name: authority, mountPath: /etc/replayboard/authority, readOnly: true }
      volumes:
        - name: authority
          configMap: { name: authority, optional: true }
