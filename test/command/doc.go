// Package command tests the built drivesync program from outside: arguments
// in; exit code, result, log and files out; and the stand-in Drive between.
package command
