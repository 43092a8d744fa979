# Frozen: every later version must store this unchanged and read it back. Add a
# new file for new fields.
apiVersion: drivesync.io/v1alpha1
kind: DriveSync
metadata:
  name: school-site
  annotations:
    drivesync.io/sync-requested: "2026-12-25T11:00:00Z"
    drivesync.io/approve-plan: 3f9a1c07
spec:
  schedule: "*/15 6-22 * * 1-5"
  timeZone: Europe/Berlin
  suspend: true
  timeout: 1h30m0s
  source:
    folder: https://drive.google.com/drive/folders/1AbCdEfGhIjKlMnOpQrStUvWxYz012345
    path: Website/Public
    include: ["*.{html,css,md}", "img/**"]
    exclude: ["drafts/**"]
    googleDocs: Export
    exportFormats: [md, csv]
    shortcuts: Follow
    fullListingInterval: 6h0m0s
  destination:
    claimName: content
    path: site
    create: {size: 5Gi, storageClassName: local-path, accessModes: [ReadWriteOnce]}
    prune: false
    trashRetention: 72h0m0s
    manifest: files.json
  credentials:
    externalSecret:
      secretStoreRef: {name: vault-kv, kind: ClusterSecretStore}
      key: school-site
      property: rclone_conf
      refreshInterval: 5m0s
    rcloneRemote: gdrive
    impersonate: webmaster@example.com
    expiry: {warnBefore: 72h0m0s, assumedLifetime: 168h0m0s}
  guards: {maxDelete: 10%, minFiles: 5, requiredFiles: [index.html], minFreeSpace: 500Mi}
  notify:
    - urlSecretRef: {name: hooks, key: purge}
      events: [Changed, Succeeded, TokenExpiring]
  network:
    bandwidthLimit: 10M
    proxy: {url: "http://proxy.example.com:3128", noProxy: ".svc,10.0.0.0/8"}
    caBundle: {name: corporate-ca, key: ca.crt}
  pod:
    labels: {team: web}
    annotations: {example.com/owner: web}
    resources:
      requests: {cpu: 100m, memory: 128Mi, ephemeral-storage: 50Mi}
      limits: {cpu: "2", memory: 1Gi, ephemeral-storage: 100Mi}
    securityContext: {runAsUser: 1000, runAsGroup: 1000, fsGroup: 1000}
    nodeSelector: {pool: batch}
    tolerations: [{key: batch, operator: Exists, effect: NoSchedule}]
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
            - matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [a, b]}]
    priorityClassName: low
    serviceAccountName: mirror
    imagePullSecrets: [{name: registry}]
    dnsPolicy: None
    dnsConfig: {nameservers: [10.0.0.10], searches: [example.com], options: [{name: ndots, value: "2"}]}
status:
  observedGeneration: 1
  conditions:
    - type: Suspended
      status: "True"
      reason: Suspended
      message: Only requested runs start.
      observedGeneration: 1
      lastTransitionTime: "2026-12-25T11:05:00Z"
    - type: TokenExpiring
      status: "True"
      reason: TokenExpiring
      message: The token ends on 2026-12-26.
      observedGeneration: 1
      lastTransitionTime: "2026-12-23T09:00:00Z"
  cronJobName: school-site-6b1f0c2e
  lastRun:
    job: school-site-6b1f0c2e-91d4a7b3
    pod: school-site-6b1f0c2e-91d4a7b3-x7k2p
    startedAt: "2026-12-25T11:00:01Z"
    finishedAt: "2026-12-25T11:00:04Z"
    settings: 5c0e9a1b7d3f2468
    outcome: Blocked
    reason: DeleteLimitExceeded
    message: 40 files would be deleted, over the limit of 12. Nothing was changed.
    plan: 3f9a1c07
    files: 120
    bytes: 4200000
    skipped: 2
    stale: 1
    added: 1
    updated: 1
    moved: 3
    deleted: 40
    examples: {added: [new.html], updated: [index.html], deleted: [img/a.png], skipped: [Sign-up form]}
  mirror: {files: 120, bytes: 4200000, skipped: 2, stale: 1}
  lastSuccessTime: "2026-12-25T10:45:03Z"
  nextRunTime: "2026-12-25T11:15:00Z"
  overdueTime: "2026-12-25T11:31:00Z"
  token:
    fingerprint: 8d41c7e09a52
    firstSeenAt: "2026-12-19T09:00:05Z"
    expiresAt: "2026-12-26T09:00:00Z"
    expirySource: Google
    lastAcceptedAt: "2026-12-25T11:00:04Z"
    warnedAt: "2026-12-23T09:00:00Z"
  lastHandledRequest: "2026-12-25T11:00:00Z"
  lastHandledApproval: 3f9a1c07
  operator:
    appliedCronJob: 0a1b2c3d4e5f6071
    appliedExternalSecret: 1b2c3d4e5f607182
    runOwed: true
    refresh: {key: 2c3d4e5f60718293, requestedAt: "2026-12-25T11:00:00Z", previousVersion: 1-abc}
    lastStart: {job: school-site-6b1f0c2e-91d4a7b3, sequence: 7, time: "2026-12-25T11:00:01Z", generation: 1, settings: 5c0e9a1b7d3f2468, reported: true}
