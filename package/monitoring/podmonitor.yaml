apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: function-materialize
spec:
  selector:
    matchLabels:
      pkg.crossplane.io/function: function-materialize
  podMetricsEndpoints:
  - port: metrics
