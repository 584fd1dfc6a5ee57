# The operator's older version: an edit waits until requestRollout has a new value.
apiVersion: materialize.cloud/v1alpha1
kind: Materialize
metadata:
  name: main
  namespace: materialize
spec:
  environmentdImageRef: materialize/environmentd:v26.43.0
  backendSecretName: materialize-backend
  requestRollout: 7f0c2a52-6c1e-4b0d-9a53-2d8e41f7b6c9
