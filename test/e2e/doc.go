// Package e2e tests DriveSync as it is installed: the Dockerfile's image and
// the Helm chart on a real cluster, with only Google replaced by a stand-in.
// The tests have the build tag "e2e"; run them with `make e2e`.
//
// A test starts with newScene, which gives it a namespace and a Drive of its own.
package e2e
