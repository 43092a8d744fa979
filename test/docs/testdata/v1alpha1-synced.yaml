# Frozen: what the first release's operator wrote in the lab, after a requested
# run. Only managedFields and resourceVersion are left out.
apiVersion: drivesync.io/v1alpha1
kind: DriveSync
metadata:
  annotations:
    drivesync.io/sync-requested: THECI3PVUEHWVMR7UZGWRD4LLF
  creationTimestamp: "2026-12-25T14:35:14Z"
  generation: 2
  name: school-site
  namespace: capture-zj5vm
  uid: 2ae99eff-f0fd-4a39-bacb-0d43a51e6cc1
spec:
  credentials:
    expiry:
      warnBefore: 48h0m0s
    externalSecret:
      key: capture-zj5vm
      property: rclone_conf
      refreshInterval: 10m0s
      secretStoreRef:
        kind: ClusterSecretStore
        name: vault-kv
  destination:
    claimName: content
    manifest: files.json
    path: site
    prune: true
    trashRetention: 168h0m0s
  guards:
    maxDelete: 50%
    minFiles: 1
    minFreeSpace: 0
    requiredFiles:
    - index.html
  network:
    caBundle:
      key: ca.crt
      name: drive-ca
    proxy:
      noProxy: 10.88.0.1
      url: http://10.88.0.1:34627
  schedule: 17 3 * * *
  source:
    exclude:
    - drafts/**
    exportFormats:
    - md
    - csv
    folder: https://drive.google.com/drive/folders/1a4ayc_80_OGda4BO_1o_V0etpOqiLx1J
    fullListingInterval: 1h0m0s
    googleDocs: Export
    shortcuts: Skip
  timeZone: Europe/Berlin
  timeout: 1h0m0s
status:
  conditions:
  - lastTransitionTime: "2026-12-25T14:35:20Z"
    message: The volume matches Drive as of the last sync.
    observedGeneration: 2
    reason: Synced
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-25T14:35:20Z"
    message: 'The token ends at 2026-12-26T14:35:13Z, according to Google. Make a
      new one with `drivesync login`, put it in property rclone_conf of key capture-zj5vm
      in ClusterSecretStore vault-kv, then: kubectl -n capture-zj5vm annotate drivesync
      school-site --overwrite drivesync.io/sync-requested="$(date +%s)"'
    observedGeneration: 2
    reason: TokenExpiring
    status: "True"
    type: TokenExpiring
  - lastTransitionTime: "2026-12-25T14:35:20Z"
    message: No Drive item is skipped.
    observedGeneration: 2
    reason: Complete
    status: "False"
    type: Incomplete
  cronJobName: school-site-4e67be40
  lastHandledRequest: THECI3PVUEHWVMR7UZGWRD4LLF
  lastRun:
    added: 1
    bytes: 10
    deleted: 0
    examples:
      added:
      - news.html
      updated:
      - index.html
    files: 2
    finishedAt: "2026-12-25T14:35:23Z"
    job: school-site-4e67be40-958432cf
    message: 'The mirror has 2 files (10 B): 1 added, 1 updated.'
    moved: 0
    outcome: Synced
    pod: school-site-4e67be40-958432cf-hx5m8
    settings: ca67eb1566f36e9f
    skipped: 0
    stale: 0
    startedAt: "2026-12-25T14:35:23Z"
    updated: 1
  lastSuccessTime: "2026-12-25T14:35:23Z"
  mirror:
    bytes: 10
    files: 2
    skipped: 0
    stale: 0
  nextRunTime: "2026-12-26T02:17:00Z"
  observedGeneration: 2
  operator:
    appliedCronJob: 46936217be4d6bd2
    appliedExternalSecret: 495ab872299d1086
    lastStart:
      generation: 2
      job: school-site-4e67be40-958432cf
      reported: true
      sequence: 2
      settings: ca67eb1566f36e9f
      time: "2026-12-25T14:35:22Z"
    refresh:
      key: 52e7498a79f7f67f
      previousVersion: 1-d2c39aadb4e50160cec29fe2142eb996d98f6f1daa128215a750cdf3
      requestedAt: "2026-12-25T14:35:22Z"
  overdueTime: "2026-12-27T02:18:00Z"
  token:
    expiresAt: "2026-12-26T14:35:13Z"
    expirySource: Google
    fingerprint: 2e1d23fda9c5
    firstSeenAt: "2026-12-25T14:35:19Z"
    lastAcceptedAt: "2026-12-25T14:35:23Z"
    warnedAt: "2026-12-25T14:35:20Z"
