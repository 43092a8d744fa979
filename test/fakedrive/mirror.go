package fakedrive

import (
	"io"
	"path"
	"slices"
	"strings"
)

const maxNameBytes = 255

// Compare says how a directory differs from the folder's Mirror.
func (it *Item) Compare(dir string) ([]string, error) {
	tree, err := ReadTree(dir)
	return tree.Diff(it.Mirror()), err
}

// Mirror is what a first sync of the folder with default settings should hold.
// It is worked out from DriveSync's documented rules, and shares no code with it.
func (it *Item) Mirror() Tree {
	tree := Tree{}
	it.server.mu.RLock()
	defer it.server.mu.RUnlock()
	addFolders(tree, "", []*Item{it})
	return tree
}

// addFolders adds the merged content of folders that have one name.
func addFolders(tree Tree, prefix string, twins []*Item) {
	byName := map[string][]*Item{}
	for _, twin := range twins {
		for _, child := range twin.children {
			if child.visible() && !child.inTrash() && !child.limited && child.kind != shortcut && child.kind != Form {
				byName[child.localName()] = append(byName[child.localName()], child)
			}
		}
	}
	for name, rivals := range byName {
		if len(name) > maxNameBytes {
			continue
		}
		folders := slices.DeleteFunc(slices.Clone(rivals), func(rival *Item) bool { return !rival.IsFolder() })
		files := slices.DeleteFunc(rivals, (*Item).IsFolder)
		if len(folders) > 0 {
			tree[prefix+name+"/"] = ""
			addFolders(tree, prefix+name+"/", folders)
		}
		slices.SortFunc(files, func(a, b *Item) int { return b.created.Compare(a.created) })
		for i, file := range files {
			switch {
			case file.refusal != NotRefused:
			case i == 0 && len(folders) == 0:
				tree[prefix+name] = file.mirrored()
			default:
				tree[prefix+file.twinName(name)] = file.mirrored()
			}
		}
	}
}

// twinName is the name of a file that has lost its own to another.
func (it *Item) twinName(name string) string {
	extension := path.Ext(name)
	return strings.TrimSuffix(name, extension) + "-" + it.id[len(it.id)-8:] + extension
}

var encodeName = strings.NewReplacer("/", "／", "\x00", "␀")

func (it *Item) localName() string {
	name := it.name
	if formats := editors[it.kind].formats; len(formats) > 0 {
		name += "." + formats[0]
	}
	if name == "." || name == ".." {
		return strings.Repeat("．", len(name))
	}
	return encodeName.Replace(name)
}

func (it *Item) mirrored() string {
	switch c := it.content; {
	case it.kind != uploaded:
		return Exported(c.text, editors[it.kind].formats[0])
	case c.size > largeFile:
		return summary(c.size, c.md5[:])
	default:
		data, _ := io.ReadAll(c.open())
		return string(data)
	}
}
