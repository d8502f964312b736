package main

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

var groupVersion = schema.GroupVersion{Group: "example.com", Version: "v1"}

type WebSite struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Spec              WebSiteSpec   `json:"spec"`
	Status            WebSiteStatus `json:"status"`
}

type WebSiteSpec struct {
	Image    string `json:"image"`
	Replicas int32  `json:"replicas"`
}

type WebSiteStatus struct {
	ObservedGeneration int64              `json:"observedGeneration"`
	URL                string             `json:"url"`
	Replicas           int32              `json:"replicas"`
	ReadyReplicas      int32              `json:"readyReplicas"`
	Selector           string             `json:"selector"`
	Conditions         []metav1.Condition `json:"conditions,omitempty"`
}

type WebSiteList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []WebSite `json:"items"`
}

func (site *WebSite) DeepCopy() *WebSite {
	out := *site
	site.ObjectMeta.DeepCopyInto(&out.ObjectMeta)
	out.Status.Conditions = slices.Clone(site.Status.Conditions)
	return &out
}

func (site *WebSite) DeepCopyObject() runtime.Object { return site.DeepCopy() }

func (list *WebSiteList) DeepCopyObject() runtime.Object {
	out := *list
	list.ListMeta.DeepCopyInto(&out.ListMeta)
	out.Items = make([]WebSite, len(list.Items))
	for i := range list.Items {
		out.Items[i] = *list.Items[i].DeepCopy()
	}
	return &out
}
