apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway
spec:
  replicas: 2
  selector:
    matchLabels: { app: gateway }
  template:
    metadata:
      labels: { app: gateway }
    spec:
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app: gateway }
      containers:
        - name: service
          image: replayboard
          args: [serve, gateway]
          ports:
            - { name: http, containerPort: 3000 }
          env:
            - name: NATS_GATEWAY_PASSWORD
              valueFrom: { secretKeyRef: { name: replayboard, key: NATS_GATEWAY_PASSWORD } }
            - name: NATS_SCHEME
              valueFrom: { configMapKeyRef: { name: broker, key: scheme } }
            - name: NATS_ADDRESS
              valueFrom: { configMapKeyRef: { name: broker, key: address } }
            - name: NATS_URL
              value: $(NATS_SCHEME)://gateway:$(NATS_GATEWAY_PASSWORD)@$(NATS_ADDRESS)
            - name: ADMIN_TOKEN
              valueFrom: { secretKeyRef: { name: replayboard, key: ADMIN_TOKEN, optional: true } }
            - name: ADMIN_TOKENS
              valueFrom: { secretKeyRef: { name: replayboard, key: ADMIN_TOKENS, optional: true } }
            - name: API_KEYS
              valueFrom: { secretKeyRef: { name: replayboard, key: API_KEYS, optional: true } }
            - name: RECEIPT_KEYS
              valueFrom: { secretKeyRef: { name: replayboard, key: RECEIPT_KEYS, optional: true } }
            - name: AUTH_JWKS_URL
              valueFrom: { secretKeyRef: { name: replayboard, key: AUTH_JWKS_URL, optional: true } }
            - name: AUTH_JWT_SECRET
              valueFrom:
                { secretKeyRef: { name: replayboard, key: AUTH_JWT_SECRET, optional: true } }
            - name: AUTH_ISSUER
              valueFrom: { secretKeyRef: { name: replayboard, key: AUTH_ISSUER, optional: true } }
            - name: AUTH_AUDIENCE
              valueFrom: { secretKeyRef: { name: replayboard, key: AUTH_AUDIENCE, optional: true } }
            - name: AUTH_NAME_CLAIM
              valueFrom:
                { secretKeyRef: { name: replayboard, key: AUTH_NAME_CLAIM, optional: true } }
            - name: AUTH_TEAM_CLAIM
              valueFrom:
                { secretKeyRef: { name: replayboard, key: AUTH_TEAM_CLAIM, optional: true } }
            - name: AUTH_SUBJECT_CLAIM
              valueFrom:
                { secretKeyRef: { name: replayboard, key: AUTH_SUBJECT_CLAIM, optional: true } }
            # It goes on serving for this long, while load balancers learn that it is leaving.
            - name: DRAIN_DELAY_MS
              value: '10000'
          resources:
            # Parsing one 16 MiB body can take 465 MB.
            requests: { cpu: 500m, memory: 512Mi }
            limits: { cpu: 2, memory: 2Gi }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: gateway
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: gateway }
---
apiVersion: v1
kind: Service
metadata:
  name: gateway
spec:
  selector: { app: gateway }
  ports:
    - { name: http, port: 80, targetPort: http }
