# A Balancer, and what it owns.
{{- $name := print "mz" .ID "-balancerd" }}
apiVersion: materialize.cloud/v1alpha1
kind: Balancer
metadata:
  name: main
  labels: {{ template "labels" . }}
  finalizers: [orchestratord.materialize.cloud/balancer]
spec: {balancerdImageRef: "materialize/balancerd:v26.30.0", resourceId: {{ .ID }}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  labels: { {{ template "base" . }}, {{ template "standard" "balancerd" }}, materialize.cloud/app: balancerd }
spec:
  replicas: {{ if .Autoscaled }}3{{ else }}2{{ end }}
  strategy:
    rollingUpdate: {maxSurge: 100%}
  selector:
    matchLabels: { {{ template "base" . }}, materialize.cloud/app: balancerd, materialize.cloud/name: {{ $name }}, app: balancerd }
  template:
    metadata:
      labels: { {{ template "base" . }}, {{ template "standard" "balancerd" }}, materialize.cloud/app: balancerd, materialize.cloud/name: {{ $name }} }
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "8080", prometheus.io/path: /metrics, prometheus.io/scheme: http}
    spec:
      securityContext: {runAsUser: 999, runAsGroup: 999, fsGroup: 999}
      containers:
      - name: balancerd
        image: materialize/balancerd:v26.30.0
        imagePullPolicy: IfNotPresent
        securityContext: {{ template "restricted" }}
        resources:
          requests: {cpu: 500m, memory: 256Mi}
          limits: {memory: 256Mi}
        ports:
        - {name: pgwire, containerPort: 6875, protocol: TCP}
        - {name: http, containerPort: 6876, protocol: TCP}
        - {name: internal-http, containerPort: 8080, protocol: TCP}
        args:
        - service
        - --pgwire-listen-addr=0.0.0.0:6875
        - --https-listen-addr=0.0.0.0:6876
        - --internal-http-listen-addr=0.0.0.0:8080
        - --https-resolver-template=mz{{ .ID }}-environmentd.{{ .Namespace }}.svc.cluster.local:6876
        - --static-resolver-addr=mz{{ .ID }}-environmentd.{{ .Namespace }}.svc.cluster.local:6875
        {{- if .Secure }}
        - --internal-tls
        {{- end }}
        - --tls-mode=disable
        startupProbe: {httpGet: {path: /api/readyz, port: 8080}, initialDelaySeconds: 3, periodSeconds: 3, failureThreshold: 20}
        readinessProbe: {httpGet: {path: /api/readyz, port: 8080}, periodSeconds: 10, failureThreshold: 3}
        livenessProbe: {httpGet: {path: /api/livez, port: 8080}, initialDelaySeconds: 8, periodSeconds: 10, failureThreshold: 3}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  labels: { {{ template "base" . }}, {{ template "standard" "balancerd" }}, materialize.cloud/app: balancerd }
spec:
  type: ClusterIP
  clusterIP: None
  selector: {materialize.cloud/name: {{ $name }}}
  ports: [{name: http, port: 6876, targetPort: 6876, protocol: TCP}, {name: pgwire, port: 6875, targetPort: 6875, protocol: TCP}]
