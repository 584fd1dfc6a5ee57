# What the operator applies in a rollout.
{{- $p := print "mz" .ID }}{{ $name := print $p "-environmentd-" .Generation }}
{{- define "ports" }}[{name: sql, port: 6875, protocol: TCP}, {name: https, port: 6876, protocol: TCP}, {name: internal-sql, port: 6877, protocol: TCP}, {name: internal-http, port: 6878, protocol: TCP}]{{ end }}
apiVersion: v1
kind: Service
metadata: {name: {{ $name }}, labels: {{ template "labels" . }}}
spec:
  type: ClusterIP
  selector: {materialize.cloud/name: {{ $name }}}
  ports: {{ template "ports" }}
---
apiVersion: v1
kind: Service
metadata: {name: {{ $p }}-persist-pubsub-{{ .Generation }}, labels: {{ template "labels" . }}}
spec:
  type: ClusterIP
  clusterIP: None
  selector: {materialize.cloud/name: {{ $name }}}
  ports: [{name: grpc, port: 6879, protocol: TCP}]
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $p }}-listeners-{{ .Generation }}
  labels: {{ template "labels" . }}
  annotations: {materialize.cloud/generation: "{{ .Generation }}"}
data:
  listeners.json: >-
    {"version":"0.147.0",
    {{- if .Secure }}
    "sql":{"external":{"addr":"0.0.0.0:6875","authenticator_kind":"Password","allowed_roles":"NormalAndInternal","enable_tls":true}},
    "http":{"external":{"addr":"0.0.0.0:6876","authenticator_kind":"Password","allowed_roles":"NormalAndInternal","enable_tls":true,
    "routes":{"base":true,"webhook":true,"internal":true,"metrics":false,"profiling":true,"mcp_agent":true,"mcp_developer":true,"console_config":true}},
    "metrics":{"addr":"0.0.0.0:6878","authenticator_kind":"None","allowed_roles":"NormalAndInternal","enable_tls":false,
    "routes":{"base":false,"webhook":false,"internal":false,"metrics":true,"profiling":false,"mcp_agent":false,"mcp_developer":false,"console_config":false}}}}
    {{- else }}
    "sql":{"external":{"addr":"0.0.0.0:6875","authenticator_kind":"None","allowed_roles":"Normal","enable_tls":false},
    "internal":{"addr":"0.0.0.0:6877","authenticator_kind":"None","allowed_roles":"NormalAndInternal","enable_tls":false}},
    "http":{"external":{"addr":"0.0.0.0:6876","authenticator_kind":"None","allowed_roles":"Normal","enable_tls":false,
    "routes":{"base":true,"webhook":true,"internal":false,"metrics":false,"profiling":false,"mcp_agent":true,"mcp_developer":true,"console_config":true}},
    "internal":{"addr":"0.0.0.0:6878","authenticator_kind":"None","allowed_roles":"NormalAndInternal","enable_tls":false,
    "routes":{"base":true,"webhook":true,"internal":true,"metrics":true,"profiling":true,"mcp_agent":true,"mcp_developer":true,"console_config":false}}}}
    {{- end }}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ $name }}
  labels: {{ template "labels" . }}
  annotations: {materialize.cloud/generation: "{{ .Generation }}", materialize.cloud/force: 00000000-0000-0000-0000-000000000000}
spec:
  replicas: 1
  serviceName: {{ $p }}-environmentd
  selector:
    matchLabels: {materialize.cloud/name: {{ $name }}}
  template:
    metadata:
      labels: { {{ template "base" . }}, {{ template "standard" "environmentd" }}, materialize.cloud/name: {{ $name }}, materialize.cloud/app: environmentd }
      annotations:
        cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
        karpenter.sh/do-not-evict: "true"
        karpenter.sh/do-not-disrupt: "true"
        materialize.cloud/generation: "{{ .Generation }}"
        prometheus.io/scrape: "true"
        prometheus.io/port: "6878"
        prometheus.io/path: /metrics
        prometheus.io/scheme: http
        materialize.prometheus.io/mz_usage_path: /metrics/mz_usage
        materialize.prometheus.io/mz_frontier_path: /metrics/mz_frontier
        materialize.prometheus.io/mz_compute_path: /metrics/mz_compute
        materialize.prometheus.io/mz_storage_path: /metrics/mz_storage
    spec:
      serviceAccountName: main
      securityContext: {fsGroup: 999, runAsUser: 999, runAsGroup: 999}
      terminationGracePeriodSeconds: 0
      tolerations:
      - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 30}
      - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 30}
      volumes:
      {{- if .Secure }}
      - name: certificate
        secret: {secretName: {{ $p }}-environmentd-tls, defaultMode: 256, optional: false}
      {{- end }}
      - name: license-key
        secret: {secretName: backend, defaultMode: 256, optional: false, items: [{key: license_key, path: license_key}]}
      - name: listeners-configmap
        configMap: {name: {{ $p }}-listeners-{{ .Generation }}, defaultMode: 256, optional: false, items: [{key: listeners.json, path: listeners.json}]}
      containers:
      - name: environmentd
        image: materialize/environmentd:v26.30.0
        imagePullPolicy: IfNotPresent
        securityContext: {{ template "restricted" }}
        resources:
          requests: {cpu: "1", memory: 4095Mi}
          limits: {memory: 4Gi}
        readinessProbe: &probe {tcpSocket: {port: 6875}, initialDelaySeconds: 1, failureThreshold: 12}
        livenessProbe: *probe
        ports:
        - {name: sql, containerPort: 6875}
        - {name: internal-sql, containerPort: 6877}
        - {name: http, containerPort: 6876}
        - {name: internal-http, containerPort: 6878}
        - {name: persist-pubsub, containerPort: 6879}
        volumeMounts:
        {{- if .Secure }}
        - {name: certificate, mountPath: /etc/materialized, readOnly: true}
        {{- end }}
        - {name: license-key, mountPath: /license_key}
        - {name: listeners-configmap, mountPath: /listeners}
        env:
        - name: MZ_METADATA_BACKEND_URL
          valueFrom: {secretKeyRef: {name: backend, key: metadata_backend_url, optional: false}}
        - name: MZ_PERSIST_BLOB_URL
          valueFrom: {secretKeyRef: {name: backend, key: persist_backend_url, optional: false}}
        - {name: AWS_REGION, value: europe-west1}
        - {name: MZ_LICENSE_KEY, value: /license_key/license_key}
        {{- if .Secure }}
        - name: MZ_EXTERNAL_LOGIN_PASSWORD_MZ_SYSTEM
          valueFrom: {secretKeyRef: {name: backend, key: external_login_password_mz_system, optional: false}}
        {{- end }}
        args:
        - --helm-chart-version=v26.43.0
        - --environment-id=gcp-europe-west1-{{ .EnvironmentID }}-0
        - --clusterd-image=materialize/clusterd:v26.30.0
        - '--cluster-replica-sizes={ {{- range $i, $size := .Sizes }}{{ if $i }},{{ end }}{{ $size }}{{ end }}}'
        - --bootstrap-default-cluster-replica-size=25cc
        - --bootstrap-builtin-system-cluster-replica-size=25cc
        - --bootstrap-builtin-probe-cluster-replica-size=mz_probe
        - --bootstrap-builtin-support-cluster-replica-size=25cc
        - --bootstrap-builtin-catalog-server-cluster-replica-size=25cc
        - --bootstrap-builtin-analytics-cluster-replica-size=25cc
        - --bootstrap-builtin-system-cluster-replication-factor=0
        - --bootstrap-builtin-probe-cluster-replication-factor=0
        - --bootstrap-builtin-support-cluster-replication-factor=0
        - --bootstrap-builtin-analytics-cluster-replication-factor=0
        - --cors-allowed-origin=http://local.dev.materialize.com:3000
        - --cors-allowed-origin=http://local.mtrlz.com:3000
        - --cors-allowed-origin=http://localhost:3000
        - --cors-allowed-origin=https://staging.console.materialize.com
        - --secrets-controller=kubernetes
        - --system-parameter-default=allowed_cluster_replica_sizes='100cc', '1200cc', '1600cc', '200cc', '25cc', '300cc', '3200cc', '400cc', '50cc', '600cc', '6400cc', '800cc', 'mz_probe'
        - --system-parameter-default=enable_internal_statement_logging=true
        - --system-parameter-default=statement_logging_max_sample_rate={{ .SampleRate }}
        - --system-parameter-default=enable_rbac_checks=false
        - --persist-isolated-runtime-threads=-1
        - --orchestrator=kubernetes
        - --orchestrator-kubernetes-service-account=main
        - --orchestrator-kubernetes-image-pull-policy=if-not-present
        - --orchestrator-kubernetes-service-label=materialize.cloud/mz-resource-id={{ .ID }}
        - --orchestrator-kubernetes-service-label=materialize.cloud/organization-name=main
        - --orchestrator-kubernetes-service-label=materialize.cloud/organization-namespace={{ .Namespace }}
        - --orchestrator-kubernetes-name-prefix={{ $p }}-
        - --log-format=json
        - --opentelemetry-resource=organization_id={{ .EnvironmentID }}
        - --opentelemetry-resource=environment_name=main
        - --segment-api-key=vendor
        - --segment-client-side
        {{- if .Secure }}
        - --tls-mode=require
        - --tls-cert=/etc/materialized/tls.crt
        - --tls-key=/etc/materialized/tls.key
        {{- else }}
        - --tls-mode=disable
        {{- end }}
        - --orchestrator-kubernetes-ephemeral-volume-class=scratch
        - --orchestrator-kubernetes-service-fs-group=999
        - --persist-pubsub-url=http://{{ $p }}-persist-pubsub-{{ .Generation }}:6879
        - --internal-persist-pubsub-listen-addr=0.0.0.0:6879
        - --deploy-generation={{ .Generation }}
        - --internal-console-redirect-url=https://console.materialize.com
        - --orchestrator-kubernetes-disable-pod-metrics-collection
        - --orchestrator-kubernetes-enable-prometheus-scrape-annotations
        - --listeners-config-path=/listeners/listeners.json
        {{- if .Secure }}
        - --system-parameter-default=enable_password_auth=true
        {{- end }}
---
apiVersion: v1
kind: Service
metadata: {name: {{ $p }}-environmentd, labels: {{ template "labels" . }}}
spec:
  type: ClusterIP
  clusterIP: None
  selector: {materialize.cloud/name: {{ $name }}}
  ports: {{ template "ports" }}
