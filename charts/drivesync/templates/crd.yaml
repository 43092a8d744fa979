{{- /* A template, since Helm never upgrades crds/. Kept, since deleting it would delete every DriveSync. */}}
{{- if .Values.crds.install }}
{{- $crd := .Files.Get "generated/crd.yaml" | fromYaml }}
{{- $keep := dict "helm.sh/resource-policy" "keep" "argocd.argoproj.io/sync-options" "Delete=false,Prune=false" }}
{{- merge $crd (dict "metadata" (dict "annotations" $keep)) | toYaml }}
{{- end }}
