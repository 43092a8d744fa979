apiVersion: v1
kind: Namespace
metadata:
  name: drivesync-system
  labels:
    pod-security.kubernetes.io/enforce: restricted
