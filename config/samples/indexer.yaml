# Docs as Markdown for a search index: hourly in office hours, with a list of
# the files and a call to the indexer after each change.
apiVersion: drivesync.io/v1alpha1
kind: DriveSync
metadata:
  name: handbook
spec:
  schedule: "0 8-18 * * 1-5"
  timeZone: Europe/Berlin
  source:
    folder: https://drive.google.com/drive/folders/1AbCdEfGhIjKlMnOpQrStUvWxYz012345
    exportFormats: [md, csv]
  destination:
    claimName: corpus
    path: handbook
    manifest: files.json
  credentials:
    secretRef:
      name: drive-key
  notify:
    - urlSecretRef: {name: indexer-hook, key: url}
      events: [Changed]
