// Package v1alpha1 defines the DriveSync resource. The API server applies its
// defaults and most of its validation, from the markers in this package.
//
// +kubebuilder:object:generate=true
// +groupName=drivesync.io
package v1alpha1

//go:generate ../../.cache/tools/bin/controller-gen object crd paths=. output:crd:dir=../../config/crd

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Kind is the resource's kind.
const Kind = "DriveSync"

// GroupVersion is the resource's API group and version.
var GroupVersion = schema.GroupVersion{Group: "drivesync.io", Version: "v1alpha1"}

// AddToScheme registers the types of this package.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &DriveSync{}, &DriveSyncList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
