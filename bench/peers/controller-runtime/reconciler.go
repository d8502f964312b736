package main

import (
	"context"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// The manager's client reads from the cache.
type reconciler struct{ client.Client }

func (r *reconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	site := &WebSite{}
	if err := r.Get(ctx, request.NamespacedName, site); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}

	deployment := &appsv1.Deployment{}
	err := r.ensure(ctx, site, deployment, "-deployment", func() {
		if wanted := deploymentSpec(site); !equality.Semantic.DeepDerivative(wanted, deployment.Spec) {
			deployment.Spec = wanted
		}
	})
	if err != nil {
		return ctrl.Result{}, err
	}

	service := &corev1.Service{}
	err = r.ensure(ctx, site, service, "-service", func() {
		service.Spec.Selector = selectorOf(site)
		service.Spec.Ports = servicePorts()
	})
	if err != nil {
		return ctrl.Result{}, err
	}

	before := site.DeepCopy()
	setStatus(site, deployment)
	if equality.Semantic.DeepEqual(before.Status, site.Status) {
		return ctrl.Result{}, nil
	}
	return ctrl.Result{}, r.Status().Patch(ctx, site, client.MergeFrom(before))
}

// ensure writes the child only if it is missing or if mutate changes it.
func (r *reconciler) ensure(ctx context.Context, site *WebSite, child client.Object, suffix string, mutate func()) error {
	child.SetNamespace(site.Namespace)
	child.SetName(site.Name + suffix)
	_, err := ctrl.CreateOrUpdate(ctx, r.Client, child, func() error {
		child.SetLabels(labels.Merge(child.GetLabels(), labelsOf(site)))
		mutate()
		return ctrl.SetControllerReference(site, child, r.Scheme())
	})
	return err
}

func setStatus(site *WebSite, deployment *appsv1.Deployment) {
	status, seen, wanted := &site.Status, deployment.Status, site.Spec.Replicas
	status.ObservedGeneration = site.Generation
	status.URL = fmt.Sprintf("http://%s-service.%s.svc.cluster.local", site.Name, site.Namespace)
	status.Replicas, status.ReadyReplicas = seen.Replicas, seen.ReadyReplicas
	status.Selector = labels.FormatLabels(selectorOf(site))

	set := func(kind string, holds metav1.ConditionStatus, reason string) {
		meta.SetStatusCondition(&status.Conditions, metav1.Condition{
			Type: kind, Status: holds, Reason: reason, ObservedGeneration: site.Generation,
			Message: fmt.Sprintf("%d of %d replicas are available", seen.AvailableReplicas, wanted),
		})
	}
	if seen.ObservedGeneration == deployment.Generation &&
		seen.Replicas == wanted && seen.UpdatedReplicas == wanted && seen.AvailableReplicas == wanted {
		set("Ready", metav1.ConditionTrue, "Available")
		meta.RemoveStatusCondition(&status.Conditions, "Reconciling")
	} else {
		set("Ready", metav1.ConditionFalse, "RollingOut")
		set("Reconciling", metav1.ConditionTrue, "RollingOut")
	}
}
