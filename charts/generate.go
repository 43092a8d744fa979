// Package charts holds the Helm chart. A chart cannot read outside its own
// directory, so it gets copies of what it shares with the Kustomize base.
package charts

//go:generate cp ../config/crd/drivesync.io_drivesyncs.yaml drivesync/generated/crd.yaml
//go:generate cp ../config/rbac/role.yaml ../config/rbac/leader-election.yaml ../config/rbac/view.yaml ../config/rbac/edit.yaml drivesync/generated/
//go:generate cp ../config/monitoring/rules.yaml ../config/monitoring/dashboard.json drivesync/generated/
