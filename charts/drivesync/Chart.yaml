apiVersion: v2
name: drivesync
description: Keeps a Kubernetes volume equal to a Google Drive folder
type: application
version: 0.1.0
appVersion: dev
# A Job's podFailurePolicy is stable from 1.31.
kubeVersion: ">=1.31.0-0"
keywords: [google-drive, sync, operator]
annotations:
  artifacthub.io/license: Apache-2.0
  artifacthub.io/operator: "true"
