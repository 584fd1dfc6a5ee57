# Clients log in with tokens of an identity provider. mz_system still has a password.
apiVersion: materialize.cloud/v1
kind: Materialize
metadata:
  name: main
  namespace: materialize
spec:
  environmentdImageRef: materialize/environmentd:v26.43.0
  backendSecretName: materialize-backend
  authenticatorKind: Oidc
  # The provider's settings are system parameters, and edits to them apply live.
  systemParameterConfigmapName: materialize-oidc
