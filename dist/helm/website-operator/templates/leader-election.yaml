apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/instance: {{ toJson $.Release.Name }}
    app.kubernetes.io/name: {{ toJson $.Chart.Name }}
  name: {{ toJson (print (include "website-operator.name" $) "-leader-election") }}
  namespace: {{ toJson $.Release.Namespace }}
rules:
  - apiGroups:
      - coordination.k8s.io
    resources:
      - leases
    verbs:
      - get
      - create
      - update
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/instance: {{ toJson $.Release.Name }}
    app.kubernetes.io/name: {{ toJson $.Chart.Name }}
  name: {{ toJson (print (include "website-operator.name" $) "-leader-election") }}
  namespace: {{ toJson $.Release.Namespace }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: {{ toJson (print (include "website-operator.name" $) "-leader-election") }}
subjects:
  - kind: ServiceAccount
    name: {{ toJson (include "website-operator.name" $) }}
    namespace: {{ toJson $.Release.Namespace }}
