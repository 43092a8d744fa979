package docs

import (
	"fmt"
	"path/filepath"
	"reflect"
	"testing"

	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/drivesync-io/drivesync/api/v1alpha1"
)

// What a released version stored must survive both the CRD and the Go types.
func TestFrozenObjectsAreStillAccepted(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.yaml")
	if err != nil || len(paths) == 0 {
		t.Fatalf("found no fixtures: %v", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			frozen := decode(t, read(t, path))
			object := frozen.DeepCopy()
			object.SetNamespace(server.Namespace(t))
			if err := server.Client.Create(t.Context(), object, strictly); err != nil {
				t.Fatal(err)
			}
			object.Object["status"] = frozen.DeepCopy().Object["status"]
			if err := server.Client.Status().Update(t.Context(), object, strictly); err != nil {
				t.Fatal(err)
			}

			var typed v1alpha1.DriveSync
			if err := server.Client.Get(t.Context(), client.ObjectKeyFromObject(object), &typed); err != nil {
				t.Fatal(err)
			}
			stored, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&typed)
			if err != nil {
				t.Fatal(err)
			}
			for _, part := range []string{"spec", "status"} {
				checkKept(t, part, frozen.Object[part], stored[part])
			}
		})
	}
}

// checkKept allows new fields, which a later version may default.
func checkKept(t *testing.T, path string, frozen, stored any) {
	t.Helper()
	switch frozen := frozen.(type) {
	case map[string]any:
		fields, _ := stored.(map[string]any)
		for name, value := range frozen {
			checkKept(t, path+"."+name, value, fields[name])
		}
	case []any:
		items, _ := stored.([]any)
		if len(items) != len(frozen) {
			t.Errorf("%s was %v and is %v", path, frozen, stored)
			return
		}
		for i, value := range frozen {
			checkKept(t, fmt.Sprintf("%s[%d]", path, i), value, items[i])
		}
	default:
		if number, ok := stored.(int64); ok {
			stored = float64(number) // As YAML decodes one.
		}
		if !reflect.DeepEqual(frozen, stored) {
			t.Errorf("%s was %v and is %v", path, frozen, stored)
		}
	}
}
