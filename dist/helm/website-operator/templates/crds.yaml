{{- if $.Values.crds.enabled }}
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
{{- end }}
