# A Console and what it owns, from an operator that did not yet set the standard labels.
{{- $name := print "mz" .ID "-console" }}{{ $labels := print "materialize.cloud/app: console, materialize.cloud/mz-resource-id: " .ID ", materialize.cloud/organization-name: main, materialize.cloud/organization-namespace: " .Namespace }}
apiVersion: materialize.cloud/v1alpha1
kind: Console
metadata: {name: main, labels: {{ template "labels" . }}}
spec: {consoleImageRef: "materialize/console:v26.43.0", resourceId: {{ .ID }}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: {{ $name }}-ingress, labels: { {{ $labels }} }}
spec:
  podSelector:
    matchLabels: { {{ $labels }} }
  policyTypes: [Ingress]
  ingress:
  - from: [ipBlock: {cidr: 10.0.0.0/8}]
    ports: [{port: 8080, protocol: TCP}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: {{ $name }}, labels: { {{ $labels }} }}
data:
  app-config.json: '{"version":"v26.43.0","auth":{"mode":"{{ if .Secure }}Password{{ else }}None{{ end }}"}}'
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: {{ $name }}, labels: { {{ $labels }} }}
spec:
  replicas: 2
  selector:
    matchLabels: &pod { {{ $labels }}, materialize.cloud/name: {{ $name }}, app: console }
  template:
    metadata:
      labels: *pod
    spec:
      securityContext: {fsGroup: 101}
      volumes:
      - name: app-config
        configMap: {name: {{ $name }}, optional: false, defaultMode: 256, items: [{key: app-config.json, path: app-config.json}]}
      containers:
      - name: console
        image: materialize/console:v26.43.0
        imagePullPolicy: IfNotPresent
        securityContext: {{ template "restricted" }}
        resources:
          requests: {cpu: 500m, memory: 256Mi}
          limits: {memory: 256Mi}
        ports: [{name: http, containerPort: 8080, protocol: TCP}]
        volumeMounts: [{name: app-config, mountPath: /usr/share/nginx/html/app-config}]
        env:
        - {name: MZ_ENDPOINT, value: "http://mz{{ .ID }}-balancerd.{{ .Namespace }}.svc.cluster.local:6876"}
        - {name: MZ_NGINX_LISTENER_CONFIG, value: listen 8080;}
        startupProbe: {httpGet: {path: /, port: 8080, scheme: HTTP}, periodSeconds: 1, failureThreshold: 10}
        readinessProbe: {httpGet: {path: /, port: 8080, scheme: HTTP}, periodSeconds: 30, failureThreshold: 1}
        livenessProbe: {httpGet: {path: /, port: 8080, scheme: HTTP}, periodSeconds: 30}
---
apiVersion: v1
kind: Service
metadata: {name: {{ $name }}, labels: { {{ $labels }} }}
spec:
  type: ClusterIP
  clusterIP: None
  selector: {materialize.cloud/name: {{ $name }}}
  ports: [{name: http, port: 8080, targetPort: 8080, protocol: TCP}]
