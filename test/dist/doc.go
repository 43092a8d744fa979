// Package dist tests that the main job runs from each thing that a release
// hands out, away from the checkout. The tests have the build tag "dist"; run
// them with `make test-dist`.
package dist
