apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    pod-security.kubernetes.io/enforce: restricted
  name: website-operator
spec: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: websites.example.com
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  group: example.com
  names:
    kind: WebSite
    listKind: WebSiteList
    plural: websites
    singular: website
    shortNames:
      - ws
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      additionalPrinterColumns:
        - name: Ready
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].status"
        - name: Replicas
          type: integer
          jsonPath: ".status.readyReplicas"
        - name: URL
          type: string
          jsonPath: ".status.url"
        - name: Age
          type: date
          jsonPath: ".metadata.creationTimestamp"
      subresources:
        status: {}
        scale:
          specReplicasPath: ".spec.replicas"
          statusReplicasPath: ".status.replicas"
          labelSelectorPath: ".status.selector"
      schema:
        openAPIV3Schema:
          type: object
          description: A website that is served, kept that way, and updated without dropping a request.
          required:
            - spec
          properties:
            apiVersion:
              type: string
              description: The group and version of this object.
            kind:
              type: string
              description: The kind of this object.
            metadata:
              type: object
            spec:
              type: object
              properties:
                image:
                  type: string
                  description: The container image.
                  minLength: 1
                replicas:
                  type: integer
                  description: How many pods.
                  minimum: 1
                  maximum: 10
                  default: 1
              required:
                - image
            status:
              type: object
              description: What the operator last saw. Only the operator writes it.
              default:
                observedGeneration: -1
              properties:
                observedGeneration:
                  type: integer
                  description: The generation that this status describes, or -1 before the first.
                  format: int64
                  default: -1
                conditions:
                  type: array
                  items:
                    type: object
                    properties:
                      type:
                        type: string
                        description: Ready, Reconciling or Stalled.
                      status:
                        type: string
                        enum:
                          - "True"
                          - "False"
                          - Unknown
                        description: Whether the condition holds.
                      reason:
                        type: string
                        description: The cause, as one CamelCase word.
                      message:
                        type: string
                        description: The cause, for people.
                        maxLength: 32768
                      observedGeneration:
                        type: integer
                        description: The generation that it describes.
                        format: int64
                      lastTransitionTime:
                        type: string
                        description: When its status last changed.
                        format: date-time
                    required:
                      - type
                      - status
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - type
                  description: Ready is always present. Reconciling and Stalled are present only while they are true.
                inventory:
                  type: array
                  items:
                    type: object
                    properties:
                      apiVersion:
                        type: string
                        description: The child's API version.
                      kind:
                        type: string
                        description: The child's kind.
                      name:
                        type: string
                        description: The child's name.
                      rendered:
                        type: string
                        description: A digest of the manifest that was last applied.
                      applied:
                        type: string
                        description: A digest of the operator's fields as the server then stored them.
                    required:
                      - apiVersion
                      - kind
                      - name
                  description: The children that the operator has applied.
                url:
                  type: string
                  description: Where the site is served.
                replicas:
                  type: integer
                  description: How many pods exist.
                readyReplicas:
                  type: integer
                  description: How many pods are ready.
                selector:
                  type: string
                  description: The label selector of the pods.
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/instance: website-operator
    app.kubernetes.io/name: website-operator
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
  name: website-operator-edit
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
    app.kubernetes.io/instance: website-operator
    app.kubernetes.io/name: website-operator
    rbac.authorization.k8s.io/aggregate-to-view: "true"
  name: website-operator-view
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
---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/instance: website-operator
    app.kubernetes.io/name: website-operator
  name: website-operator
  namespace: website-operator
automountServiceAccountToken: false
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/instance: website-operator
    app.kubernetes.io/name: website-operator
  name: website-operator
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
      - patch
  - apiGroups:
      - ""
    resources:
      - configmaps
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - apps
    resources:
      - deployments
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - ""
    resources:
      - services
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - autoscaling
    resources:
      - horizontalpodautoscalers
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - policy
    resources:
      - poddisruptionbudgets
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - networking.k8s.io
    resources:
      - networkpolicies
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - networking.k8s.io
    resources:
      - ingresses
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - gateway.networking.k8s.io
    resources:
      - httproutes
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - ""
    resources:
      - pods
    verbs:
      - list
      - watch
  - apiGroups:
      - ""
    resources:
      - events
    verbs:
      - create
      - list
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/instance: website-operator
    app.kubernetes.io/name: website-operator
  name: website-operator
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: website-operator
subjects:
  - kind: ServiceAccount
    name: website-operator
    namespace: website-operator
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/instance: website-operator
    app.kubernetes.io/name: website-operator
  name: website-operator-leader-election
  namespace: website-operator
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
    app.kubernetes.io/instance: website-operator
    app.kubernetes.io/name: website-operator
  name: website-operator-leader-election
  namespace: website-operator
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: website-operator-leader-election
subjects:
  - kind: ServiceAccount
    name: website-operator
    namespace: website-operator
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: website-operator
  namespace: website-operator
  labels:
    app.kubernetes.io/name: website-operator
    app.kubernetes.io/instance: website-operator
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: website-operator
      app.kubernetes.io/instance: website-operator
  template:
    metadata:
      labels:
        app.kubernetes.io/name: website-operator
        app.kubernetes.io/instance: website-operator
    spec:
      serviceAccountName: website-operator
      automountServiceAccountToken: true
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: operator
          image: website-operator:0.1.0
          args:
            - run
            - --leader-elect
          env:
            - name: NODE_OPTIONS
              value: --max-semi-space-size=8
          ports:
            - name: metrics
              containerPort: 8080
            - name: health
              containerPort: 8081
          livenessProbe:
            httpGet:
              path: /healthz
              port: health
            timeoutSeconds: 5
            initialDelaySeconds: 10
            periodSeconds: 20
          readinessProbe:
            httpGet:
              path: /readyz
              port: health
            timeoutSeconds: 5
            periodSeconds: 5
          resources:
            requests:
              cpu: 50m
              memory: 128Mi
            limits:
              memory: 512Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop:
                - ALL
          terminationMessagePolicy: FallbackToLogsOnError
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: website-operator
              app.kubernetes.io/instance: website-operator
          matchLabelKeys:
            - pod-template-hash
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: website-operator
              app.kubernetes.io/instance: website-operator
          matchLabelKeys:
            - pod-template-hash
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  labels:
    app.kubernetes.io/instance: website-operator
    app.kubernetes.io/name: website-operator
  name: website-operator
  namespace: website-operator
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/instance: website-operator
      app.kubernetes.io/name: website-operator
  unhealthyPodEvictionPolicy: AlwaysAllow
