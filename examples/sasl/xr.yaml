# SQL clients log in with SCRAM-SHA-256, and HTTP clients with their password.
apiVersion: materialize.cloud/v1
kind: Materialize
metadata:
  name: main
  namespace: materialize
spec:
  environmentdImageRef: materialize/environmentd:v26.43.0
  backendSecretName: materialize-backend
  authenticatorKind: Sasl
