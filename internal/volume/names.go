package volume

import (
	"errors"
	"iter"
	"os"
	"regexp"
	"slices"
	"strings"
	"syscall"
)

// FoldsCase reports whether the filesystem takes "A" and "a" for one name.
func (v *Volume) FoldsCase() bool {
	if v.root == nil {
		return false
	}
	_, err := v.root.Lstat(strings.ToUpper(lockFile))
	return err == nil
}

// portable matches names that every filesystem takes.
var portable = regexp.MustCompile(`^[\w. -]{0,99}[\w-]$`)

// badName holds the ways in which filesystems refuse a name. SMB and exFAT say
// that it does not exist.
var badName = []syscall.Errno{syscall.EINVAL, syscall.EILSEQ, syscall.ENAMETOOLONG, syscall.ENOENT}

// Unwritable returns those of names that the filesystem refuses, as some do for
// ":" or "?". It finds out by creating them out of readers' sight.
func (v *Volume) Unwritable(names iter.Seq[string]) map[string]bool {
	refused := map[string]bool{}
	for name := range names {
		if portable.MatchString(name) || v.root.MkdirAll(stagingDir, privateDir) != nil {
			continue
		}
		path := stagingDir + "/" + name
		file, err := v.root.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, privateFile)
		if err == nil {
			_ = errors.Join(file.Close(), v.root.Remove(path)) // Else Sweep removes it.
		} else if errno, ok := errors.AsType[syscall.Errno](err); ok && slices.Contains(badName, errno) {
			refused[name] = true
		}
	}
	return refused
}
