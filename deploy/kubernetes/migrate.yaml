# The only pod that connects as the database's owner. It also makes the two services' roles.
apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
  labels: { app: migrate }
spec:
  backoffLimit: 10
  # A Job cannot be edited, so it must be gone before the next release's is applied.
  ttlSecondsAfterFinished: 600
  template:
    metadata:
      labels: { app: migrate }
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: migrate
          image: replayboard
          args: [migrate]
          env:
            - name: POSTGRES_PASSWORD
              valueFrom: { secretKeyRef: { name: replayboard, key: POSTGRES_PASSWORD } }
            - name: DATABASE_ADDRESS
              valueFrom: { configMapKeyRef: { name: database, key: address } }
            - name: DATABASE_URL
              value: postgres://replayboard:$(POSTGRES_PASSWORD)@$(DATABASE_ADDRESS)
            - name: RUN_TICKET_DB_PASSWORD
              valueFrom: { secretKeyRef: { name: replayboard, key: RUN_TICKET_DB_PASSWORD } }
            - name: LEADERBOARD_DB_PASSWORD
              valueFrom: { secretKeyRef: { name: replayboard, key: LEADERBOARD_DB_PASSWORD } }
            - name: DASHBOARD_DB_PASSWORD
              valueFrom:
                { secretKeyRef: { name: replayboard, key: DASHBOARD_DB_PASSWORD, optional: true } }
            - name: DB_ROLE_PREFIX
              valueFrom: { configMapKeyRef: { name: database, key: rolePrefix } }
            - name: ERASURE_KEY
              valueFrom: { secretKeyRef: { name: replayboard, key: ERASURE_KEY, optional: true } }
          resources:
            requests: { cpu: 100m, memory: 128Mi }
            limits: { cpu: 1, memory: 512Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: authority, mountPath: /etc/replayboard/authority, readOnly: true }
      volumes:
        - name: authority
          configMap: { name: authority, optional: true }
