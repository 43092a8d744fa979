{{/* Short enough for the longest suffix, "-leader-election". */}}
{{- define "drivesync.name" -}}
{{- $name := ternary .Release.Name (printf "%s-drivesync" .Release.Name) (contains "drivesync" .Release.Name) -}}
{{- $name | trunc 47 | trimSuffix "-" -}}
{{- end }}

{{- define "drivesync.selector" -}}
app.kubernetes.io/name: drivesync
app.kubernetes.io/component: operator
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "drivesync.labels" -}}
{{ include "drivesync.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | replace "+" "_" | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* The chart's labels over the user's. Takes (list $ labels). */}}
{{- define "drivesync.labelsWith" -}}
{{- merge (include "drivesync.labels" (first .) | fromYaml) (last . | default dict) | toYaml -}}
{{- end }}

{{- define "drivesync.image" -}}
{{- with .Values.image -}}
{{ .repository }}{{ if .digest }}@{{ .digest }}{{ else }}:{{ .tag | default $.Chart.AppVersion }}{{ end }}
{{- end -}}
{{- end }}

{{/* The operator's --defaults file. */}}
{{- define "drivesync.defaults" -}}
{{- $pod := deepCopy (.Values.defaults.pod | default dict) -}}
{{- if and .Values.imagePullSecrets (not (hasKey $pod "imagePullSecrets")) -}}
{{- $_ := set $pod "imagePullSecrets" .Values.imagePullSecrets -}}
{{- end -}}
{{- dict "pod" $pod "network" (.Values.defaults.network | default dict) | toYaml -}}
{{- end }}

{{/* A role with the rules of a generated file, bound to the operator. With no namespace it is cluster-wide. */}}
{{- define "drivesync.grant" -}}
{{- $kind := ternary "ClusterRole" "Role" (empty .namespace) -}}
{{- $name := printf "%s-%s" (include "drivesync.name" .root) .suffix -}}
{{- $metadata := dict "name" $name "labels" (include "drivesync.labels" .root | fromYaml) -}}
{{- with .namespace }}{{ $_ := set $metadata "namespace" . }}{{ end -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata: {{- toYaml $metadata | nindent 2 }}
rules: {{- (.root.Files.Get .file | fromYaml).rules | toYaml | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata: {{- toYaml $metadata | nindent 2 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ $kind }}
  name: {{ $name }}
subjects:
  - kind: ServiceAccount
    name: {{ include "drivesync.name" .root }}-operator
    namespace: {{ .root.Release.Namespace | quote }}
{{- end }}
