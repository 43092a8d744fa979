# Scrape the operator with honor_labels, so that `namespace` is the DriveSync's.
# Every expression aggregates, so that an alert does not name the operator's pod.
# Each alert has a section in docs/alerts.md.
groups:
  - name: drivesync
    rules:
      - alert: DriveSyncTokenExpiring
        expr: |
          max by (namespace, name) (drivesync_token_expiry_timestamp_seconds)
          and max by (namespace, name) (drivesync_token_warning_timestamp_seconds) <= time()
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: >-
            The Google token of DriveSync {{ $labels.namespace }}/{{ $labels.name }} is good only until {{ $value | humanizeTimestamp }}.
            Store a new one, then run: kubectl -n {{ $labels.namespace }} annotate drivesync {{ $labels.name }} --overwrite drivesync.io/sync-requested="$(date +%s)"

      # From the last run, since a suspended DriveSync has no readiness.
      - alert: DriveSyncTokenRejected
        expr: max by (namespace, name) (drivesync_last_run_info{reason="TokenRejected"})
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: >-
            Google rejects the token of DriveSync {{ $labels.namespace }}/{{ $labels.name }}, so nothing syncs.
            See where to store a new one: kubectl -n {{ $labels.namespace }} describe drivesync {{ $labels.name }}

      - alert: DriveSyncBlocked
        expr: |
          max by (namespace, name, reason) (drivesync_last_run_info{outcome="Blocked"})
          unless on (namespace, name) drivesync_suspended == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: >-
            A guard ({{ $labels.reason }}) stops DriveSync {{ $labels.namespace }}/{{ $labels.name }}; its files are untouched.
            Mend the Drive folder or approve the plan: kubectl -n {{ $labels.namespace }} describe drivesync {{ $labels.name }}

      # Without `reason`, or a failure that keeps changing its reason would
      # restart the clock each time and never fire.
      - alert: DriveSyncFailing
        expr: |
          max by (namespace, name) (drivesync_ready{reason!~"Overdue|Syncing"}) == 0
          unless on (namespace, name) drivesync_last_run_info{outcome="Blocked"}
          unless on (namespace, name) drivesync_last_run_info{reason="TokenRejected"}
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: >-
            DriveSync {{ $labels.namespace }}/{{ $labels.name }} has been failing for 30 minutes.
            See why, and what to do: kubectl -n {{ $labels.namespace }} describe drivesync {{ $labels.name }}

      - alert: DriveSyncOverdue
        expr: max by (namespace, name) (drivesync_ready{reason="Overdue"}) == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: >-
            DriveSync {{ $labels.namespace }}/{{ $labels.name }} has missed two scheduled runs.
            Find what holds them up: kubectl -n {{ $labels.namespace }} get cronjobs,jobs,pods -l app.kubernetes.io/name=drivesync

      - alert: DriveSyncStaleCopies
        expr: |
          max by (namespace, name) (drivesync_stale_files) > 0
          unless on (namespace, name) drivesync_suspended == 1
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: >-
            DriveSync {{ $labels.namespace }}/{{ $labels.name }} cannot refresh {{ $value }} of its files and keeps the old copies.
            See which: kubectl -n {{ $labels.namespace }} describe drivesync {{ $labels.name }}

      - alert: DriveSyncOperatorAbsent
        expr: absent(drivesync_operator_info)
        for: 10m
        labels:
          severity: critical
        annotations:
          summary: >-
            The DriveSync operator is down or not scraped. Scheduled syncs go on, but no other DriveSync alert can fire.
            Look at its pod: kubectl get pods -A -l app.kubernetes.io/name=drivesync,app.kubernetes.io/component=operator
