# A folder shared with a service account, mirrored to a new claim.
#   kubectl create secret generic drive-key --from-file=key.json
apiVersion: drivesync.io/v1alpha1
kind: DriveSync
metadata:
  name: handouts
spec:
  source:
    folder: https://drive.google.com/drive/folders/1AbCdEfGhIjKlMnOpQrStUvWxYz012345
  destination:
    claimName: handouts
    create:
      size: 1Gi
  credentials:
    secretRef:
      name: drive-key
