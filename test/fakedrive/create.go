package fakedrive

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// At returns the untrashed item at a slash-separated path below a folder. Of
// several with one name it takes the last to arrive.
func (it *Item) At(p string) *Item {
	return read(it, func() *Item {
		at := it
		for name := range strings.SplitSeq(p, "/") {
			if at = at.child(name, func(*Item) bool { return true }); at == nil {
				panic(fmt.Sprintf("fakedrive: %q holds no %q", it.name, p))
			}
		}
		return at
	})
}

// Mkdir returns the folder at p, making it and its parents if need be.
func (it *Item) Mkdir(p string) *Item {
	it.server.mu.Lock()
	defer it.server.mu.Unlock()
	return it.mkdir(p)
}

// Write uploads a file, or a new version of the one that is there. Like every
// method that takes a path, it makes the folders on the way.
func (it *Item) Write(p, data string) *Item { return it.put(p, uploaded, textContent(data)) }

// Generate is Write for size bytes that take no memory. They depend on the seed.
func (it *Item) Generate(p string, size int64, seed uint64) *Item {
	return it.put(p, uploaded, generatedContent(size, seed))
}

// WriteDoc makes or edits a Google Doc, Sheet, Slides, Drawing or Form.
func (it *Item) WriteDoc(p string, kind Kind, text string) *Item {
	return it.put(p, kind, textContent(text))
}

// Add uploads a new file, even beside another of the same name.
func (it *Item) Add(p, data string) *Item {
	return it.add(p, uploaded, func(file *Item) { file.content = textContent(data) })
}

// AddFolder makes a new folder, even beside another of the same name.
func (it *Item) AddFolder(p string) *Item { return it.add(p, folder, func(*Item) {}) }

// AddShortcut makes a shortcut. Delete or Unshare the target to leave it dangling.
func (it *Item) AddShortcut(p string, target *Item) *Item {
	return it.add(p, shortcut, func(link *Item) { link.target = target })
}

// AddPhoto uploads a Google Photos item, whose checksum in Drive is wrong.
func (it *Item) AddPhoto(p, data string) *Item {
	return it.add(p, uploaded, func(file *Item) { file.content, file.photo = textContent(data), true })
}

func (it *Item) add(p string, kind Kind, fill func(*Item)) *Item {
	it.server.mu.Lock()
	defer it.server.mu.Unlock()
	dir, name := path.Split(p)
	added := it.mkdir(dir).newChild(name, kind)
	fill(added)
	return added
}

func (it *Item) put(p string, kind Kind, data content) *Item {
	it.server.mu.Lock()
	defer it.server.mu.Unlock()
	dir, name := path.Split(p)
	parent := it.mkdir(dir)
	file := parent.child(name, func(child *Item) bool { return child.kind == kind })
	if file == nil {
		file = parent.newChild(name, kind)
		file.content = data
		return file
	}
	file.change(func() { file.content, file.modified = data, it.server.tick() })
	return file
}

func (it *Item) mkdir(p string) *Item {
	at := it
	for name := range strings.FieldsFuncSeq(p, func(r rune) bool { return r == '/' }) {
		next := at.child(name, (*Item).IsFolder)
		if next == nil {
			next = at.newChild(name, folder)
		}
		at = next
	}
	return at
}

func (it *Item) child(name string, fits func(*Item) bool) *Item {
	for _, child := range slices.Backward(it.children) {
		if child.name == name && !child.trashed && fits(child) {
			return child
		}
	}
	return nil
}

func (it *Item) newChild(name string, kind Kind) *Item {
	if it.kind != folder {
		panic(fmt.Sprintf("fakedrive: %q is not a folder", it.name))
	}
	child := it.server.newItem(name, kind, itemIDPrefix)
	child.parent = it
	it.children = append(it.children, child)
	child.record()
	return child
}
