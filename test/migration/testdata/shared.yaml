# What the operator applies on every pass.
{{- define "base" }}materialize.cloud/organization-name: main, materialize.cloud/organization-namespace: {{ .Namespace }}, materialize.cloud/mz-resource-id: {{ .ID }}{{ end }}
{{- define "standard" }}app: {{ . }}, app.kubernetes.io/name: {{ . }}, app.kubernetes.io/part-of: materialize, app.kubernetes.io/managed-by: materialize-operator{{ end }}
{{- define "labels" }}{ {{ template "base" . }}, {{ template "standard" "environmentd" }} }{{ end }}
{{- define "restricted" }}{runAsNonRoot: true, allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}, seccompProfile: {type: RuntimeDefault}}{{ end }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: mz{{ .ID }}-sql-and-http-ingress, labels: {{ template "labels" . }}}
spec:
  podSelector:
    matchLabels: { {{ template "base" . }}, materialize.cloud/app: balancerd }
  policyTypes: [Ingress]
  ingress:
  - from: [ipBlock: {cidr: 10.0.0.0/8}]
    ports: [{port: 6876, protocol: TCP}, {port: 6875, protocol: TCP}]
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: main, labels: { {{ template "base" . }} }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: main, labels: {{ template "labels" . }}}
rules:
- {apiGroups: [apps], resources: [statefulsets], verbs: &all [get, list, watch, create, update, patch, delete]}
- {apiGroups: [""], resources: [persistentvolumeclaims, pods, secrets, services], verbs: *all}
- {apiGroups: [""], resources: [configmaps], verbs: [get]}
- {apiGroups: [materialize.cloud], resources: [vpcendpoints], verbs: *all}
- {apiGroups: [metrics.k8s.io], resources: [pods], verbs: [get, list]}
- apiGroups: [custom.metrics.k8s.io]
  resources: [persistentvolumeclaims/kubelet_volume_stats_used_bytes, persistentvolumeclaims/kubelet_volume_stats_capacity_bytes]
  verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: main, labels: {{ template "labels" . }}}
roleRef: {apiGroup: "", kind: Role, name: main}
subjects: [{kind: ServiceAccount, name: main, namespace: {{ .Namespace }}}]
{{- if .Secure }}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: mz{{ .ID }}-environmentd-external, labels: {{ template "labels" . }}}
spec:
  secretName: mz{{ .ID }}-environmentd-tls
  dnsNames: [mz{{ .ID }}-environmentd, mz{{ .ID }}-environmentd.{{ .Namespace }}.svc.cluster.local]
  issuerRef: {name: internal, kind: ClusterIssuer}
  secretTemplate:
    labels: { {{ template "base" . }} }
  privateKey: {algorithm: Ed25519, encoding: PKCS8, rotationPolicy: Always}
{{- end }}
