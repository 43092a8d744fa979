# Makes an overlay's `images:` entry change the sync pods' image too. Kustomize
# cannot rewrite part of an argument, so the name travels in an annotation.
images:
  - kind: Deployment
    path: spec/template/metadata/annotations/drivesync.io\/sync-image
