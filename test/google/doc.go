// Package google checks, against the real Google, what the rest of the tests
// take on trust from the stand-in. It only reads, and runs only with the build
// tag "google"; docs/testing.md says how.
package google
