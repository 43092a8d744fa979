{{- if .Values.monitoring.serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "drivesync.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "drivesync.labelsWith" (list . .Values.monitoring.serviceMonitor.labels) | nindent 4 }}
spec:
  selector:
    matchLabels: {{- include "drivesync.selector" . | nindent 6 }}
  endpoints:
    - port: metrics
      interval: {{ .Values.monitoring.serviceMonitor.interval }}
      # Or every alert would name the operator's namespace, not the DriveSync's.
      honorLabels: true
{{- end }}
{{- if .Values.monitoring.prometheusRule.enabled }}
{{- $rules := .Files.Get "generated/rules.yaml" }}
{{- with .Values.monitoring.prometheusRule.runbookURL }}
{{- $rules = replace "https://github.com/drivesync-io/drivesync/blob/main/docs/alerts.md" . $rules }}
{{- end }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ include "drivesync.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "drivesync.labelsWith" (list . .Values.monitoring.prometheusRule.labels) | nindent 4 }}
spec: {{- fromYaml $rules | toYaml | nindent 2 }}
{{- end }}
{{- if .Values.monitoring.dashboard.enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "drivesync.name" . }}-dashboard
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "drivesync.labelsWith" (list . .Values.monitoring.dashboard.labels) | nindent 4 }}
data:
  drivesync.json: | {{- .Files.Get "generated/dashboard.json" | trim | nindent 4 }}
{{- end }}
