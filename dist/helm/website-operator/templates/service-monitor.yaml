{{- if $.Values.monitoring.serviceMonitor.enabled }}
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/instance: {{ toJson $.Release.Name }}
    app.kubernetes.io/name: {{ toJson $.Chart.Name }}
  name: {{ toJson (print (include "website-operator.name" $) "-metrics") }}
  namespace: {{ toJson $.Release.Namespace }}
spec:
  ports:
    - name: metrics
      port: 8080
      targetPort: metrics
  selector:
    app.kubernetes.io/instance: {{ toJson $.Release.Name }}
    app.kubernetes.io/name: {{ toJson $.Chart.Name }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ toJson (include "website-operator.name" $) }}
  namespace: {{ toJson $.Release.Namespace }}
  labels:
    {{- range $key, $value := omit (default dict $.Values.monitoring.labels) "app.kubernetes.io/name" "app.kubernetes.io/instance" }}
    {{ toJson $key }}: {{ toJson $value }}
    {{- end }}
    app.kubernetes.io/name: {{ toJson $.Chart.Name }}
    app.kubernetes.io/instance: {{ toJson $.Release.Name }}
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: {{ toJson $.Chart.Name }}
      app.kubernetes.io/instance: {{ toJson $.Release.Name }}
  endpoints:
    - port: metrics
      path: /metrics
{{- end }}
