apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: drivesync-view
  labels:
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
  - apiGroups: [drivesync.io]
    resources: [drivesyncs, drivesyncs/status]
    verbs: [get, list, watch]
