apiVersion: meta.pkg.crossplane.io/v1
kind: Function
metadata:
  name: function-materialize
  annotations:
    meta.crossplane.io/maintainer: The function-materialize authors
    meta.crossplane.io/license: Apache-2.0
    meta.crossplane.io/description: Runs Materialize, with blue/green upgrades, from its operator's manifests and Helm values.
    meta.crossplane.io/readme: |
      This function turns a `Materialize` resource into environmentd, balancerd
      and the console. It upgrades an instance by starting a new generation
      beside the old one, and moves clients over once that has caught up.

      It needs an XRD, a Composition and RBAC, which a Function package cannot
      carry. The project's Helm chart installs them together with this package.
spec:
  capabilities: [composition]
  crossplane:
    version: ">=v2.4.0-0"
