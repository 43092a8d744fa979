apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [drivesync.io_drivesyncs.yaml]
# Pruning the CRD would delete every DriveSync.
commonAnnotations:
  kustomize.toolkit.fluxcd.io/prune: disabled
  argocd.argoproj.io/sync-options: Delete=false,Prune=false
