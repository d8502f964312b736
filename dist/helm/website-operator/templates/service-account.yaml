apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/instance: {{ toJson $.Release.Name }}
    app.kubernetes.io/name: {{ toJson $.Chart.Name }}
  name: {{ toJson (include "website-operator.name" $) }}
  namespace: {{ toJson $.Release.Namespace }}
automountServiceAccountToken: false
