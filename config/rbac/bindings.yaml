apiVersion: v1
kind: ServiceAccount
metadata:
  name: drivesync-operator
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: drivesync-operator
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: drivesync-operator}
subjects:
  - {kind: ServiceAccount, name: drivesync-operator}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: drivesync-leader-election
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: drivesync-leader-election}
subjects:
  - {kind: ServiceAccount, name: drivesync-operator}
