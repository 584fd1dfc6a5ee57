# For crossplane render, with the function listening on this machine:
#   bin/function-materialize --insecure
apiVersion: pkg.crossplane.io/v1
kind: Function
metadata:
  name: function-materialize
  annotations:
    render.crossplane.io/runtime: Development
spec:
  package: function-materialize
