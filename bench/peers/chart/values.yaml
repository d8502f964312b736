image: nginx:latest
replicas: 1
