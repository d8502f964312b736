{{- if $.Values.aggregatedRoles.enabled }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/instance: {{ toJson $.Release.Name }}
    app.kubernetes.io/name: {{ toJson $.Chart.Name }}
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
  name: {{ toJson (print (include "website-operator.globalName" $) "-edit") }}
rules:
  - apiGroups:
      - example.com
    resources:
      - websites
    verbs:
      - get
      - list
      - watch
      - create
      - update
      - patch
      - delete
      - deletecollection
  - apiGroups:
      - example.com
    resources:
      - websites/scale
    verbs:
      - get
      - update
      - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/instance: {{ toJson $.Release.Name }}
    app.kubernetes.io/name: {{ toJson $.Chart.Name }}
    rbac.authorization.k8s.io/aggregate-to-view: "true"
  name: {{ toJson (print (include "website-operator.globalName" $) "-view") }}
rules:
  - apiGroups:
      - example.com
    resources:
      - websites
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - example.com
    resources:
      - websites/status
    verbs:
      - get
  - apiGroups:
      - example.com
    resources:
      - websites/scale
    verbs:
      - get
{{- end }}
