apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "drivesync.name" . }}-defaults
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "drivesync.labels" . | nindent 4 }}
data:
  defaults.yaml: | {{- include "drivesync.defaults" . | nindent 4 }}
