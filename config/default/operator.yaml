apiVersion: apps/v1
kind: Deployment
metadata:
  name: drivesync-operator
  labels:
    app.kubernetes.io/component: operator
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: drivesync
      app.kubernetes.io/component: operator
  template:
    metadata:
      labels:
        app.kubernetes.io/name: drivesync
        app.kubernetes.io/component: operator
      annotations:
        drivesync.io/sync-image: localhost/drivesync:dev
    spec:
      serviceAccountName: drivesync-operator
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: operator
          image: localhost/drivesync:dev
          imagePullPolicy: IfNotPresent
          command: [/drivesync-operator]
          args:
            - --sync-image=$(SYNC_IMAGE)
            - --sync-image-pull-policy=IfNotPresent
            - --defaults=/etc/drivesync/defaults.yaml
            - --leader-elect
            - --zap-log-level=info
          env:
            - name: SYNC_IMAGE
              valueFrom:
                fieldRef:
                  fieldPath: metadata.annotations['drivesync.io/sync-image']
          ports:
            - {name: metrics, containerPort: 8080}
            - {name: health, containerPort: 8081}
          livenessProbe:
            httpGet: {path: /healthz, port: health}
            periodSeconds: 20
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: health}
            periodSeconds: 5
            timeoutSeconds: 5
          resources:
            requests: {cpu: 10m, memory: 64Mi}
            limits: {memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: defaults, mountPath: /etc/drivesync, readOnly: true}
      volumes:
        - name: defaults
          configMap:
            name: drivesync-defaults
---
apiVersion: v1
kind: Service
metadata:
  name: drivesync-metrics
  labels:
    app.kubernetes.io/component: operator
spec:
  selector:
    app.kubernetes.io/name: drivesync
    app.kubernetes.io/component: operator
  ports:
    - {name: metrics, port: 8080, targetPort: metrics}
