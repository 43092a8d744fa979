# One image serves the operator and every sync pod.
image:
  repository: localhost/drivesync
  # Empty means the chart's appVersion.
  tag: ""
  # sha256:…; takes the place of the tag.
  digest: ""
  pullPolicy: IfNotPresent

# [{name: …}], for the operator and, unless defaults.pod.imagePullSecrets is
# set, for sync pods. A pod can only use a Secret in its own namespace.
imagePullSecrets: []

# Serve this namespace alone, with Roles in place of ClusterRoles.
watchNamespace: ""

# What a DriveSync gets where its own spec.pod and spec.network say nothing.
defaults:
  pod: {}
  network: {}

crds:
  # The CRD upgrades with the chart, and stays when the chart is uninstalled.
  # Only one release in a cluster can install it.
  install: true

rbac:
  # Let the built-in view, edit and admin roles cover DriveSyncs. Whoever may
  # create one can use its namespace's Secrets. Not used with watchNamespace.
  aggregate: true

monitoring:
  # These two need the Prometheus Operator's CRDs.
  serviceMonitor:
    enabled: false
    labels: {}
    interval: 30s
  prometheusRule:
    enabled: false
    labels: {}
    # Where your copy of docs/alerts.md is served. Set, it gives each alert a runbook_url.
    runbookURL: ""
  # A ConfigMap for Grafana's dashboard sidecar.
  dashboard:
    enabled: false
    labels:
      grafana_dashboard: "1"

# The rest is the operator's own pod. One replica leads and the others wait.
replicas: 1
logLevel: info
resources:
  requests:
    cpu: 10m
    memory: 64Mi
  limits:
    memory: 512Mi
podLabels: {}
podAnnotations: {}
podSecurityContext:
  runAsNonRoot: true
  seccompProfile:
    type: RuntimeDefault
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ""
