package docs

import (
	"testing"

	lua "github.com/yuin/gopher-lua"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// The snippet runs in Argo CD's own interpreter, with no more of its libraries.
func TestArgoCDHealthSnippet(t *testing.T) {
	var snippet string
	for _, text := range documents(pages(t)["docs/gitops.md"]) {
		if object := decode(t, text); object.GetName() == "argocd-cm" {
			snippet, _, _ = unstructured.NestedString(object.Object, "data", "resource.customizations.health.drivesync.io_DriveSync")
		}
	}
	const seen = `{observedGeneration = 2, conditions = `
	for status, want := range map[string]string{
		`nil`:                       "Progressing",
		`{observedGeneration = -1}`: "Progressing",
		`{observedGeneration = 1, conditions = {{type = "Ready", status = "True"}}}`:              "Progressing",
		seen + `{{type = "Ready", status = "True"}, {type = "TokenExpiring", status = "True"}}}`:  "Healthy",
		seen + `{{type = "Ready", status = "False"}, {type = "Reconciling", status = "True"}}}`:   "Progressing",
		seen + `{{type = "Ready", status = "False"}, {type = "Stalled", status = "True"}}}`:       "Degraded",
		seen + `{{type = "Ready", status = "False"}}}`:                                            "Degraded",
		seen + `{{type = "Suspended", status = "True"}, {type = "Incomplete", status = "True"}}}`: "Suspended",
	} {
		state := lua.NewState(lua.Options{SkipOpenLibs: true})
		lua.OpenBase(state)
		if err := state.DoString("obj = {metadata = {generation = 2}, status = " + status + "}\n" + snippet); err != nil {
			t.Fatal(err)
		}
		if got := state.GetField(state.Get(-1), "status").String(); got != want {
			t.Errorf("%s is %s, want %s", status, got, want)
		}
		state.Close()
	}
}
