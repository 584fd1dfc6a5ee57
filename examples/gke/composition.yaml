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
      input:
        apiVersion: materialize.fn.crossplane.io/v1beta1
        kind: Settings
        # The values of the operator's Helm chart go here.
