# An application that scales with its load, and that only a shared Gateway may reach.
apiVersion: example.com/v1
kind: WebSite
metadata:
  name: storefront
spec:
  image: registry.example.org/shop/storefront:2.4.1
  imagePullSecrets:
    - name: registry
  port: 3000
  env:
    - name: NODE_ENV
      value: production
    - name: DATABASE_URL
      valueFrom:
        secretKeyRef: { name: storefront, key: database-url }
  resources:
    requests: { cpu: 250m, memory: 256Mi }
    limits: { memory: 512Mi }
  healthCheck:
    path: /healthz
  drainSeconds: 15
  security:
    profile: Restricted
    runAsUser: 1000
  autoscaling:
    minReplicas: 3
    maxReplicas: 30
  expose:
    hosts: [shop.example.org]
    gateway: { name: public, namespace: gateway, sectionName: https, scheme: https }
  networkPolicy:
    from:
      - namespaceSelector:
          matchLabels: { kubernetes.io/metadata.name: gateway }
