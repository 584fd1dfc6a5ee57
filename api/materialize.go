// Package api holds the Materialize resource, from which the XRD is generated,
// and the labels and annotations that the function, its Jobs and the plugin share.
//
// v1 and v1alpha1 have the same fields, so one set of types serves both.
//
// +groupName=materialize.cloud
// +versionName=v1
// +kubebuilder:object:generate=true
package api

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The resource's type.
const (
	Group      = "materialize.cloud"
	Version    = "v1"
	APIVersion = Group + "/" + Version
	Kind       = "Materialize"
	Plural     = "materializes"
)

// Materialize is one Materialize instance.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Namespaced,path=materializes,shortName=mzs
// +kubebuilder:printcolumn:name="Version",type=string,JSONPath=`.status.version`
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.reason`,priority=1
// +kubebuilder:printcolumn:name="ImageRefRunning",type=string,JSONPath=`.status.lastCompletedRolloutEnvironmentdImageRef`,priority=1
// +kubebuilder:printcolumn:name="ImageRefToDeploy",type=string,JSONPath=`.spec.environmentdImageRef`,priority=1
// +kubebuilder:printcolumn:name="UpToDate",type=string,JSONPath=`.status.conditions[?(@.type=="Uptodate")].status`,priority=1
type Materialize struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   Spec   `json:"spec"`
	Status Status `json:"status,omitempty"`
}
