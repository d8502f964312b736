apiVersion: example.com/v1alpha1
kind: HelloWorld
metadata:
  name: hello
spec:
  name: World
  message: Hello, "World"! It's $(date).
