apiVersion: v1
kind: Service
metadata:
  name: {{ include "drivesync.name" . }}-metrics
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "drivesync.labels" . | nindent 4 }}
spec:
  selector: {{- include "drivesync.selector" . | nindent 4 }}
  ports:
    - {name: metrics, port: 8080, targetPort: metrics}
