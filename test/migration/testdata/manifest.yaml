# What the instance's owner keeps in Git.
apiVersion: materialize.cloud/{{ .APIVersion }}
kind: Materialize
metadata:
  name: main
  namespace: {{ .Namespace }}
spec:
  environmentdImageRef: materialize/environmentd:v26.30.0
  backendSecretName: backend
  {{- if .Secure }}
  authenticatorKind: Password
  internalCertificateSpec:
    issuerRef: {name: internal, kind: ClusterIssuer}
  {{- end }}
