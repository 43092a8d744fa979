# Whoever may create a DriveSync can use its namespace's Secrets, which the
# built-in edit role can already read.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: drivesync-edit
  labels:
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
rules:
  - apiGroups: [drivesync.io]
    resources: [drivesyncs]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
