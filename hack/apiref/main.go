// Command apiref writes the API reference from the CRD, so that the page says
// what kubectl explain says.
package main

//go:generate go run . ../../config/crd/drivesync.io_drivesyncs.yaml ../../docs/api.md

import (
	"cmp"
	"fmt"
	"log"
	"maps"
	"os"
	"slices"
	"strings"

	apiextensions "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"
)

type schema = apiextensions.JSONSchemaProps

// opaque are the fields whose insides are documented elsewhere, or not at all.
var opaque = map[string]string{
	"spec.pod.affinity":         "Affinity",
	"spec.pod.dnsConfig":        "PodDNSConfig",
	"spec.pod.imagePullSecrets": "list of LocalObjectReference",
	"spec.pod.securityContext":  "PodSecurityContext",
	"spec.pod.tolerations":      "list of Toleration",
	"status.conditions":         "list of Condition",
	"status.operator":           "object",
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: apiref CRD_FILE PAGE")
	}
	data, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	var crd apiextensions.CustomResourceDefinition
	if err := yaml.UnmarshalStrict(data, &crd); err != nil {
		log.Fatal(err)
	}
	version := crd.Spec.Versions[0]
	root := version.Schema.OpenAPIV3Schema

	var page strings.Builder
	fmt.Fprintf(&page, "<!-- Generated from api/%s by `make generate`. Do not edit. -->\n\n# API reference\n\n", version.Name)
	fmt.Fprintf(&page, "`apiVersion: %s/%s`, `kind: %s`\n\n%s\n", crd.Spec.Group, version.Name, crd.Spec.Names.Kind, prose(root.Description))
	section(&page, "spec", root.Properties["spec"])
	section(&page, "status", root.Properties["status"])
	if err := os.WriteFile(os.Args[2], []byte(page.String()), 0o644); err != nil {
		log.Fatal(err)
	}
}

// section writes a table of an object's fields. Those of spec and status that
// are objects themselves get sections of their own.
func section(page *strings.Builder, path string, object schema) {
	fmt.Fprintf(page, "\n## %s\n\n%s\n\n| Field | Type | Default | Description |\n|---|---|---|---|\n", path, prose(object.Description))
	if strings.Contains(path, ".") {
		rows(page, path, "", object)
		return
	}
	var nested []string
	for _, name := range fields(object) {
		field, label := object.Properties[name], "`"+name+"`"
		if expands(path+"."+name, field) {
			nested, label = append(nested, name), "["+label+"](#"+strings.ToLower(path+name)+")"
		}
		row(page, path+"."+name, label, field, slices.Contains(object.Required, name))
	}
	for _, name := range nested {
		section(page, path+"."+name, object.Properties[name])
	}
}

func rows(page *strings.Builder, path, prefix string, object schema) {
	object = element(object)
	for _, name := range fields(object) {
		field := object.Properties[name]
		row(page, path+"."+name, "`"+prefix+name+"`", field, slices.Contains(object.Required, name))
		if expands(path+"."+name, field) {
			rows(page, path+"."+name, prefix+name+".", field)
		}
	}
}

func row(page *strings.Builder, path, label string, field schema, required bool) {
	standard := ""
	if required {
		standard = "required"
	} else if field.Default != nil && field.Type != "object" {
		standard = "`" + strings.Trim(string(field.Default.Raw), `"`) + "`"
	}
	fmt.Fprintf(page, "| %s | %s | %s | %s |\n", label, cmp.Or(opaque[path], typeName(field)), standard, prose(field.Description))
}

// fields lists the required ones first.
func fields(object schema) []string {
	optional := slices.DeleteFunc(slices.Sorted(maps.Keys(object.Properties)), func(name string) bool { return slices.Contains(object.Required, name) })
	return slices.Concat(object.Required, optional)
}

func expands(path string, field schema) bool {
	return opaque[path] == "" && len(element(field).Properties) > 0
}

func element(field schema) schema {
	if field.Items != nil {
		return *field.Items.Schema
	}
	return field
}

func typeName(field schema) string {
	switch {
	case field.Items != nil:
		return "list of " + typeName(element(field))
	case len(field.Enum) > 0:
		var values []string
		for _, value := range field.Enum {
			values = append(values, "`"+strings.Trim(string(value.Raw), `"`)+"`")
		}
		return strings.Join(values, ", ")
	case field.XIntOrString:
		return "integer or string"
	case field.AdditionalProperties != nil:
		return "map"
	case field.Format == "date-time":
		return "time"
	default:
		return field.Type
	}
}

func prose(text string) string {
	return strings.NewReplacer("\n", " ", "|", `\|`, "*", `\*`, "<", "&lt;").Replace(text)
}
