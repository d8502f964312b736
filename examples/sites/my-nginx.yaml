apiVersion: example.com/v1
kind: WebSite
metadata:
  name: my-nginx
spec:
  image: nginx:latest
  replicas: 2
