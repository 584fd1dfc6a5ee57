# An instance under the operator's Helm values, which are in composition.yaml.
# make render XR=examples/operator-values/xr.yaml COMPOSITION=examples/operator-values/composition.yaml
apiVersion: materialize.cloud/v1
kind: Materialize
metadata:
  name: main
  namespace: materialize
spec:
  environmentdImageRef: materialize/environmentd:v26.43.0
  backendSecretName: materialize-backend
