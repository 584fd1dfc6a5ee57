apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: materialize
spec:
  compositeTypeRef:
    apiVersion: materialize.cloud/v1
    kind: Materialize
  mode: Pipeline
  pipeline:
  - step: materialize
    functionRef:
      name: function-materialize
    # The keys of the operator's Helm values go beside apiVersion and kind.
    input:
      apiVersion: materialize.fn.crossplane.io/v1beta1
      kind: Settings
