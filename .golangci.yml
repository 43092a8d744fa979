version: "2"

run:
  timeout: 20m

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - exhaustive
    - gocheckcompilerdirectives
    - gocritic
    - godox
    - intrange
    - misspell
    - nilerr
    - noctx
    - nolintlint
    - predeclared
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    exhaustive:
      default-signifies-exhaustive: true
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      rules:
        api:
          files: ["**/api/**", "!$test"]
          deny:
            - pkg: github.com/drivesync-io/drivesync/internal
              desc: others import the API, so it stands alone
        command:
          files:
            - "**/cmd/drivesync/**"
            - "**/internal/{credentials,login,mirror,notify,plan,report,result,settings,source,transfer,tree,volume}/**"
          deny:
            - {pkg: k8s.io, desc: the sync command knows nothing of Kubernetes}
            - {pkg: sigs.k8s.io, desc: the sync command knows nothing of Kubernetes}
            - {pkg: github.com/drivesync-io/drivesync/api, desc: the sync command knows nothing of Kubernetes}
            - {pkg: github.com/drivesync-io/drivesync/internal/controller, desc: the two halves share only settings and result}
            - {pkg: github.com/drivesync-io/drivesync/internal/health, desc: the two halves share only settings and result}
            - {pkg: github.com/drivesync-io/drivesync/internal/metrics, desc: the two halves share only settings and result}
            - {pkg: github.com/drivesync-io/drivesync/internal/plugin, desc: the two halves share only settings and result}
            - {pkg: github.com/drivesync-io/drivesync/internal/workload, desc: the two halves share only settings and result}
        operator:
          files:
            - "**/api/**"
            - "**/cmd/{drivesync-operator,kubectl-drivesync}/**"
            - "**/internal/{controller,health,metrics,plugin,result,settings,workload}/**"
          deny:
            - {pkg: github.com/rclone/rclone, desc: only the sync command transfers files}
            - {pkg: google.golang.org/api, desc: only the sync command talks to Google}
            - {pkg: github.com/drivesync-io/drivesync/internal/credentials, desc: the two halves share only settings and result}
            - {pkg: github.com/drivesync-io/drivesync/internal/login, desc: the two halves share only settings and result}
            - {pkg: github.com/drivesync-io/drivesync/internal/mirror, desc: the two halves share only settings and result}
            - {pkg: github.com/drivesync-io/drivesync/internal/notify, desc: the two halves share only settings and result}
            - {pkg: github.com/drivesync-io/drivesync/internal/plan, desc: the two halves share only settings and result}
            - {pkg: github.com/drivesync-io/drivesync/internal/report, desc: the two halves share only settings and result}
            - {pkg: github.com/drivesync-io/drivesync/internal/source, desc: the two halves share only settings and result}
            - {pkg: github.com/drivesync-io/drivesync/internal/transfer, desc: the two halves share only settings and result}
            - {pkg: github.com/drivesync-io/drivesync/internal/tree, desc: the two halves share only settings and result}
            - {pkg: github.com/drivesync-io/drivesync/internal/volume, desc: the two halves share only settings and result}
        pure:
          files: ["**/internal/{health,plan,workload}/*.go"]
          deny:
            - {pkg: os$, desc: decisions do no I/O}
            - {pkg: net/http, desc: decisions do no I/O}
            - {pkg: sigs.k8s.io/controller-runtime/pkg/client$, desc: decisions do no I/O}
        product:
          files: ["**/api/**", "**/cmd/{drivesync,drivesync-operator,kubectl-drivesync}/**", "**/internal/**", "!$test"]
          deny:
            - {pkg: github.com/drivesync-io/drivesync/test, desc: the product holds nothing that is only for tests}
  exclusions:
    presets: [std-error-handling]
    rules:
      # A test's helper may well get the same argument from every test.
      - {path: _test\.go, linters: [unparam]}

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/drivesync-io/drivesync]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
