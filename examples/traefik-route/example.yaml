apiVersion: traefik.example.com/v1alpha1
kind: Service
metadata:
  name: legacy
spec:
  entrypoint: web
  url: 10.10.10.10:8080
