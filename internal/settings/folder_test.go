package settings

import (
	"errors"
	"strings"
	"testing"
)

var links = map[string]Folder{
	"1AbC-_9":             {ID: "1AbC-_9"},
	"\" 1AbC\"\r\n":       {ID: "1AbC"},
	"1AbC?usp=drive_link": {ID: "1AbC"},

	"https://drive.google.com/drive/folders/1AbC":                              {ID: "1AbC"},
	"drive.google.com/drive/folders/1AbC/":                                     {ID: "1AbC"},
	"https://drive.google.com/drive/u/2/folders/1AbC?usp=sharing":              {ID: "1AbC"},
	"https://drive.google.com/drive/folders/0B1?resourcekey=0-k&usp=sharing":   {ID: "0B1", ResourceKey: "0-k"},
	"https://drive.google.com/drive/mobile/folders/0Top/1AbC?sort=13":          {ID: "1AbC"},
	"https://drive.google.com/open?id=1AbC&usp=drive_fs":                       {ID: "1AbC"},
	"https://drive.google.com/a/example.com/folderview?id=1AbC":                {ID: "1AbC"},
	"https://drive.google.com/embeddedfolderview?id=1AbC#grid":                 {ID: "1AbC"},
	"https://drive.google.com/#folders/1AbC":                                   {ID: "1AbC"},
	"https://drive.google.com/drive/u/0/my-drive":                              {ID: MyDrive},
	"<https://drive.google.com/corp/drive/folders/1AbC?ths=true&resourcekey=>": {ID: "1AbC"},
}

func TestParseFolder(t *testing.T) {
	for link, want := range links {
		if got, err := ParseFolder(link); err != nil || got != want {
			t.Errorf("%q gave %+v, %v", link, got, err)
		}
	}
	for link, want := range map[string]error{
		"https://drive.google.com/file/d/1AbC/view":       errFileLink,
		"https://docs.google.com/document/d/1AbC/edit":    errFileLink,
		"https://example.com/drive/folders/1AbC":          errNotFolder,
		"https://drive.google.com/drive/shared-with-me":   errNotFolder,
		"https://drive.google.com/drive/folders/1AbC/sub": errNotFolder,
		"My Site":          errNotFolder,
		"x' or 'y":         errNotFolder,
		"1AbC/sub/folders": errNotFolder,
	} {
		if got, err := ParseFolder(link); !errors.Is(err, want) {
			t.Errorf("%q gave %+v, %v", link, got, err)
		}
	}
}

// A folder's ID goes into a query and a header unescaped.
func FuzzParseFolder(f *testing.F) {
	for link := range links {
		f.Add(link)
	}
	f.Fuzz(func(t *testing.T, link string) {
		folder, err := ParseFolder(link)
		if err != nil {
			return
		}
		if folder.ID == "" || strings.ContainsAny(folder.ID+folder.ResourceKey, "'\\/, \r\n") {
			t.Fatalf("%q gave %+v", link, folder)
		}
		if again, err := ParseFolder(folder.ID); err != nil || again.ID != folder.ID {
			t.Fatalf("the ID %q gave %+v, %v", folder.ID, again, err)
		}
	})
}
