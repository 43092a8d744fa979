// Package tools finds the checkout, and the programs that
// hack/install-tools.sh has put in it.
package tools

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// Root is the checkout's top directory.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Dir(filepath.Dir(filepath.Dir(file)))
}

// Dir holds all that is installed: programs in bin, whole packages in
// conda/NAME and debian/NAME, and other projects' CRDs in files/NAME.
func Dir() string { return filepath.Join(Root(), ".cache", "tools") }

// Bin is the directory of the installed programs.
func Bin() string { return filepath.Join(Dir(), "bin") }

// Path finds an installed program. It never looks on PATH, where the version
// could be any.
func Path(name string) (string, error) {
	path := filepath.Join(Bin(), name)
	if _, err := os.Stat(path); err != nil {
		return "", fmt.Errorf("%s is not installed; run `make tools`: %w", name, err)
	}
	return path, nil
}
