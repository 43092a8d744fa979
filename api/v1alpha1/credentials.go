package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Credentials says how to sign in to Google. A Secret may hold an rclone.conf,
// a service-account key, or the keys client_id, client_secret and refresh_token.
//
// +kubebuilder:validation:XValidation:rule="[has(self.externalSecret), has(self.secretRef), has(self.workloadIdentity)].exists_one(set, set)",message="set exactly one of externalSecret, secretRef and workloadIdentity"
// +kubebuilder:validation:XValidation:rule="!has(self.workloadIdentity) || !has(self.impersonate) || size(self.impersonate) == 0",message="impersonate needs a service-account key; it cannot be used with workloadIdentity"
type Credentials struct {
	// Fetches the credential from a secret store, through External Secrets Operator.
	// +optional
	ExternalSecret *ExternalSecret `json:"externalSecret,omitempty"`

	// A Secret in this namespace that holds an rclone.conf, a service-account key,
	// or the keys client_id, client_secret and refresh_token.
	// +optional
	SecretRef *SecretRef `json:"secretRef,omitempty"`

	// Set to {} to use the platform's identity for pod.serviceAccountName.
	// +optional
	WorkloadIdentity *WorkloadIdentity `json:"workloadIdentity,omitempty"`

	// Which remote of an rclone.conf to use, if it has several for Drive.
	// +kubebuilder:validation:MaxLength=256
	// +optional
	RcloneRemote string `json:"rcloneRemote,omitempty"`

	// The address of the user whom a service account acts as, by domain-wide delegation.
	// +kubebuilder:validation:MaxLength=320
	// +optional
	Impersonate string `json:"impersonate,omitempty"`

	// When to warn that the token will end.
	// +kubebuilder:default={}
	// +optional
	Expiry Expiry `json:"expiry,omitzero"`
}

// ExternalSecret locates a credential in a secret store.
type ExternalSecret struct {
	// The store to read from.
	SecretStoreRef SecretStoreRef `json:"secretStoreRef"`

	// The secret's key in the store.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=1024
	Key string `json:"key"`

	// The property that holds the credential. Without it, every property is fetched.
	// +kubebuilder:validation:MaxLength=253
	// +optional
	Property string `json:"property,omitempty"`

	// How often the store is read again. It is also read before each run that the operator starts.
	// +kubebuilder:default="10m"
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:XValidation:rule="self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h))+$') && duration(self) >= duration('1s')",message="must be a duration of at least 1s in h, m or s, such as 10m; a day is 24h"
	// +optional
	RefreshInterval *metav1.Duration `json:"refreshInterval,omitempty"`
}

// SecretStoreRef names a store of External Secrets Operator.
type SecretStoreRef struct {
	// The store's name.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$`
	Name string `json:"name"`

	// SecretStore, in this namespace, or ClusterSecretStore.
	// +kubebuilder:default=SecretStore
	// +optional
	Kind StoreKind `json:"kind,omitempty"`
}

// StoreKind is the kind of a secret store.
//
// +kubebuilder:validation:Enum=SecretStore;ClusterSecretStore
type StoreKind string

// The kinds of store.
const (
	SecretStore        StoreKind = "SecretStore"
	ClusterSecretStore StoreKind = "ClusterSecretStore"
)

// SecretRef names a Secret.
type SecretRef struct {
	// The Secret's name.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$`
	Name string `json:"name"`
}

// WorkloadIdentity selects the platform's identity.
type WorkloadIdentity struct{}

// Expiry says when to warn about the token's end.
type Expiry struct {
	// How long before the token's end the TokenExpiring condition turns True.
	// +kubebuilder:default="48h"
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:XValidation:rule="self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h))+$') && duration(self) >= duration('0s')",message="must be a duration in h, m or s, such as 48h; a day is 24h"
	// +optional
	WarnBefore *metav1.Duration `json:"warnBefore,omitempty"`

	// The token's lifetime when neither Google nor the Secret gives its end,
	// counted from when it was first seen. For an OAuth app in Testing it is 168h.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:XValidation:rule="self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h))+$') && duration(self) >= duration('1s')",message="must be a duration of at least 1s in h, m or s, such as 168h; a day is 24h"
	// +optional
	AssumedLifetime *metav1.Duration `json:"assumedLifetime,omitempty"`
}
