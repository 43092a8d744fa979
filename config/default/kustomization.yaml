apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: drivesync-system
labels:
  - pairs:
      app.kubernetes.io/name: drivesync
resources:
  - namespace.yaml
  - ../crd
  - ../rbac
  - operator.yaml
configurations:
  - sync-image.yaml
configMapGenerator:
  - name: drivesync-defaults
    files: [defaults.yaml]
